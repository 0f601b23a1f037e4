import shutil
import subprocess

import pytest

from tests.app.reports import STALE_LOCK

# The first process of a new PID namespace is always 1, as in a container.
AS_PID_ONE = ("unshare", "--user", "--map-root-user", "--pid", "--fork", "--kill-child")


def test_a_restart_with_the_same_pid_needs_no_clean_up(github, repo, new_ark):
    if not shutil.which("unshare") or subprocess.run([*AS_PID_ONE, "true"], check=False).returncode:
        pytest.skip("needs `unshare` and PID namespaces")
    ark = new_ark().start(AS_PID_ONE)
    read = github.faults.hold("GET", r"/issues/\d+")
    number = github.open_issue(repo, *STALE_LOCK)
    assert read.reached.wait(60)
    ark.kill()
    ark.start(AS_PID_ONE).settle()
    assert len(github.ark_comments(repo, number)) == 1


def test_a_second_process_on_one_sqlite_file_is_refused(github, repo, ark):
    second = ark.command("serve")
    assert second.returncode == 2
    assert "Another `ark serve` is using" in second.stderr
    assert "Traceback" not in second.stderr
    number = github.open_issue(repo, *STALE_LOCK)
    ark.settle()
    assert len(github.ark_comments(repo, number)) == 1
