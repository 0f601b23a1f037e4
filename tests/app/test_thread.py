"""The thread as the record, and as evidence."""

import json
import time
from datetime import UTC, datetime, timedelta

import pytest

from bot.github.markers import DIAGNOSIS, Note, marked
from bot.store.store import Store
from tests.app.reports import BARE, HARMLESS, ORPHANED_STATUS, STALE_LOCK, TEAM_PATTERN, TELLING_LOG
from tests.ark_process import eventually
from tests.classifiers.related.examples import ERROR

LABEL = "hazard: state-lifecycle"
WORKFLOWS = "github-actions[bot]"
YESTERDAY = datetime.now(UTC) - timedelta(days=1)


def bodies(github, repo, number):
    return [comment["body"] for comment in github.ark_comments(repo, number)]


def permission_checks(github):
    return [call.path.split("/")[-2] for call in github.calls_to("GET", "/permission")]


@pytest.fixture
def with_empty_database(new_ark, tmp_path):
    def restart(ark, **waiting):
        ark.settle()
        ark.kill()
        ark = new_ark(f"sqlite:///{tmp_path / 'empty.db'}").start()
        ark.settle(**waiting)
        return ark

    return restart


def test_an_empty_database_recovers_what_people_did(github, repo, ark, with_empty_database):
    dismissed, forged, unlabelled, deleted, confirmed, answered = numbers = [
        github.open_issue(repo, *STALE_LOCK, at=YESTERDAY) for _ in range(6)
    ]
    asked = github.open_issue(repo, *HARMLESS, at=YESTERDAY)
    ark.settle()
    repo.add_comment(forged, "/ark dismiss", author="stranger")
    repo.set_labels(unlabelled, [])
    repo.delete_comment(github.ark_comments(repo, deleted)[0]["id"])
    repo.add_comment(confirmed, "/ark confirm", author="maintainer")
    repo.update(confirmed, title=ORPHANED_STATUS[0], body=ORPHANED_STATUS[1])
    github.comment(repo, asked, "/ark diagnose", author="triager")
    github.comment(repo, answered, "/ark dismiss")
    ark.settle()
    repo.update(dismissed, title="Another daemon: stale PID file")
    github.comment(repo, dismissed, "/ark set stale-handle", author="maintainer")
    repo.add_comment(dismissed, "/ark dismiss", author="maintainer")
    repo.add_comment(dismissed, "/ark confirm", author="stranger")

    ark = with_empty_database(ark)
    for _ in range(2):
        github.calls.clear()
        for number in (*numbers, asked):
            github.comment(repo, number, "Any news?")
        ark.settle()
        assert ["dismissed" in body for body in bodies(github, repo, dismissed)] == [True]
        assert bodies(github, repo, deleted) == []
        assert "no known hazard" in bodies(github, repo, asked)[0].lower()
        assert "stale lock" in bodies(github, repo, confirmed)[0].lower()
        assert "Possible" in bodies(github, repo, answered)[0]
        assert [number for number in numbers if repo.labels(number)] == [forged, deleted, confirmed]
    assert permission_checks(github) == github.calls_to("GET", "/events") == []


def test_indexing_finds_verdicts_without_a_new_event(github, repo, start_ark):
    repo.config = "digest: {enabled: false}"
    dismissed = repo.add_issue(*STALE_LOCK, at=YESTERDAY)
    repo.add_comment(dismissed, "/ark dismiss", author="maintainer")
    given = repo.add_issue(*HARMLESS, at=YESTERDAY, labels=["hazard: retry-storm"])
    repo.add_comment(given, "/ark set poison-message", author="maintainer")
    exported = start_ark().command("export").stdout.splitlines()
    assert [json.loads(line)["patterns"] for line in exported] == [[], ["poison-message"]]
    assert github.writes() == []


@pytest.mark.parametrize(("status", "dismissed_at_once"), [(500, True), (403, False)])
def test_a_verdict_is_not_lost_with_a_failed_permission_check(
    github, repo, ark, status, dismissed_at_once
):
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    repo.add_comment(number, "/ark dismiss", author="maintainer")
    github.faults.fail("GET", "/permission", status=status)
    for is_dismissed in (dismissed_at_once, True):
        github.edit_issue(repo, number)
        ark.settle()
        assert ("dismissed" in bodies(github, repo, number)[0]) == is_dismissed


