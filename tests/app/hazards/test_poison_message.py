import json

from bot.jobs.runner import MAX_TRIES
from tests.app.reports import STALE_LOCK
from tests.ark_process import eventually


def test_a_job_that_always_fails_is_set_aside_listed_and_retried(
    github, repo, database_url, start_ark
):
    ark = start_ark(database_url, first_retry=0.0005)
    assert ark.command("jobs").stdout == "No job is set aside.\n"
    github.faults.fail("GET", "/issues/1", status=500, times=float("inf"))
    poisoned = github.open_issue(repo, *STALE_LOCK)
    healthy = github.open_issue(repo, *STALE_LOCK)
    [job] = eventually(lambda: ark.jobs("set-aside"))
    ark.settle()
    assert job.tries == MAX_TRIES
    assert len(github.ark_comments(repo, healthy)) == 1

    listing = ark.command("jobs").stdout
    assert job.id in listing
    assert "acme/gateway#1" in listing
    assert "answered 500" in listing
    assert json.loads(ark.command("jobs", "list", "--json").stdout)["number"] == poisoned
    assert ark.command("jobs", "retry", "no-such-job").returncode == 2

    github.faults.clear()
    assert ark.command("jobs", "retry", job.id).returncode == 0
    ark.settle()
    assert len(github.ark_comments(repo, poisoned)) == 1
    assert ark.jobs("set-aside") == []


def test_a_failing_job_does_not_block_its_own_issue(github, repo, start_ark):
    ark = start_ark(first_retry=600)
    number = github.open_issue(repo, "It stopped")
    github.faults.fail("GET", "/permission", status=500, times=float("inf"))
    github.comment(repo, number, "/ark dismiss", author="maintainer")
    ark.settle()
    github.edit_issue(repo, number, title=STALE_LOCK[0], body=STALE_LOCK[1])
    ark.settle()
    assert len(github.ark_comments(repo, number)) == 1
    assert [job.kind for job in ark.jobs("waiting")] == ["command"]
