"""A fake GitHub and `ark serve`, with its default waits, on an empty database."""

import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import psycopg
from sqlalchemy import make_url

from tests.ark_process import ArkProcess
from tests.fake_github import FakeGitHub


@dataclass(frozen=True)
class Rig:
    github: Any
    repos: list[Any]
    replicas: list[Any]


def databases(postgres: str | None) -> Iterator[tuple[str, str | None]]:
    yield "SQLite", None
    if postgres:
        yield "PostgreSQL", postgres
    else:
        print("  (no --postgres, so SQLite only)")


@contextmanager
def rig(postgres: str | None, *, installations: int, replicas: int = 1) -> Iterator[Rig]:
    with ExitStack() as stack:
        github = stack.enter_context(FakeGitHub())
        github.hourly_quota = 10**6
        repos = [github.add_repository(f"owner{n}/project", n) for n in range(1, installations + 1)]
        settings = github.settings()
        if postgres:
            settings["ARK_DATABASE_URL"] = stack.enter_context(_scratch_database(postgres))
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        processes = [
            ArkProcess(settings, folder, github=github, fresh=True) for _ in range(replicas)
        ]
        for process in processes:
            stack.callback(process.close)
            process.start().settle()
        yield Rig(github, repos, processes)


@contextmanager
def _scratch_database(server_url: str) -> Iterator[str]:
    name = f"ark_benchmark_{uuid.uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield make_url(server_url).set(database=name).render_as_string(hide_password=False)
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")