def test_a_refused_permission_check_undoes_no_dismissal(github, repo, ark, with_empty_database):
    number = github.open_issue(repo, *STALE_LOCK, at=YESTERDAY)
    ark.settle()
    github.comment(repo, number, "/ark dismiss", author="maintainer")
    ark.settle()
    github.faults.fail("GET", "/permission", status=403, times=float("inf"))
    ark = with_empty_database(ark, horizon=1)  # the refused check is tried again and again
    github.comment(repo, number, "Any news?")
    ark.settle(horizon=1)
    assert "dismissed" in bodies(github, repo, number)[0]
    assert repo.labels(number) == []


def test_a_verdict_and_an_answer_are_not_handed_on_to_another_finding(
    github, repo, ark, with_empty_database
):
    repo.config = TEAM_PATTERN
    judged, answered = (github.open_issue(repo, *STALE_LOCK, at=YESTERDAY) for _ in range(2))
    ark.settle()
    github.comment(repo, judged, "/ark set shard-drift", author="maintainer")
    github.comment(repo, answered, "/ark dismiss")
    ark.settle()
    github.edit_issue(repo, answered, title=ORPHANED_STATUS[0], body=ORPHANED_STATUS[1])
    ark.settle()
    repo.config = None
    ark = with_empty_database(ark)
    for number in (judged, answered):
        github.comment(repo, number, "Any news?")
    ark.settle()
    assert "stale lock" not in bodies(github, repo, judged)[0].lower()
    assert (repo.labels(judged), repo.labels(answered)) == ([], [LABEL])


def test_the_past_is_found_where_github_gives_no_times_or_counts(github, repo, ark):
    dismissed = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    unlabelled = repo.add_issue(*STALE_LOCK)
    repo.set_labels(unlabelled, [LABEL], by=github.login)
    repo.set_labels(unlabelled, [])
    for field in ("created_at", "updated_at", "comments"):
        del repo.issues[unlabelled][field]
    github.deliver("issues", github.payload(repo, "edited", unlabelled))
    ark.settle()
    del repo.add_comment(dismissed, "/ark dismiss", author="maintainer")["updated_at"]
    github.edit_issue(repo, dismissed)
    ark.settle()
    assert repo.labels(dismissed) == repo.labels(unlabelled) == []


def test_a_label_that_went_with_no_event_stays_away(github, repo, ark):
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    github.edit_issue(repo, number, labels=[])
    ark.settle()
    assert repo.labels(number) == []


def test_two_deleted_accounts_are_not_one_reporter(github, repo, ark):
    number = repo.add_issue(*BARE, author="ghost")
    repo.add_comment(number, "\n\n".join(STALE_LOCK), author="ghost")
    github.edit_issue(repo, number)
    ark.settle()
    assert github.writes() == []


def test_a_verdict_needs_no_right_to_react(github, repo, ark):
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    github.faults.fail("POST", "/reactions", status=403, message="Blocked")
    github.comment(repo, number, "/ark dismiss", author="maintainer")
    ark.settle()
    assert (repo.labels(number), len(github.calls_to("POST", "/reactions"))) == ([], 1)


def test_a_deleted_diagnosis_stays_deleted_after_a_transfer(github, repo, start_ark):
    target = github.add_repository("acme/sdk")
    ark = start_ark(edit_pause=600)
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    github.delete_comment(repo, github.ark_comments(repo, number)[0]["id"])
    moved = github.transfer_issue(repo, number, target)
    ark.settle()
    github.comment(target, moved, "Any news?")
    ark.settle()
    assert bodies(github, target, moved) == []


def test_a_new_issue_costs_no_call_about_its_past(github, repo, ark):
    github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    assert permission_checks(github) == github.calls_to("GET", "/events") == []


def test_an_edit_gives_no_command(github, repo, ark):
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    comment = repo.add_comment(number, "Looking.", author="maintainer", at=YESTERDAY)
    repo.edit_comment(comment["id"], "/ark dismiss")
    github.edit_issue(repo, number)
    ark.settle()
    assert repo.labels(number) == [LABEL]


def test_a_deleted_diagnosis_returns_only_when_asked_for(github, repo, ark):
    number = github.open_issue(repo, STALE_LOCK[0], f"{STALE_LOCK[1]}\n\n/ark diagnose")
    ark.settle()
    github.delete_comment(repo, github.ark_comments(repo, number)[0]["id"])
    github.edit_issue(repo, number)
    github.comment(repo, number, "/ark confirm", author="maintainer")
    ark.settle()
    assert bodies(github, repo, number) == []
    github.comment(repo, number, "/ark diagnose")
    ark.settle()
    assert len(bodies(github, repo, number)) == 1


