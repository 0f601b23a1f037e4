"""Real processes, forked from one that has imported ARK and loaded its models already."""

import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

_SERVER = multiprocessing.get_context("forkserver")
_SERVER.set_forkserver_preload(["tests.preloading"])


class Forked:
    """Runs `main(*arguments)`. Offers as much of `subprocess.Popen` as the tests use."""

    def __init__(self, main, arguments, *, env, cwd, stdout, stderr, stdin=os.devnull):
        surroundings = (env, cwd, stdin, stdout, stderr)
        self._process = _SERVER.Process(target=_enter, args=(main, arguments, *surroundings))
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        assert self.poll() is not None, "the process did not end"
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def ark_main(*arguments):
    from bot.cli import main

    sys.argv = ["ark", *map(str, arguments)]
    main()


def run_ark(arguments, *, env, cwd, stdin="", timeout=120):
    """Like `subprocess.run` for an `ark` command."""
    with tempfile.TemporaryDirectory() as folder:
        streams = {name: Path(folder, name) for name in ("stdin", "stdout", "stderr")}
        streams["stdin"].write_text(stdin, encoding="utf-8")
        process = Forked(ark_main, arguments, env=env, cwd=cwd, **streams)
        try:
            code = process.wait(timeout)
        finally:
            process.kill()
        texts = [streams[name].read_text(encoding="utf-8") for name in ("stdout", "stderr")]
    return subprocess.CompletedProcess(arguments, code, *texts)


def _enter(main, arguments, env, cwd, stdin, stdout, stderr):
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    os.dup2(os.open(stdin, os.O_RDONLY), 0)
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    for descriptor, file in ((1, stdout), (2, stderr)):
        os.dup2(os.open(file, os.O_WRONLY | os.O_APPEND | os.O_CREAT), descriptor)
    main(*arguments)
