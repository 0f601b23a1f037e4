import shutil
import signal
import time

import httpx
import pytest

from bot.jobs.kinds import ISSUES
from tests.app.reports import STALE_LOCK
from tests.ark_process import EVERY_SECOND, PROJECT, eventually


def interrupt_mid_job(github, repo):
    read = github.faults.hold("GET", r"/issues/\d+/comments")
    number = github.open_issue(repo, *STALE_LOCK)
    assert read.reached.wait(60)
    return number, read


def test_a_restart_finishes_running_and_waiting_jobs(github, repo, ark_on_each_database):
    ark = ark_on_each_database
    number, _ = interrupt_mid_job(github, repo)
    numbers = [number, *(github.open_issue(repo, *STALE_LOCK) for _ in range(10))]
    ark.kill()
    github.deliveries.clear()  # so that only the stored jobs can explain the result
    github.faults.fail("GET", "/issues", times=float("inf"), status=410)
    ark.start().settle()
    assert [len(github.ark_comments(repo, number)) for number in numbers] == [1] * 11


def test_an_upgrade_finishes_the_old_versions_jobs(github, repo, ark, new_ark, tmp_path):
    number, _ = interrupt_mid_job(github, repo)
    ark.kill()
    github.deliveries.clear()
    github.faults.fail("GET", "/issues", times=float("inf"), status=410)
    # `python -m` prefers the working folder's `bot`. By default DBOS hashes a workflow's source.
    shutil.copytree(PROJECT / "bot", tmp_path / "bot")
    engine = tmp_path / "bot" / "jobs" / "engine.py"
    call = "step(job_id, str(ticket))"
    engine.write_text(engine.read_text().replace(call, f'{call}; log.info("upgraded")'))
    upgraded = new_ark(fresh=True).start()
    upgraded.settle()
    assert len(github.ark_comments(repo, number)) == 1
    assert eventually(lambda: upgraded.logged("upgraded"))


def test_another_replica_finishes_a_dead_ones_job(github, repo, postgres_url, start_ark, new_ark):
    doomed = start_ark(postgres_url)
    number, _ = interrupt_mid_job(github, repo)
    survivor = new_ark(postgres_url).start()
    other = github.open_issue(repo, *STALE_LOCK)
    eventually(lambda: github.ark_comments(repo, other))
    assert github.ark_comments(repo, number) == []  # a live peer's job is left to it
    doomed.kill()
    survivor.settle()
    assert len(github.ark_comments(repo, number)) == 1


def test_a_frozen_replica_loses_its_job_and_does_not_write_on_waking(
    github, repo, postgres_url, start_ark, new_ark
):
    frozen = start_ark(postgres_url, silent_replica=3)
    read = github.faults.hold("GET", r"/issues/\d+/comments", commit=True)
    number = github.open_issue(repo, *STALE_LOCK)
    assert read.reached.wait(60)
    [job] = frozen.jobs("queued")
    frozen.process.send_signal(signal.SIGSTOP)
    read.released.set()
    new_ark(postgres_url).start().settle()
    assert len(github.ark_comments(repo, number)) == 1

    frozen.process.send_signal(signal.SIGCONT)
    eventually(lambda: any(entry["delivery"] == job.id for entry in frozen.logged("job ended")))
    assert len(github.calls_to("POST", "/comments")) == 1


def test_running_jobs_outlive_a_full_disk_that_also_holds_the_log(github, repo, start_ark):
    resource = pytest.importorskip("resource")
    ark = start_ark(sweep=EVERY_SECOND)
    interrupted = [interrupt_mid_job(github, repo) for _ in range(ISSUES.at_once)]
    # No file may grow, or be written past its first byte.
    limits = resource.prlimit(ark.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    for _, read in interrupted:
        read.released.set()
    refused = github.open_issue(repo, *STALE_LOCK)
    assert github.deliveries[-1]["status_code"] == 503
    assert httpx.get(f"{ark.url}/readyz").status_code == 503
    time.sleep(2)  # for every loop to meet it
    resource.prlimit(ark.process.pid, resource.RLIMIT_FSIZE, limits)

    numbers = [refused, *(number for number, _ in interrupted)]
    eventually(lambda: all(map(repo.labels, numbers)))
    assert [len(github.ark_comments(repo, number)) for number in numbers] == [1] * len(numbers)
    eventually(lambda: httpx.get(f"{ark.url}/readyz").status_code == 200)


def test_sigterm_lets_the_running_job_finish(github, repo, ark):
    number, read = interrupt_mid_job(github, repo)
    ark.process.terminate()
    eventually(lambda: ark.logged("draining"))
    read.released.set()
    assert ark.process.wait(60) == 0
    assert len(github.ark_comments(repo, number)) == 1
    assert repo.labels(number) == ["hazard: state-lifecycle"]


def test_sigterm_does_not_wait_for_ever(github, repo, start_ark):
    ark = start_ark(drain=1)
    number, _ = interrupt_mid_job(github, repo)
    assert ark.stop() == 0
    assert github.ark_comments(repo, number) == []
    ark.start().settle()
    assert len(github.ark_comments(repo, number)) == 1