def test_the_description_can_ask(github, repo, ark):
    repo.config = "mode: on-command"
    asking = github.open_issue(repo, HARMLESS[0], f"{HARMLESS[1]}\n\n/ark diagnose")
    quoting = github.open_issue(repo, HARMLESS[0], "```\n/ark diagnose\n```")
    ark.settle()
    [answer] = bodies(github, repo, asking)
    assert "no known hazard" in answer.lower()
    assert bodies(github, repo, quoting) == []


def test_another_arks_diagnosis_is_taken_over_but_a_copy_silences_nothing(github, repo, ark):
    first = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    [original] = bodies(github, repo, first)

    copied = repo.add_issue(*STALE_LOCK)
    fitted = original.replace(str(repo.issues[first]["id"]), str(repo.issues[copied]["id"]))
    copies = [("stranger", fitted), (WORKFLOWS, original), ("other[bot]", original)]
    for author, text in copies:
        repo.add_comment(copied, text, author=author)
    github.edit_issue(repo, copied)
    ark.settle()
    assert [one["body"] for one in repo.comments[copied][:3]] == [text for _, text in copies]
    assert len(bodies(github, repo, copied)) == 1

    [by_the_action] = repo.comments[first]
    by_the_action["user"] = {"login": WORKFLOWS, "id": 41898282, "type": "Bot"}
    github.comment(repo, first, "/ark dismiss", author="maintainer")
    ark.settle()
    assert bodies(github, repo, first) == []
    assert "dismissed" in by_the_action["body"]


def test_the_actions_diagnosis_is_known_after_a_transfer(github, repo, ark):
    number = repo.add_issue(*STALE_LOCK, at=YESTERDAY)
    text = marked(DIAGNOSIS, "An earlier wording.", Note(on=17))
    moved = repo.add_comment(number, text, author=WORKFLOWS, at=YESTERDAY)
    repo.events[number] = [{"event": "transferred", "created_at": datetime.now(UTC).isoformat()}]
    github.edit_issue(repo, number)
    ark.settle()
    assert repo.comments[number] == [moved]
    assert "stale lock" in moved["body"].lower()


def test_the_app_gives_way_when_the_action_posted_first(github, repo, ark):
    post = github.faults.hold("POST", "/comments")
    number = github.open_issue(repo, *STALE_LOCK)
    assert post.reached.wait(60)
    text = marked(DIAGNOSIS, "By the Action.", Note(on=repo.issues[number]["id"]))
    first = github.comment(repo, number, text, author=WORKFLOWS)
    post.released.set()
    ark.settle()
    assert repo.comments[number] == [first]


def test_a_language_that_ark_cannot_read_is_named_as_the_reason(github, repo, ark):
    body = "После сбоя питания служба больше не запускается, пока не удалить файл вручную."
    number = github.open_issue(repo, "Служба не запускается после сбоя", body)
    github.comment(repo, number, "/ark diagnose")
    ark.settle()
    assert "cannot read" in bodies(github, repo, number)[0]


def test_the_whole_thread_is_read_when_asked_and_labels_rest_on_the_reporter(github, repo, ark):
    number = github.open_issue(repo, *BARE)
    link = github.files.attach("bot.log", TELLING_LOG)
    with_log = repo.add_comment(number, f"Same here: [bot.log]({link})", author="bystander")
    told = repo.add_comment(number, "\n\n".join(ORPHANED_STATUS), author="maintainer")
    repo.hide_comment(repo.add_comment(number, "\n\n".join(STALE_LOCK))["id"])
    github.edit_issue(repo, number)
    ark.settle()
    assert github.writes() == []

    github.comment(repo, number, "/ark diagnose")
    ark.settle()
    repo.add_comment(number, "\n\n".join(STALE_LOCK), author="latecomer")
    github.edit_issue(repo, number)
    ark.settle()
    [answer] = bodies(github, repo, number)
    assert "poison message" in answer.lower()
    assert "orphaned status" in answer.lower()
    assert "stale lock" not in answer.lower()
    assert all(f"#issuecomment-{one['id']}" in answer for one in (with_log, told))
    assert repo.labels(number) == []

    printed = ark.command("diagnose", repo.issues[number]["html_url"], "--json").stdout
    urls = {one["url"] for found in json.loads(printed)["findings"] for one in found["evidence"]}
    assert {with_log["html_url"], told["html_url"]} <= urls

    github.comment(repo, number, "/ark confirm", author="maintainer")
    ark.settle()
    assert sorted(repo.labels(number)) == ["hazard: retry-storm", LABEL]


