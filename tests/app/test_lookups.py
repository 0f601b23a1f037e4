from datetime import UTC, datetime

import pytest

from bot.store.cases import CaseStore
from tests.app.reports import HARMLESS, STALE_LOCK

BEFORE, MERGED, RELEASED = (datetime(2025, 3, day, tzinfo=UTC) for day in (1, 5, 8))
DETAILS = '\n\nVersion: 1.4.0\n```\n  File "/srv/gateway/pidfile.py", line 12, in claim\n```'


@pytest.fixture
def fixed(github, repo, ark):
    """The commit of the release before the fix."""
    commit = repo.commit({"gateway/pidfile.py": ""}, at=BEFORE)
    repo.release("v1.4.0", at=BEFORE)
    original = github.open_issue(repo, *STALE_LOCK, at=BEFORE)
    ark.settle()
    pull = repo.add_pull("Use an OS lock", at=MERGED)
    repo.commit(at=MERGED, pull=pull)
    repo.release("v1.5.0", at=RELEASED)
    github.close_issue(repo, original, fixed_by=pull, at=MERGED)
    ark.settle()
    github.calls.clear()
    return commit


def test_a_report_of_an_old_version_gets_the_release_and_a_permalink(github, repo, ark, fixed):
    number = github.open_issue(repo, STALE_LOCK[0], STALE_LOCK[1] + DETAILS)
    ark.settle()
    [comment] = github.ark_comments(repo, number)
    assert f"/blob/{fixed}/gateway/pidfile.py#L12" in comment["body"]
    assert "/releases/tag/v1.5.0" in comment["body"]
    assert "come back" not in comment["body"]
    assert CaseStore(ark.database).get(repo.id, [number])[number].recurrence_of is None

    repo.commit({"gateway/pidfile.py": "moved on"})
    github.edit_issue(repo, number)
    ark.settle()
    assert github.calls_to("PATCH") == []
    assert len(github.calls_to("GET", "/releases")) == 1


def test_nothing_is_read_without_a_comment_or_when_turned_off(github, repo, ark, fixed):
    github.open_issue(repo, HARMLESS[0], HARMLESS[1] + DETAILS)
    ark.settle()
    repo.config = "read_code: false"
    number = github.open_issue(repo, STALE_LOCK[0], STALE_LOCK[1] + DETAILS)
    ark.settle()
    assert github.ark_comments(repo, number)
    assert github.calls_to("GET", "/releases") == github.calls_to("GET", "/commits") == []
