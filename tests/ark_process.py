"""Runs the App as a process of its own. As a module: the App with shorter waits."""

import json
import os
import subprocess
import sys
import time
import uuid
from pathlib import Path

import psutil
from sqlalchemy import inspect, text

from bot.store.database import open_database
from bot.store.jobs import JobStore
from tests.forking import Forked, ark_main, run_ark

PROJECT = Path(__file__).parents[1]
PATIENCE = 90
EVERY_SECOND = "* * * * * *"
NEVER = "0 0 29 2 *"
QUICK = {
    "write_gap": 0,
    "edit_pause": 0.05,
    "first_retry": 0.05,
    "longest_outage_wait": 0.3,
    "unstated_rate_limit": 0.5,
    "post_settles": 0.5,
    "recovery_check": 0.25,
    # No test may have to be quicker than one of ARK's clocks. One about a limit sets it itself.
    "github_answer": 600,
    "acknowledgement": 600,
    "silent_replica": 600,
    "drain": 600,
    "app_check": 600,
    # Never by chance within a test.
    "sweep": NEVER,
    "full_sync": NEVER,
}


def eventually(condition, patience=PATIENCE, every=0.05):
    """The first true value of `condition`."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(every)
    return value


class ArkProcess:
    def __init__(self, settings, folder, *, timing=None, github=None, fresh=False):
        """Without `timing` this is `ark serve` itself. `github` gets the webhook's address.

        With `fresh` it starts in a new interpreter, which costs seconds, and is not forked.
        """
        self.settings = {"ARK_PORT": "0", **settings}
        self.folder, self.timing, self.github, self.fresh = Path(folder), timing, github, fresh
        self.log_file = self.folder / f"ark-{uuid.uuid4().hex}.log"
        self.process = self.url = self._database = None

    def launch(self, prefix=()):
        if not (self.fresh or prefix):
            main = (ark_main, ["serve"]) if self.timing is None else (_serve, [self.timing])
            logs = {"stdout": self.log_file, "stderr": self.log_file}
            self.process = Forked(*main, env=self._environment(), cwd=self.folder, **logs)
            return
        entry = ["bot", "serve"] if self.timing is None else [__name__, json.dumps(self.timing)]
        with self.log_file.open("ab") as log:
            self.process = subprocess.Popen(
                [*prefix, sys.executable, "-m", *entry],
                env=self._environment(),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def start(self, prefix=()):
        earlier = len(self.logged("listening"))
        self.launch(prefix)
        eventually(lambda: self.logged("listening")[earlier:] or self.process.poll() is not None)
        assert self.process.poll() is None, self.log()
        self.url = f"http://127.0.0.1:{self.logged('listening')[-1]['port']}"
        if self.github:
            self.github.webhook_url = f"{self.url}/webhook"
        return self

    def kill(self):
        if self.process and self.process.poll() is None:
            # Under a prefix, ARK is a child. It must have let go of its locks too.
            children = psutil.Process(self.process.pid).children()
            self.process.kill()
            self.process.wait()
            eventually(lambda: all(map(_ended, children)))

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def close(self):
        self.kill()
        if self._database:
            self._database.close()

    def command(self, *arguments):
        """Another `ark` command, with the same settings and in the same folder."""
        return run_ark(arguments, env=self._environment(), cwd=self.folder)

    def log(self):
        return self.log_file.read_text(encoding="utf-8") if self.log_file.exists() else ""

    def logged(self, event):
        lines = self.log().split("\n")[:-1]
        return [json.loads(line) for line in lines if f'"event": "{event}"' in line]

    @property
    def database(self):
        default = f"sqlite:///{self.folder / 'ark.db'}"
        url = self.settings.get("ARK_DATABASE_URL", default)
        self._database = self._database or open_database(url, create=False)
        return self._database

    def jobs(self, *states):
        return JobStore(self.database).in_state(*states)

    def settle(self, horizon=30, patience=PATIENCE, every=0.05):
        """Waits until no job runs or is due within `horizon` seconds."""

        def idle():
            if self.github:
                self.github.wait_for_echoes()
            soon = time.time() + horizon
            return not any(job.due_at < soon for job in self.jobs("waiting", "queued"))

        eventually(lambda: idle() and idle(), patience, every)

    def stored(self):
        """Every row of every table, the job engine's too, as one text."""
        engine = self.database.engine
        schemas = ["public", "dbos"] if engine.name == "postgresql" else ["main"]
        with engine.connect() as connection:
            return "\n".join(
                f"{table} {[bytes(v) if isinstance(v, memoryview) else v for v in row]}"
                for schema in schemas
                for table in inspect(connection).get_table_names(schema)
                for row in connection.execute(text(f'SELECT * FROM {schema}."{table}"'))
            )

    def _environment(self):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("ARK_", "GITHUB_"))}
        return inherited | {"PYTHONPATH": str(PROJECT)} | self.settings


def _ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
    except psutil.NoSuchProcess:
        return True


def _serve(timing):
    from bot.config.credentials import Credentials
    from bot.config.settings import load_settings
    from bot.config.timing import Timing
    from bot.service.server import run_server

    loaded = load_settings()
    run_server(loaded, Credentials.from_settings(loaded), Timing(**timing))


if __name__ == "__main__":
    _serve(json.loads(sys.argv[1]))
