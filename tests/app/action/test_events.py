"""A run for an issue or a comment, whose database is never saved."""

import pytest

from tests.app.action.conftest import WORKFLOWS, ago, posts
from tests.app.reports import HARMLESS, ORPHANED_STATUS, STALE_LOCK
from tests.fake_github.state import timestamp
from tests.scripted_reviewer import ScriptedReviewer
from tests.workflow_runner import WORKFLOW

LABEL = "hazard: state-lifecycle"


def test_an_issue_is_diagnosed_and_a_second_run_changes_nothing(github, repo, forgetful):
    github.calls.clear()
    number = repo.add_issue(*STALE_LOCK)
    run = forgetful.issue(number)
    [comment] = posts(repo, number)
    assert "stale lock" in comment
    assert repo.labels(number) == [LABEL]
    assert f"Diagnosis on [#{number}]" in run.summary
    assert f"API calls: {len(github.calls)}." in run.summary
    assert run.stdout == ""

    github.calls.clear()
    assert "Nothing was written" in forgetful.issue(number).summary
    assert github.writes() == []


@pytest.mark.parametrize("owner_has_defaults", [False, True])
def test_a_new_issue_takes_fifteen_calls_at_most(github, repo, action, owner_has_defaults):
    if owner_has_defaults:
        github.add_repository("acme/.github", None)
    for month in (1, 2, 3):
        fix = repo.add_pull("Remove a stale PID file at start", at=ago(days=99))
        repo.commit({"src/daemon/pidfile.py": "pass"}, at=ago(days=99), pull=fix)
        repo.release(f"v1.{month}.0", at=ago(days=90 - month))
        repo.close(repo.add_issue(*STALE_LOCK, at=ago(days=100)), fixed_by=fix, at=ago(days=99))
    action.sweep()
    trace = '\n\nVersion 1.1.0\n```\nFile "/app/src/daemon/pidfile.py", line 1, in take\n```'
    github.calls.clear()
    number = action.open((STALE_LOCK[0], STALE_LOCK[1] + trace))
    assert len(github.calls) <= 15
    assert owner_has_defaults or "fixed already" in posts(repo, number)[0]
    action.sweep()
    [completed] = posts(repo, number)
    assert "fixed already" in completed


def test_what_people_did_outlasts_the_database(github, repo, forgetful):
    dismissed, deleted = forgetful.open(STALE_LOCK), forgetful.open(ORPHANED_STATUS)
    forgetful.comment(dismissed, "/ark dismiss", "maintainer")
    repo.delete_comment(repo.comments[deleted][0]["id"])
    repo.set_labels(deleted, [])
    github.calls.clear()
    for number in (dismissed, deleted):
        forgetful.comment(number, "Any news?")
    forgetful.sweep()
    [comment] = posts(repo, dismissed)
    assert "dismissed" in comment
    assert repo.labels(dismissed) == repo.labels(deleted) == posts(repo, deleted) == []
    assert [call for call in github.writes() if "/issues/" in call.path] == []


def test_commands_are_answered_once(github, repo, action):
    earlier = repo.add_issue(*STALE_LOCK, author="another", at=ago(days=30))
    number = action.open(STALE_LOCK)
    for command, author, answer in [
        ("/ark related", "reporter", f"#{earlier}"),
        ("/ark help", "stranger", "/ark diagnose"),
        ("/ark digest", "maintainer", "## "),
    ]:
        payload = action.comment(number, command, author)
        assert answer in posts(repo, number)[-1]
        before = posts(repo, number)
        action.run("issue_comment", payload)
        assert posts(repo, number) == before
    action.comment(number, "/ark set poison-message", "triager")
    assert "poison message" in posts(repo, number)[0]


