import json
import os
import signal
import subprocess
from pathlib import Path

import psutil
import pytest

from bot.analysis.examination import Examiner
from bot.config.repository import Config
from bot.config.settings import Settings
from bot.errors import UserError
from bot.offline import cores
from bot.offline.cores import BATCH, BATCHES_AHEAD, LEAST_ITEMS, map_on_cores
from bot.offline.exports import read_sources
from bot.offline.replay import replay
from tests.bot.cli.running import ARK, LOCK_BODY, LOCK_TITLE

EXAMPLE = Path(__file__).parents[3] / "examples" / "tracker.jsonl"


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)


def make_all(folders):
    return [folder.mkdir() for folder in folders]


def die(_batch):
    os._exit(1)


def test_few_items_start_no_process():
    assert list(map_on_cores(lambda _: [os.getpid()], range(3))) == [os.getpid()]


def test_results_come_in_order_and_the_workers_do_not_run_far_ahead(tmp_path):
    folders = [tmp_path / f"{number}.made" for number in range(LEAST_ITEMS)]
    results = map_on_cores(make_all, folders)
    next(results)
    results.close()
    assert len(list(tmp_path.glob("*.made"))) <= BATCH * BATCHES_AHEAD
    assert list(map_on_cores(list, range(1001))) == list(range(1001))


def test_a_killed_worker_is_an_error_and_no_hang():
    with pytest.raises(UserError, match="was killed"):
        list(map_on_cores(die, [1] * LEAST_ITEMS))


def test_a_replay_is_the_same_on_two_cores_as_on_one(monkeypatch):
    [repository] = read_sources([str(EXAMPLE)], Settings()).repositories
    examiner = Examiner.from_settings(Settings())
    alone = list(replay(repository, examiner, Config()))
    monkeypatch.setattr(cores, "LEAST_ITEMS", 1)
    assert list(replay(repository, examiner, Config())) == alone


@pytest.mark.parametrize(
    ("stop", "status"),
    [
        pytest.param(lambda scan: os.killpg(scan.pid, signal.SIGINT), 130, id="ctrl-c"),
        pytest.param(lambda scan: scan.stdout.close(), 1, id="closed-pipe"),
        pytest.param(lambda scan: scan.kill(), -signal.SIGKILL, id="killed"),
    ],
)
def test_a_scan_that_is_stopped_leaves_no_traceback_and_no_process(stop, status):
    issues = [{"number": n, "title": LOCK_TITLE, "body": LOCK_BODY} for n in range(LEAST_ITEMS)]
    Path("issues.json").write_text(json.dumps(issues))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [*ARK, "scan", "issues.json", "--json"],
        start_new_session=True,
        # Tests that a shell runs in the background inherit deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    ) as scan:
        scan.stdout.readline()
        if not psutil.Process(scan.pid).children():
            scan.kill()
            pytest.skip("needs two cores")
        stop(scan)
        # The workers share the stream, so it ends only when they all have.
        assert b"Traceback" not in scan.stderr.read()
        assert scan.wait() == status
