"""The databases are the ones that commit wrote: `record.py` says what happened in them."""

import json
import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import text

from bot.store.database import open_database
from classifiers.related.fingerprint import VERSION

RECORDED = Path(__file__).parent / "fc86e82"
TABLES = ("repositories", "threads", "verdicts", "commands", "posts", "cases", "reviews", "jobs")


def connect(url):
    if url.startswith("sqlite"):
        return closing(sqlite3.connect(url.removeprefix("sqlite:///"), isolation_level=None))
    return psycopg.connect(url, autocommit=True)


@pytest.fixture
def old_database(database_url, github):
    name = "sqlite" if database_url.startswith("sqlite") else "postgresql"
    held = json.loads((RECORDED / f"{name}.github.json").read_text(encoding="utf-8"))
    for fields in held["repositories"]:
        for key in ("issues", "comments", "closers"):
            fields[key] = {int(number): value for number, value in fields[key].items()}
        github.add_repository(**fields)
    with connect(database_url) as connection:
        load = getattr(connection, "executescript", connection.execute)
        load((RECORDED / f"{name}.sql").read_text(encoding="utf-8"))
    with connect(database_url) as connection:  # as if it had stopped just now
        since = time.time() - held["at"]
        connection.execute(f"UPDATE jobs SET due_at = due_at + {since}")
        connection.execute(f"UPDATE posts SET sent_at = sent_at + {since}")
    return database_url


def test_no_row_is_lost(old_database):
    counts = [f"SELECT count(*) FROM {table}" for table in TABLES]
    with connect(old_database) as connection:
        before = [connection.execute(count).fetchone()[0] for count in counts]
    with closing(open_database(old_database)) as database, database.engine.connect() as connection:
        assert [connection.scalar(text(count)) for count in counts] == before
    assert all(before)


def test_its_jobs_are_finished_and_what_it_knew_still_counts(github, old_database, new_ark):
    repo, labels_only = github.repos.values()
    # So that only the database can explain what follows.
    for number in (1, 2, 3):
        [command] = (one for one in repo.comments[number] if one["body"].startswith("/ark"))
        repo.comments[number].remove(command)
    labels_only.config = "mode: lable"
    github.faults.fail("GET", "/issues", times=float("inf"), status=410)

    ark = new_ark(old_database).start()
    ark.settle()
    assert [len(github.ark_comments(repo, n)) for n in range(6, 12)] == [0, 1, 1, 1, 1, 1]
    assert github.calls_to("POST", "/issues/7/comments") == []
    verdicts = map(json.loads, ark.command("export").stdout.splitlines())
    assert {one["number"]: one["patterns"] for one in verdicts} == {
        1: ["stale-lock"],
        2: [],
        3: ["latched-guard"],
        4: ["stale-handle"],
    }
    posted = " ".join(github.ark_comments(repo, n)[0]["body"] for n in range(8, 12))
    assert re.search(r"(#|/issues/)1\b", posted)  # a related case, from the index

    set_aside = json.loads(ark.command("jobs", "--json").stdout)
    assert (set_aside["number"], set_aside["tries"]) == (6, 12)
    assert ark.command("jobs", "retry", "--all").returncode == 0
    for number in (2, 3):
        github.comment(repo, number, "Any news?")
    labelled = github.open_issue(labels_only, repo.issues[1]["title"], repo.issues[1]["body"])
    ark.settle()
    assert [len(github.ark_comments(repo, n)) for n in (2, 3, 6)] == [1, 1, 1]
    assert repo.labels(2) == []
    assert "latched guard" in github.ark_comments(repo, 3)[0]["body"].lower()
    assert labels_only.labels(labelled)
    assert labels_only.comments[labelled] == []
    assert ark.jobs("set-aside") == ark.logged("job failed") == []


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("migrated", [False, True])
def test_verdicts_are_exported_while_another_holds_the_write_lock(old_database, new_ark, migrated):
    if migrated:
        open_database(old_database).close()
    with connect(old_database) as writer:
        writer.execute("PRAGMA journal_mode=WAL")
        writer.execute("BEGIN IMMEDIATE")
        assert len(new_ark(old_database).command("export").stdout.splitlines()) == 3


def test_its_index_is_made_again_with_no_first_digest_and_no_verdict_lost(
    github, old_database, new_ark
):
    repo = next(iter(github.repos.values()))
    facts = "SELECT repository_id, number, verdict, patterns FROM cases WHERE verdict IS NOT NULL"
    with connect(old_database) as connection:
        judged = set(connection.execute(facts))

    new_ark(old_database).start().settle()

    with connect(old_database) as connection:
        assert set(connection.execute(facts)) >= judged != set()
        versions = connection.execute("SELECT DISTINCT terms_version FROM cases").fetchall()
    assert versions == [(VERSION,)]
    assert not any("backlog" in issue["title"] for issue in github.ark_issues(repo))
