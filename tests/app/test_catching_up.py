import time
from datetime import UTC, datetime, timedelta

import pytest

from bot.store.checkpoints import CheckpointStore
from tests.app.reports import HARMLESS, STALE_LOCK
from tests.ark_process import eventually


def test_deliveries_missed_during_downtime_are_fetched(github, repo, ark_on_each_database):
    ark = ark_on_each_database
    known = github.open_issue(repo, *HARMLESS)
    ark.settle()
    ark.kill()
    github.comment(repo, known, "/ark diagnose")
    for _ in range(110):  # more than a page, none of them of use
        github.deliver("issues", github.payload(repo, "labeled", known))
    missed = github.open_issue(repo, *STALE_LOCK, at=datetime.now(UTC) - timedelta(days=1))
    github.deliveries[-1]["status_code"] = 200  # as when a relay answers
    github.calls.clear()
    ark.start().settle()
    assert [len(github.ark_comments(repo, number)) for number in (known, missed)] == [1, 1]
    assert len([call for call in github.calls if "/deliveries/" in call.path]) == 2


def test_past_the_window_issues_are_listed_and_old_history_is_left_alone(github, repo, ark):
    edited = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    ark.kill()
    time.sleep(1)  # GitHub's times are whole seconds
    old = repo.add_issue(*STALE_LOCK, at=datetime.now(UTC) - timedelta(days=400))
    repo.add_comment(old, "Any news?", author="bystander")
    missed = repo.add_issue(*STALE_LOCK)
    solved = repo.add_issue(*STALE_LOCK)
    repo.close(solved)
    repo.update(edited, title=HARMLESS[0], body=HARMLESS[1])
    github.deliveries.clear()
    ark.start().settle()
    assert [len(github.ark_comments(repo, n)) for n in (old, missed, solved)] == [0, 1, 0]
    assert repo.labels(edited) == []


@pytest.mark.parametrize("status", [400, 422, 500])
def test_deliveries_that_github_cannot_show_block_no_other(github, repo, ark, status):
    number = github.open_issue(repo, *HARMLESS)
    ark.settle()
    ark.kill()
    for _ in range(11):
        github.edit_issue(repo, number)
        bad = f"/{github.deliveries[-1]['id']}"
        github.faults.fail("GET", bad, status=status, times=float("inf"))
    github.comment(repo, number, "/ark diagnose")
    restarted_at = datetime.now(UTC)
    ark.start()
    assert eventually(lambda: github.ark_comments(repo, number))
    assert CheckpointStore(ark.database).get("deliveries") > restarted_at
    if status < 500:
        ark.settle()
        assert len(github.calls_to("GET", bad)) == 3


def test_a_backfill_by_hand_does_not_hide_what_was_missed(github, repo, ark):
    ark.kill()
    time.sleep(1)
    missed = repo.add_issue(*STALE_LOCK)
    assert ark.command("backfill", repo.full_name).returncode == 0
    assert [job.arguments["number"] for job in ark.jobs("waiting")] == [missed]


def test_what_was_opened_while_ark_was_off_is_not_news(github, repo, ark):
    repo.config = "mode: off"
    time.sleep(1)
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    ark.kill()
    repo.config = None
    ark.start().settle()
    assert github.ark_comments(repo, number) == []
