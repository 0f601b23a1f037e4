from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from bot.store import tables
from bot.store.cases import CaseStore
from classifiers.digest.week import Week
from tests.app.reports import HARMLESS, ORPHANED_STATUS, STALE_LOCK
from tests.ark_process import EVERY_SECOND, eventually

THIS_WEEK = Week.containing(datetime.now(UTC), UTC)


def during(weeks_ago):
    return THIS_WEEK.shifted(-weeks_ago).start(UTC) + timedelta(days=2)


def rewind(ark, table, **values):
    """Stands in for the passing of weeks."""
    with ark.database.engine.begin() as connection:
        connection.execute(update(table).values(**values))


@pytest.fixture(autouse=True)
def due_as_the_week_ends(repo):
    repo.config = "digest:\n  day: monday\n  hour: 0\n"


def test_late_digests_are_posted_in_order_and_an_empty_week_is_not(github, repo, start_ark):
    repo.config = "mode: on-command\n" + repo.config
    ark = start_ark()
    repo.add_issue(*STALE_LOCK, at=during(3))
    repo.add_issue(*HARMLESS, at=during(2))
    repo.add_issue(*ORPHANED_STATUS, at=during(1))
    ark.kill()
    rewind(ark, tables.repositories, watched_since=during(3), synced_at=during(3))
    for _ in range(2):
        ark.start().settle()
        ark.kill()
    older, newer = github.ark_issues(repo)
    assert (older["state"], newer["state"]) == ("closed", "open")
    assert str(THIS_WEEK.shifted(-3)) in older["title"]
    assert str(THIS_WEEK.shifted(-1)) in newer["title"]
    assert "```mermaid" in newer["body"]
    assert github.ark_comments(repo, newer["number"]) == []
    assert CaseStore(ark.database).get(repo.id, [older["number"], newer["number"]]) == {}


def test_the_digest_follows_verdicts_and_counts_thumbs(github, repo, ark):
    right = github.open_issue(repo, *ORPHANED_STATUS, at=during(1))
    wrong = github.open_issue(repo, *STALE_LOCK, at=during(1))
    ark.settle()
    github.comment(repo, right, "/ark confirm", author="maintainer")
    github.comment(repo, wrong, "/ark dismiss", author="maintainer")
    ark.settle()
    github.ark_comments(repo, right)[0]["reactions"] = {"+1": 37, "-1": 0}
    github.ark_comments(repo, wrong)[0]["reactions"] = {"+1": 4, "-1": 23}
    ark.kill()
    rewind(ark, tables.repositories, watched_since=during(1))
    rewind(ark, tables.verdicts, given_at=during(1))
    rewind(ark, tables.posts, sent_at=during(1).timestamp())
    ark.start().settle()
    [digest] = github.ark_issues(repo)
    assert ORPHANED_STATUS[0] in digest["body"]
    assert STALE_LOCK[0] not in digest["body"]
    record = next(line for line in digest["body"].splitlines() if "41" in line and "23" in line)
    assert "1 confirmed" in record
    assert "1 dismissed" in record


def test_no_digest_when_it_is_switched_off(github, repo, start_ark):
    ark = start_ark()
    ark.kill()
    repo.add_issue(*STALE_LOCK, at=during(1))
    rewind(ark, tables.repositories, watched_since=during(1), synced_at=during(1))
    repo.config += "  enabled: false\n"
    ark.start().settle()
    assert github.ark_issues(repo) == []
    assert any(entry["job"] == "digest" for entry in ark.logged("job ended"))


@pytest.mark.parametrize("committed", [True, False])
def test_one_digest_after_a_502_and_a_kill_in_the_middle_of_its_post(
    github, repo, start_ark, committed
):
    ark = start_ark()
    ark.kill()
    repo.add_issue(*STALE_LOCK, at=during(1))
    rewind(ark, tables.repositories, watched_since=during(1), synced_at=during(1))
    github.faults.fail("POST", "/issues")
    post = github.faults.hold("POST", "/issues", commit=committed)
    ark.start()
    assert post.reached.wait(60)
    ark.kill()
    ark.start().settle()
    assert len(github.ark_issues(repo)) == 1

    post.released.set()  # if it was not committed, the dead process's POST lands now
    eventually(lambda: len(github.ark_issues(repo)) == (1 if committed else 2))
    ark.settle()
    assert [issue["state"] for issue in github.ark_issues(repo)].count("open") == 1


def test_replicas_post_one_digest(github, repo, postgres_url, start_ark, new_ark):
    first = start_ark(postgres_url, sweep=EVERY_SECOND)
    second = new_ark(postgres_url, sweep=EVERY_SECOND).start()
    github.faults.fail("POST", "/issues", commit=True)
    repo.add_issue(*STALE_LOCK, at=during(1))
    rewind(first, tables.repositories, watched_since=during(1), synced_at=during(1))
    eventually(lambda: github.ark_issues(repo))
    eventually(lambda: not any(job.kind == "digest" for job in second.jobs("waiting", "queued")))
    assert len(github.ark_issues(repo)) == 1
