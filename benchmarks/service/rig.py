"""A fake GitHub and `ark serve`, with its default waits, on an empty database."""

import re
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import psycopg
from sqlalchemy import make_url

from tests.app.reports import STALE_LOCK
from tests.ark_process import PROJECT, ArkProcess, eventually
from tests.fake_github import FakeGitHub

PATIENCE_SECONDS = 900


@dataclass(frozen=True)
class Target:
    name: str
    postgres: str | None
    checkout: Path = PROJECT


@dataclass(frozen=True)
class Options:
    postgres: str | None
    beside: Path | None
    issues: int

    def targets(self) -> Iterator[Target]:
        for name, server in {"SQLite": None, "PostgreSQL": self.postgres}.items():
            if server or name == "SQLite":
                yield Target(name, server)
                if self.beside:
                    yield Target(f"{name} in {self.beside}", server, self.beside.resolve())


@dataclass(frozen=True)
class Rig:
    """It watches GitHub and the log: opening another checkout's database would migrate that."""

    github: Any
    repos: list[Any]
    replicas: list[Any]

    def wait_for(self, kind: str, count: int) -> None:
        def done() -> int:
            lines = (line for replica in self.replicas for line in replica.log().splitlines())
            return sum(f'"job": "{kind}"' in line and '"outcome": "done"' in line for line in lines)

        eventually(lambda: done() >= count, PATIENCE_SECONDS, every=0.25)

    def first_comment(self, repo: Any, number: int, marker: str = "") -> float:
        def times() -> list[float]:
            comments = self.github.ark_comments(repo, number)
            return [comment["posted_at"] for comment in comments if marker in comment["body"]]

        return float(eventually(times, PATIENCE_SECONDS)[0])

    def seconds_to_comment(self, repo: Any) -> float:
        opened_at = time.time()
        return self.first_comment(repo, self.github.open_issue(repo, *STALE_LOCK)) - opened_at

    def cpu_seconds(self) -> float:
        return sum(psutil.Process(self.replicas[0].process.pid).cpu_times()[:2])

    def peak_megabytes(self) -> float:
        """Linux's own record, which misses no peak."""
        status = Path(f"/proc/{self.replicas[0].process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) * 1024 / 1e6


@contextmanager
def rig(
    target: Target, *, installations: int, repositories: int = 1, replicas: int = 1
) -> Iterator[Rig]:
    with ExitStack() as stack:
        github = stack.enter_context(FakeGitHub())
        github.hourly_quota = 10**6
        repos = [
            github.add_repository(f"owner{owner}/project{n}", owner)
            for owner in range(1, installations + 1)
            for n in range(repositories)
        ]
        settings = github.settings() | {"PYTHONPATH": str(target.checkout)}
        if target.postgres:
            settings["ARK_DATABASE_URL"] = stack.enter_context(_scratch_database(target.postgres))
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        setup = Rig(github, repos, [])
        for _ in range(replicas):
            setup.replicas.append(
                process := ArkProcess(settings, folder, github=github, fresh=True)
            )
            stack.callback(process.close)
            process.start()
        setup.wait_for("history", len(repos))
        time.sleep(1)
        yield setup


@contextmanager
def _scratch_database(server_url: str) -> Iterator[str]:
    name = f"ark_benchmark_{uuid.uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield make_url(server_url).set(database=name).render_as_string(hide_password=False)
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")