def test_a_backlog_is_labelled_within_the_cap_and_sweeps_carry_on(github, repo, action):
    repo.config = "max_comments_per_hour: 2\ndigest: {enabled: false}"
    old = [repo.add_issue(*STALE_LOCK, at=ago(days=40)) for _ in range(3)]
    action.comment(repo.add_issue(*HARMLESS), "/ark backlog", "maintainer")
    assert [repo.labels(number) for number in old] == [[], [LABEL], [LABEL]]
    action.sweep()
    assert repo.labels(old[0]) == []

    action.change_cache("UPDATE jobs SET due_at = 0")
    action.change_cache("UPDATE threads SET unasked_comment_at = NULL")
    for number in old[1:]:
        repo.update(number, ago(hours=2))
    action.sweep()
    assert repo.labels(old[0]) == [LABEL]
    assert not any(posts(repo, number) for number in old)


@pytest.mark.parametrize("mode", ["comment", "label"])
def test_the_hourly_cap_holds_across_runs(repo, action, mode):
    repo.config = f"mode: {mode}\nmax_comments_per_hour: 2"
    numbers = [action.open(STALE_LOCK) for _ in range(3)]
    action.sweep()
    assert [len(repo.labels(number)) for number in numbers] == [1, 1, 0]
    assert posts(repo, numbers[2]) == []

    action.lose_cache()
    for number in numbers[:2]:
        for post in (repo.issues[number], *repo.comments[number]):
            post["created_at"] = post["updated_at"] = timestamp(ago(hours=2))
    action.sweep()
    assert repo.labels(numbers[2]) == [LABEL]


def test_talk_on_an_old_diagnosis_uses_none_of_the_cap(repo, action):
    repo.config = "max_comments_per_hour: 1"
    old = action.open(ORPHANED_STATUS)
    repo.issues[old]["created_at"] = repo.comments[old][0]["created_at"] = "2020-01-01T00:00:00Z"
    repo.add_comment(old, "Same here", author="stranger")
    assert len(posts(repo, action.open(STALE_LOCK))) == 1


def test_a_flood_of_other_issues_hides_no_diagnosis_from_the_cap(github, repo, action):
    repo.config = "max_comments_per_hour: 1"
    repo.update(action.open(STALE_LOCK), ago(minutes=1))
    for _ in range(300):
        repo.add_issue("A typo")
    github.calls.clear()
    assert posts(repo, action.open(ORPHANED_STATUS)) == []
    assert len(github.calls) <= 15


def test_one_person_gets_five_answers_an_hour(repo, action):
    number = repo.add_issue(*HARMLESS)
    for _ in range(4):
        repo.add_comment(number, "/ark help", author="stranger")
    for _ in range(3):
        action.comment(number, "/ark help", "stranger")
    help_text, notice = posts(repo, number)
    assert "/ark diagnose" in help_text
    assert "again later" in notice


def test_what_another_workflow_echoes_is_left_alone(github, repo, action):
    [real] = posts(repo, first := action.open(STALE_LOCK))
    number = repo.add_issue(*STALE_LOCK)
    fitted = real.replace(str(repo.issues[first]["id"]), str(repo.issues[number]["id"]))
    forged = fitted.replace("stale lock", "sabotage")
    repo.add_comment(number, forged, author="stranger")
    echoes = [forged, real, f"You wrote:\n{fitted}", "<!-- ark:diagnosis -->\nThanks!"]
    for text in echoes:
        repo.add_comment(number, text, author=WORKFLOWS)
    action.issue(number)
    repo.add_comment(number, own := posts(repo, number)[-1], author=WORKFLOWS)
    action.comment(number, "/ark dismiss", "maintainer")
    action.sweep()
    *untouched, dismissal, copy = posts(repo, number)
    assert (untouched, copy) == (echoes, own)
    assert "dismissed" in dismissal


def test_pasting_a_diagnosis_into_the_description_brings_no_second(repo, action):
    number = action.open(STALE_LOCK)
    [comment] = posts(repo, number)
    repo.update(number, body=f"{STALE_LOCK[1]}\n\n{comment}")
    action.issue(number, "edited")
    assert posts(repo, number) == [comment]


