import time
from itertools import pairwise

import pytest

from tests.app.reports import HARMLESS, STALE_LOCK
from tests.ark_process import eventually


def test_the_waits_between_tries_double_with_jitter(github, repo, start_ark):
    ark = start_ark(first_retry=0.4)
    github.faults.fail("POST", "/labels", status=500, times=3)
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    times = [call.at for call in github.calls_to("POST", "/labels")]
    gaps = [later - earlier for earlier, later in pairwise(times)]
    assert all(gap >= least for gap, least in zip(gaps, (0.3, 0.6, 1.2), strict=True))
    assert repo.labels(number)


def test_jobs_that_fail_together_do_not_come_back_together(github, repo, start_ark):
    ark = start_ark(first_retry=10_000)
    github.faults.fail("GET", r"/issues/\d+", status=500, times=float("inf"))
    for _ in range(8):
        github.open_issue(repo, *HARMLESS)
    ark.settle()
    due = [job.due_at for job in ark.jobs("waiting")]
    assert len(due) == 8
    assert max(due) - min(due) > 300


@pytest.mark.parametrize(
    "refusal",
    [
        {"status": 429, "headers": {"Retry-After": "2"}},
        {"status": 503, "headers": {"Retry-After": "2"}},
        {"status": 403, "message": "You have exceeded a secondary rate limit."},
    ],
)
def test_the_whole_installation_keeps_still_when_told_to(github, repo, start_ark, refusal):
    ark = start_ark(unstated_rate_limit=2)
    limit = github.faults.fail("POST", "/comments", **refusal)
    first = github.open_issue(repo, *STALE_LOCK)
    assert limit.reached.wait(60)
    refused_at = github.calls_to("POST", "/comments")[0].at
    eventually(lambda: {"paused", "failed"} & {one["outcome"] for one in ark.logged("job ended")})
    second = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    assert [call for call in github.calls if refused_at < call.at < refused_at + 2] == []
    assert [len(github.ark_comments(repo, number)) for number in (first, second)] == [1, 1]


def test_writes_are_paced_across_replicas(github, repo, postgres_url, start_ark):
    _, ark = (start_ark(postgres_url, write_gap=0.5) for _ in range(2))
    started = time.time()
    for _ in range(4):
        github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    writes = github.writes()
    assert len(writes) == 8
    assert all(write.at >= started + 0.5 * n for n, write in enumerate(writes))


def test_a_busy_or_limited_installation_does_not_starve_another(github, repo, start_ark):
    limited = github.add_repository("limited/project", installation=2)
    quiet = github.add_repository("quiet/project", installation=3)
    ark = start_ark()
    github.faults.fail("GET", r"/acme/gateway/issues/\d+", status=None, hold=True, times=1000)
    github.faults.fail("GET", "/limited/.*", status=429, headers={"Retry-After": "3600"}, times=99)
    for _ in range(80):
        github.open_issue(repo, *HARMLESS)
        github.open_issue(limited, *HARMLESS)
    number = github.open_issue(quiet, *STALE_LOCK)
    eventually(lambda: github.ark_comments(quiet, number))
    assert len(ark.jobs("waiting")) > 140


def test_a_backlog_holds_up_neither_another_repository_nor_a_command(github, repo, start_ark):
    quiet = github.add_repository("acme/quiet")
    ark = start_ark()
    github.faults.fail("GET", r"/acme/gateway/issues/[1-9]", status=None, hold=True, times=1000)
    *_, last = (github.open_issue(repo, *HARMLESS) for _ in range(30))
    number = github.open_issue(quiet, *STALE_LOCK)
    github.comment(repo, last, "/ark diagnose")
    eventually(lambda: github.ark_comments(quiet, number) and github.ark_comments(repo, last))
    assert len(ark.jobs("waiting")) > 20
