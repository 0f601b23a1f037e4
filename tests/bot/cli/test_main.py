import json
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from tests.bot.cli.running import ARK, ark


def test_version():
    assert ark("--version").stdout == f"ark {version('ark-triage')}\n"


def test_a_users_mistake_is_one_plain_message():
    result = ark("diagnose", "[red]no\x1b[2J.md")
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr == "Cannot read [red]no\ufffd[2J.md: No such file or directory.\n"


def test_a_closed_pipe_is_no_error_to_report():
    Path("export").write_text(json.dumps([{"number": n, "title": "Typo"} for n in range(500)]))
    command = [*ARK, "scan", "export", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_listing_the_commands_loads_no_heavy_library():
    script = "import sys, bot.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = {"aiohttp", "dbos", "githubkit", "httpx", "numpy", "sklearn", "sqlalchemy"}
    assert not heavy.intersection(loaded)


def test_matrix_arithmetic_keeps_to_one_core(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    script = (
        "import atexit, bot.cli, json, threadpoolctl\n"
        "atexit.register(lambda: print(json.dumps(threadpoolctl.threadpool_info())))\n"
        "bot.cli.main()"
    )
    command = [sys.executable, "-c", script, "diagnose", "-", "--json"]
    printed = subprocess.check_output(command, input="Typo", text=True)
    pools = json.loads(printed.splitlines()[-1])
    assert all(pool["num_threads"] == 1 for pool in pools if pool["internal_api"] == "openblas")