@pytest.mark.parametrize("rival", ["App", "sweep"])
@pytest.mark.parametrize("action_is_first", [False, True])
def test_a_race_ends_with_one_comment(github, repo, action, start_ark, rival, action_is_first):
    app = start_ark() if rival == "App" else None
    number = repo.add_issue(*STALE_LOCK)
    payload = github.payload(repo, "opened", number)
    actions_post = github.faults.hold("POST", "/comments")
    run = action.start("issues", payload)
    assert actions_post.reached.wait(60)
    rivals_post = github.faults.hold("POST", "/comments")
    if app:
        github.deliver("issues", payload)
    finish_rival = app.settle if app else action.start("schedule", {}).wait
    assert rivals_post.reached.wait(60)

    turns = [(actions_post, run.wait), (rivals_post, finish_rival)]
    for post, finish in turns if action_is_first else reversed(turns):
        post.released.set()
        finish()
    assert len(github.calls_to("POST", "/comments")) == 2
    assert len(repo.comments[number]) == 1
    assert run.code == 0


def test_an_apps_diagnosis_without_a_note_gets_no_second(github, repo, action):
    number = repo.add_issue(*STALE_LOCK)
    old = repo.add_comment(number, "<!-- ark:diagnosis -->\nLikely", author=github.login)
    action.issue(number)
    assert (posts(repo, number), old["body"][-6:]) == ([], "Likely")
    action.comment(number, "/ark dismiss", "maintainer", ARK_APP_LOGIN=github.slug)
    assert posts(repo, number) == []
    assert "dismissed" in old["body"]


@pytest.mark.parametrize("commit", [False, True])
def test_a_post_that_fails_is_made_once(github, repo, action, commit):
    github.faults.fail("POST", "/comments", commit=commit)
    assert len(posts(repo, action.open(STALE_LOCK))) == 1


def test_an_outage_fails_the_run(github, repo, action):
    github.faults.fail("*", "", times=float("inf"))
    run = action.issue(repo.add_issue(*STALE_LOCK), code=1)
    assert "502" in run.stdout
    assert "Failed" in run.summary


@pytest.mark.parametrize(
    ("changed", "named", "code"),
    [({"issues": "read"}, "issues: write", 1), ({"contents": "none"}, "contents: read", 0)],
)
def test_a_refusal_names_the_permission(repo, action, changed, named, code):
    number = repo.add_issue(*STALE_LOCK)
    run = action.issue(number, permissions=WORKFLOW["permissions"] | changed, code=code)
    assert f"`{named}`" in run.stdout
    assert f"`{named}`" in run.summary
    assert len(posts(repo, number)) == 1 - code


def test_nothing_that_people_wrote_reaches_the_log(github, repo, action):
    words = "\n::error::planted\n##[error]planted\n$(planted)"
    repo.config = '"##[error]planted\\n::error::planted": 1'
    number = repo.add_issue(STALE_LOCK[0] + words, STALE_LOCK[1] + words + "\n/ark diagnose")
    runs = [action.issue(number), action.run("workflow_dispatch", {})]
    assert len(posts(repo, number)) == 1
    for run in runs:
        assert "has a mistake" in run.stdout
        assert "planted" not in run.stdout + run.stderr
        assert run.env["GITHUB_TOKEN"] not in run.stdout + run.stderr + run.summary


def test_the_checkouts_env_file_is_not_read(repo, action):
    with ScriptedReviewer() as reviewer:
        settings = {"ARK_REVIEWER_URL": reviewer.url, "ARK_REVIEWER_MODEL": "any"}
        text = "\n".join(f"{name}={value}" for name, value in settings.items())
        action.open(STALE_LOCK, files={".env": text})
        assert reviewer.requests == []
        action.open(STALE_LOCK, **settings)
        assert reviewer.requests


def test_an_event_with_nothing_to_do_makes_no_call(github, repo, action):
    comment = repo.add_comment(number := repo.add_issue(*STALE_LOCK), "+1", author="stranger")
    payload = github.payload(repo, "created", number, sender="stranger", comment=comment)
    for event in ("issue_comment", "push"):
        assert "Nothing to do" in action.run(event, payload).summary
    assert github.calls == []


def test_bad_input_is_named(action):
    assert "GITHUB_TOKEN" in action.run("issues", {}, GITHUB_TOKEN="", code=2).stderr
    assert "JSON" in action.run("issues", {}, GITHUB_EVENT_PATH=__file__, code=2).stderr
    assert "payload" in action.run("issues", {"action": "opened"}, code=1).stdout
