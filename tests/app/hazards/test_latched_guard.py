import time

import httpx
import psycopg
from sqlalchemy import make_url

from bot.jobs.runner import MAX_TRIES
from tests.app.reports import STALE_LOCK
from tests.ark_process import EVERY_SECOND, eventually
from tests.conftest import POSTGRES_URL


def outcomes(ark):
    return [entry["outcome"] for entry in ark.logged("job ended")]


def test_work_resumes_when_the_primary_rate_limit_resets(github, repo, ark):
    installation = github.installations[1]
    installation.quota, installation.quota_reset = 0, (reset := time.time() + 3)
    github.calls.clear()
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    assert len(github.ark_comments(repo, number)) == 1
    assert len([call for call in github.calls if call.at < reset]) <= 1


def test_work_resumes_when_a_suspension_is_lifted(github, repo, ark):
    github.installation_event("suspend")
    during = github.open_issue(repo, *STALE_LOCK)
    eventually(lambda: "paused" in outcomes(ark))
    time.sleep(1)  # GitHub's times are whole seconds; this one must be after ARK's arrival
    never_delivered = repo.add_issue(*STALE_LOCK)
    github.installation_event("unsuspend")
    ark.settle()
    assert len(github.ark_comments(repo, during)) == 1
    assert len(github.ark_comments(repo, never_delivered)) == 1


def test_work_resumes_even_if_the_end_of_a_suspension_is_not_announced(github, repo, start_ark):
    ark = start_ark(suspension_check=0.5)
    github.installation_event("suspend")
    number = github.open_issue(repo, *STALE_LOCK)
    eventually(lambda: "paused" in outcomes(ark))
    github.installations[1].suspended = False
    assert eventually(lambda: github.ark_comments(repo, number))


def test_an_outage_of_github_uses_up_no_tries(github, repo, start_ark):
    ark = start_ark(longest_outage_wait=0.05)
    github.faults.fail("*", "", status=503, times=float("inf"))
    number = github.open_issue(repo, *STALE_LOCK)
    eventually(lambda: outcomes(ark).count("paused") > MAX_TRIES)
    github.faults.clear()
    ark.settle()
    assert len(github.ark_comments(repo, number)) == 1


def test_work_resumes_after_an_outage_of_the_database(github, repo, postgres_url, start_ark):
    ark = start_ark(postgres_url, sweep=EVERY_SECOND, acknowledgement=1)
    read = github.faults.hold("GET", r"/issues/\d+/comments")
    interrupted = github.open_issue(repo, *STALE_LOCK)
    assert read.reached.wait(60)
    name = make_url(postgres_url).database
    with psycopg.connect(POSTGRES_URL, autocommit=True) as server:
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        server.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s",
            [name],
        )
        read.released.set()
        refused = github.open_issue(repo, *STALE_LOCK)
        assert github.deliveries[-1]["status_code"] == 503
        answers = [httpx.get(f"{ark.url}/{path}") for path in ("healthz", "readyz", "metrics")]
        assert [answer.status_code for answer in answers] == [200, 503, 200]
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    eventually(lambda: repo.labels(interrupted) and repo.labels(refused))
    assert len(github.calls_to("POST", "/comments")) == 2
    assert httpx.get(f"{ark.url}/readyz").status_code == 200


def test_a_job_that_a_partial_outage_set_aside_gets_another_chance(github, repo, start_ark):
    ark = start_ark(first_retry=0.0005, post_settles=0)
    number = github.open_issue(repo, "It stopped")
    github.faults.fail("POST", "/comments", times=float("inf"))
    github.comment(repo, number, "/ark diagnose")
    eventually(lambda: ark.jobs("set-aside"))
    github.faults.clear()
    ark.kill()
    ark.start().settle()
    assert len(github.ark_comments(repo, number)) == 1
