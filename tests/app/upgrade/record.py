"""Has commit fc86e82 write its databases, and saves them with what GitHub held at that moment.

cd CHECKOUT_OF_FC86E82 && PYTHONPATH=. python PATH/TO/record.py
"""

import itertools
import json
import re
import sqlite3
import subprocess
import tempfile
import time
import uuid
from contextlib import closing
from pathlib import Path

import psycopg

from tests.app.reports import BARE, HARMLESS, ORPHANED_STATUS, STALE_LOCK
from tests.ark_process import QUICK, ArkProcess, eventually
from tests.conftest import POSTGRES_URL
from tests.fake_github import FakeGitHub, state
from tests.scripted_reviewer import ScriptedReviewer, picks

HERE = Path(__file__).parent / "fc86e82"
OPINION = picks(
    ("stale-lock", "The stale lock file was left behind by the crash."),
    ("orphaned-status", "the job stays in status running forever although nothing is working"),
)


def act(github, ark):
    repo = github.add_repository()
    labels_only = github.add_repository("acme/labels")
    labels_only.config = "mode: label"
    ark.start().settle()
    for report, command in (
        (STALE_LOCK, "confirm"),
        (ORPHANED_STATUS, "dismiss"),
        (BARE, "set latched-guard"),
        (HARMLESS, "diagnose"),
    ):
        number = github.open_issue(repo, *report)
        ark.settle()
        github.comment(repo, number, f"/ark {command}", author="maintainer")
        ark.settle()
    github.close_issue(repo, 1, fixed_by=github.merge_pull(repo, "Check who holds the lock"))  # 5
    github.open_issue(labels_only, *STALE_LOCK)
    ark.settle()

    github.faults.fail("GET", "/issues/6", status=422, times=float("inf"))
    github.open_issue(repo, *STALE_LOCK)  # 6 is set aside
    eventually(lambda: ark.jobs("set-aside"))
    posted = github.faults.hold("POST", "/comments", commit=True)
    github.open_issue(repo, *STALE_LOCK)  # 7 runs, and its comment has landed
    assert posted.reached.wait(20)
    for number in (8, 9, 10):  # these run, and have done nothing yet
        read = github.faults.hold("GET", f"/issues/{number}")
        github.open_issue(repo, *STALE_LOCK)
        assert read.reached.wait(20)
    github.open_issue(repo, *STALE_LOCK)  # 11 waits, and so does a command
    github.comment(repo, 4, "/ark set stale-handle", author="maintainer")
    ark.kill()


def record(name, url, dump):
    with (
        FakeGitHub() as github,
        ScriptedReviewer(OPINION) as reviewer,
        tempfile.TemporaryDirectory() as folder,
    ):
        url = url or f"sqlite:///{folder}/ark.db"
        settings = github.settings() | reviewer.environment | {"ARK_DATABASE_URL": url}
        timing = QUICK | {"first_retry": 0.0005}
        with closing(ArkProcess(settings, folder, timing=timing, github=github)) as ark:
            act(github, ark)
            (HERE / f"{name}.sql").write_text(dump(Path(folder)), encoding="utf-8")
        kept = ("full_name", "id", "config", "issues", "comments", "closers")
        repos = [{key: getattr(repo, key) for key in kept} for repo in github.repos.values()]
        held = json.dumps({"at": time.time(), "repositories": repos}, ensure_ascii=False)
        held = held.replace(github.url, "https://github.example")
        (HERE / f"{name}.github.json").write_text(held + "\n", encoding="utf-8")


def dump_sqlite(folder):
    with closing(sqlite3.connect(folder / "ark.db")) as connection:
        return "\n".join(connection.iterdump()) + "\n"


def dump_postgres(url):
    dump = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", url], text=True)
    return re.sub(r"(?m)^(--.*|\\.*|SET \w+_timeout .*|)\n", "", dump)


if __name__ == "__main__":
    HERE.mkdir(exist_ok=True)
    state.next_id = itertools.count(4_500_000_001).__next__  # below any that a test will make
    record("sqlite", None, dump_sqlite)
    database = f"ark_record_{uuid.uuid4().hex}"
    address = f"{POSTGRES_URL.rpartition('/')[0]}/{database}"
    with psycopg.connect(POSTGRES_URL, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {database}")
        try:
            record("postgresql", address, lambda _: dump_postgres(address))
        finally:
            server.execute(f"DROP DATABASE {database} WITH (FORCE)")