@pytest.mark.parametrize("prefix", ["> ", ""])
def test_arks_own_words_are_no_evidence(github, repo, ark, prefix):
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    seen = bodies(github, repo, number)[0].splitlines()[1:-1]
    repo.add_comment(number, "\n".join(prefix + line for line in seen), author="bystander")
    repo.update(number, title=HARMLESS[0], body=HARMLESS[1])
    github.comment(repo, number, "/ark diagnose")
    ark.settle()
    assert "no known hazard" in bodies(github, repo, number)[0].lower()


def test_the_reporter_answers_the_check_and_a_maintainer_overrules(github, repo, ark):
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    seen = []
    for command, author in [
        ("dismiss", "reporter"),
        ("confirm", "reporter"),
        ("dismiss", "reporter"),
        ("confirm", "maintainer"),
        ("dismiss", "reporter"),
    ]:
        github.comment(repo, number, f"/ark {command}", author=author)
        ark.settle()
        diagnosis = bodies(github, repo, number)[0]
        seen.append(("Possible" in diagnosis, "reporter" in diagnosis, repo.labels(number)))
        if len(seen) == 3:
            assert ark.command("export").stdout == ""  # an answer is no verdict
    no, yes, overruled = (True, True, []), (False, True, [LABEL]), (False, False, [LABEL])
    assert seen == [no, yes, no, overruled, overruled]
    assert "stands" in bodies(github, repo, number)[-1]

    harmless = github.open_issue(repo, *HARMLESS)
    github.comment(repo, harmless, "/ark confirm")
    ark.settle()
    assert "no check to answer" in bodies(github, repo, harmless)[0]


def test_a_new_report_of_a_recurring_fault_is_told_so_by_choice(github, repo, ark):
    repo.config = "comment_on_recurring: true"
    numbers = []
    for author in ("ada", "bo", "cy"):
        report = ("Export fails with a checksum error", f"```\n{ERROR}\n```")
        numbers.append(github.open_issue(repo, *report, author=author))
        ark.settle()
    *first_two, [comment] = (bodies(github, repo, number) for number in numbers)
    assert first_two == [[], []]
    assert "one of 3 reports" in comment
    assert repo.labels(numbers[2]) == []


def test_the_backlog_is_labelled_on_request_within_the_cap(github, repo, start_ark):
    repo.config = "mode: on-command\nmax_comments_per_hour: 4\nskip_labels: [wontfix]"
    repo.config += "\ndigest: {enabled: false}"
    old = [repo.add_issue(*STALE_LOCK, at=YESTERDAY) for _ in range(4)]
    skipped = repo.add_issue(*STALE_LOCK, at=YESTERDAY, labels=["wontfix"])
    closed = repo.add_issue(*STALE_LOCK, at=YESTERDAY, state="closed")
    here = repo.add_issue(*HARMLESS, at=YESTERDAY)
    ark = start_ark()
    github.comment(repo, here, "/ark backlog")
    ark.settle()
    assert not any(map(repo.labels, old))

    github.comment(repo, here, "/ark backlog", author="maintainer")
    ark.settle()
    assert "at most 3 an hour" in bodies(github, repo, here)[1]
    assert [number for number in (*old, skipped, closed) if LABEL in repo.labels(number)] == old[2:]
    assert not any(bodies(github, repo, number) for number in old)
    later = [job for job in ark.jobs("waiting") if job.due_at > time.time() + 3000]
    assert sorted(job.arguments["number"] for job in later) == old[:2]


def test_a_refusal_for_good_is_not_tried_again(github, repo, ark):
    repo.refused_labels.add(LABEL)
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    github.edit_issue(repo, number)
    ark.settle()
    assert len(bodies(github, repo, number)) == 1
    assert len(github.calls_to("POST", "/labels")) == len(ark.logged("label refused")) == 1

    repo.archived = True
    github.calls.clear()
    github.open_issue(repo, *ORPHANED_STATUS)
    ark.settle()
    assert len(github.writes()) <= 1
    assert ark.jobs("set-aside") == []


def test_a_retired_api_version_erases_nothing(github, repo, ark):
    repo.config = "mode: label"
    number = github.open_issue(repo, *STALE_LOCK)
    github.comment(repo, number, "/ark dismiss", author="maintainer")
    ark.settle()
    github.faults.retire_api_version()
    github.edit_issue(repo, number)
    eventually(lambda: ark.logged("GitHub refused"))
    assert Store(ark.database).repositories.get(repo.id).config == {"mode": "label"}
    assert Store(ark.database).verdicts.get(repo.id, number).verdict == "dismissed"
