"""A scheduled run, or one by hand."""

from contextlib import closing

import pytest

from bot.store.cases import CaseStore
from bot.store.database import open_database
from tests.app.action.conftest import WORKFLOWS, ago, digests, posts
from tests.app.reports import HARMLESS, ORPHANED_STATUS, STALE_LOCK
from tests.fake_github.state import timestamp, user


def indexed(action):
    with closing(open_database(f"sqlite:///{action.cache}")) as database:
        cases = CaseStore(database)
        return cases.get(action.repo.id, cases.numbers(action.repo.id))


def test_history_is_indexed_in_silence_and_cited_later(repo, action):
    old = repo.add_issue(*STALE_LOCK, author="another", at=ago(days=5))
    repo.close(old, at=ago(days=4))
    still_open = repo.add_issue(*ORPHANED_STATUS, at=ago(days=5))
    action.sweep()
    assert posts(repo, still_open) == repo.labels(still_open) == []
    assert f"#{old}" in posts(repo, action.open(STALE_LOCK))[0]


def test_an_issue_from_after_the_last_sweep_is_cited_too(repo, action):
    action.sweep()
    earlier = repo.add_issue(*STALE_LOCK, author="another")
    assert f"#{earlier}" in posts(repo, action.open(STALE_LOCK))[0]


def test_what_was_missed_is_caught_up_once(github, repo, forgetful):
    repo.config = "digest: {enabled: false}"
    judged = forgetful.open(ORPHANED_STATUS)
    missed, asking = repo.add_issue(*STALE_LOCK), repo.add_issue(*HARMLESS, at=ago(days=50))
    repo.add_comment(judged, "/ark dismiss", author="maintainer")
    repo.add_comment(asking, "/ark help", at=ago(days=49))
    repo.add_comment(asking, "/ark diagnose")
    slipped_in = repo.add_comment(asking, "Hello", at=ago(minutes=1))
    repo.edit_comment(slipped_in["id"], "/ark help")
    forgetful.sweep()
    assert [len(posts(repo, number)) for number in (judged, missed, asking)] == [1, 1, 1]
    assert "dismissed" in posts(repo, judged)[0]
    assert "no known hazard" in posts(repo, asking)[0].lower()

    github.calls.clear()
    forgetful.sweep()
    forgetful.lose_cache()
    forgetful.sweep()
    assert github.writes() == []


def test_the_cache_learns_verdicts_and_holds_no_text(repo, action):
    action.sweep()
    secret = "\n\nWe call it zanzibar. DB_PASSWORD=hunter2hunter2"
    number = action.open((STALE_LOCK[0], STALE_LOCK[1] + secret))
    action.sweep()
    action.comment(number, "/ark confirm", "maintainer")
    run = action.sweep()
    assert indexed(action)[number].verdict == "confirmed"
    for text in ("zanzibar", "hunter2", run.env["GITHUB_TOKEN"]):
        assert text.encode() not in action.cache.read_bytes()

    action.lose_cache()
    for post in (repo.issues[number], *repo.comments[number]):
        post["created_at"] = post["updated_at"] = timestamp(ago(days=300))
    action.sweep()
    assert indexed(action)[number].verdict == "confirmed"


def test_a_deleted_issue_leaves_the_index_within_a_day(github, repo, action):
    kept, gone = (repo.add_issue(*one, at=ago(days=9)) for one in (HARMLESS, STALE_LOCK))
    action.sweep()
    github.delete_issue(repo, gone)
    action.change_cache("UPDATE checkpoints SET at = '2020-01-01 00:00:00'")
    action.sweep()
    assert set(indexed(action)) == {kept}
    assert STALE_LOCK[0].encode() not in action.cache.read_bytes()


def test_each_digest_is_posted_once_with_or_without_a_cache(github, repo, action):
    for days in range(1, 15):
        repo.add_issue(*STALE_LOCK, at=ago(days=days, hours=1))
    action.sweep()
    action.lose_cache()
    action.sweep()
    [first] = digests(repo)

    action.lose_cache()
    first["created_at"] = timestamp(ago(days=7))
    repo.config = "mode: on-command"
    action.sweep()
    action.sweep()
    action.lose_cache()
    action.sweep()
    assert [one["state"] for one in digests(repo)] == ["closed", "open"]

    # As if the App had posted the weekly one, under a name that the Action does not know.
    action.lose_cache()
    digests(repo)[1]["user"] = user(github.login)
    action.sweep()
    assert len(digests(repo)) == 2


def test_a_quarter_of_the_quota_is_left_and_the_next_sweep_carries_on(github, repo, action):
    for _ in range(250):
        repo.add_issue("A typo", at=ago(days=99))
    github.hourly_quota = 9
    assert "so far" in action.sweep().summary
    assert github.installations[1].quota > 0
    assert 0 < len(indexed(action)) < 250

    github.hourly_quota, github.installations[1].quota_reset = 1000, 0
    assert "so far" not in action.sweep().summary
    assert len(indexed(action)) == 250


@pytest.mark.parametrize("damage", ["garbage", "cut short", "from a newer ARK"])
def test_an_unusable_cache_is_replaced(repo, action, damage):
    action.sweep()
    if damage == "from a newer ARK":
        action.change_cache("UPDATE alembic_version SET version_num = '9999'")
    else:
        whole = action.cache.read_bytes()
        action.cache.write_bytes(b"?" * 999 if damage == "garbage" else whole[: len(whole) // 2])
    number = action.open(STALE_LOCK)
    assert len(posts(repo, number)) == 1
    assert "starts anew" in action.sweep().stdout
    assert number in indexed(action)


def test_a_dry_run_shows_all_and_changes_nothing(github, repo, action):
    action.sweep()
    number, before = repo.add_issue(*STALE_LOCK), action.cache.read_bytes()
    repo.add_comment(number, "/ark help")
    run = action.run("workflow_dispatch", {"inputs": {"dry-run": "true"}})
    assert github.writes() == []
    assert action.cache.read_bytes() == before
    assert f"Diagnosis on [#{number}]" in run.summary
    assert "To confirm" in run.summary
    assert "stale lock" in (run.folder / "ark-report.html").read_text(encoding="utf-8")

    action.run("workflow_dispatch", {"inputs": {"dry-run": "false"}})
    assert len(posts(repo, number)) == 2


def test_an_empty_tracker_gets_a_report_too(action):
    assert (action.run("workflow_dispatch", {}).folder / "ark-report.html").exists()


def test_the_notice_of_a_broken_file_is_opened_once_and_closed_by_a_sweep(repo, forgetful):
    repo.config = "mode: lable"
    for _ in range(2):
        assert posts(repo, forgetful.open(HARMLESS)) == []
    [notice] = [one for one in repo.issues.values() if one["user"]["login"] == WORKFLOWS]
    repo.config = "mode: label"
    forgetful.sweep()
    assert notice["state"] == "closed"


@pytest.mark.parametrize("status", [403, 404])
def test_what_is_not_essential_may_be_refused(github, repo, action, status):
    optional = "/(graphql|search/code|releases|commits|contents/.*|acme/.github)"
    github.faults.fail("*", optional, status=status, times=float("inf"), message="No")
    repo.close(repo.add_issue(*STALE_LOCK, at=ago(days=9)), at=ago(days=8))
    action.run("workflow_dispatch", {})
    assert len(posts(repo, action.open(STALE_LOCK))) == 1
