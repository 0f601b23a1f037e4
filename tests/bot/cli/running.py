"""Runs the real `ark` command, and holds the reports that its tests share."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.forking import run_ark

ARK = [sys.executable, "-m", "bot"]

LOCK_TITLE = "Stale lock file keeps the exporter from starting after a crash"
LOCK_BODY = (
    "The exporter was killed with kill -9 and left its lock file behind. Every start now fails "
    'with "another instance is already running (pid 9)", but no such process exists. '
    "Deleting the lock file by hand cures it."
)


def ark(*arguments, stdin="", **environment):
    env = os.environ | environment
    if any(name.startswith("PYTHON") for name in environment):  # only a new interpreter reads those
        options = {"capture_output": True, "encoding": "utf-8", "timeout": 120}
        return subprocess.run([*ARK, *arguments], input=stdin, env=env, **options)
    return run_ark(arguments, env=env, cwd=Path.cwd(), stdin=stdin)


def ark_json(*arguments, **options):
    result = ark(*arguments, "--json", **options)
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def ark_on_a_terminal(*arguments):
    screen, terminal = pytest.importorskip("pty").openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "400"}
    shown = b""
    with subprocess.Popen([*ARK, *arguments], stdout=terminal, stderr=terminal, env=environment):
        os.close(terminal)
        with suppress(OSError), os.fdopen(screen, "rb", 0) as output:  # Linux ends it with EIO
            while chunk := output.read(4096):
                shown += chunk
    return shown.decode()


def likely(answer):
    return [finding["pattern"] for finding in answer["findings"] if finding["level"] == "likely"]
