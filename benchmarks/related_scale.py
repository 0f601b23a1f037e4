"""Time and memory of the case store with one very large repository, and with very many.

    python benchmarks/related_scale.py DATA [--database URL]

The database must be empty; the default is a temporary SQLite file. Queries run in a fresh process,
as a replica's do after a start, while its rows are written by another `CaseStore`.
"""

import argparse
import re
import resource
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import psutil
from related_data import read_tracker
from sqlalchemy import delete, func, select

from bot.store.cases import CaseStore
from bot.store.database import open_database
from bot.store.tables import repositories
from classifiers.related import clues_of
from classifiers.related.index import Entry
from classifiers.text.document import read
from classifiers.values import Case, Diagnosis, Finding, Report, Verdict

LARGE = 175_000
MANY, EACH = 1_000, 100
PAGE = 500
QUERIES = 200
DIAGNOSIS = Diagnosis((Finding("stale-lock", "likely", 0.9),), {})

_LONG_WORD = re.compile(r"[A-Za-z]{9,}")


def entry(reports: Sequence[Report], number: int) -> Entry:
    """Each pass over the reports spells long words anew, so that the vocabulary keeps growing."""
    copy, place = divmod(number, len(reports))
    report = reports[place]
    if copy:
        suffix = rf"\g<0>{chr(ord('a') + copy % 26)}"
        report = Report(_LONG_WORD.sub(suffix, report.title), _LONG_WORD.sub(suffix, report.body))
    patterns = ("stale-lock",) if number % 50 == 0 else ()
    verdict: Verdict | None = None if number % 500 else "confirmed"
    case = Case(number, report.title, patterns=patterns, verdict=verdict)
    return Entry(case, clues_of(read(report)).fingerprint)


def fill(url: str, data: Path) -> None:
    reports = [issue.report for issue in read_tracker(data, "go")]
    database = open_database(url)
    store = CaseStore(database)
    with database.engine.begin() as connection:
        rows = [{"id": key, "full_name": f"bench/{key}"} for key in range(MANY + 1)]
        connection.execute(repositories.insert(), rows)
    started = time.perf_counter()
    for first in range(1, LARGE + 1, PAGE):
        store.save(0, [entry(reports, number) for number in range(first, first + PAGE)])
    print(f"saving {LARGE} issues: {time.perf_counter() - started:.0f} s", flush=True)
    for key in range(1, MANY + 1):
        first = key * EACH % len(reports)
        store.save(key, [entry(reports, number) for number in range(first + 1, first + EACH + 1)])


def query_large(url: str, reports: Sequence[Report]) -> None:
    store, other_replica = CaseStore(open_database(url)), CaseStore(open_database(url))
    print_times("first query after a start", lambda i: examine(store, 0, reports[i]), 1)
    print_times("query", lambda i: examine(store, 0, reports[i]), QUERIES)

    def add_then_query(i: int) -> None:
        other_replica.save(0, [entry(reports, LARGE + 1 + i)])
        examine(store, 0, reports[i])

    def remove_then_query(i: int) -> None:
        other_replica.remove(0, LARGE + 1 + i)
        examine(store, 0, reports[i])

    print_times("another replica adds an issue, then a query", add_then_query, QUERIES)
    print_times("another replica removes an issue, then a query", remove_then_query, 10)
    print_memory()


def query_many(url: str, reports: Sequence[Report]) -> None:
    store = CaseStore(open_database(url))
    for _ in range(2):
        label = f"a query in each of {MANY} repositories of {EACH} issues"
        print_times(label, lambda i: examine(store, i + 1, reports[i % QUERIES]), MANY)
        print_memory()


def examine(store: CaseStore, repository_id: int, report: Report) -> None:
    history, clues = store.history(repository_id), clues_of(read(report))
    case = Case(2 * LARGE, report.title)
    history.precedents(clues, case)
    history.group(clues, case)
    if not history.related(clues, DIAGNOSIS, case):
        raise SystemExit("The store found nothing.")


def print_times(label: str, action: Callable[[int], None], times: int) -> None:
    seconds, cpu = [], time.process_time()
    for i in range(times):
        started = time.perf_counter()
        action(i)
        seconds.append(time.perf_counter() - started)
    median, slow = 1000 * np.percentile(seconds, (50, 99))
    cpu = 1000 * (time.process_time() - cpu) / times
    print(f"{label}: median {median:.0f} ms, p99 {slow:.0f} ms, CPU {cpu:.0f} ms", flush=True)


def print_memory() -> None:
    now = psutil.Process().memory_info().rss >> 20
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"  resident: {now} MB, at most {peak} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--database")
    options = parser.parse_args()
    issues = read_tracker(options.data, "go")
    reports = [issue.report for issue in issues[:: len(issues) // QUERIES]]
    with tempfile.TemporaryDirectory() as folder:
        url = options.database or f"sqlite:///{folder}/ark.db"
        engine = open_database(url).engine
        with engine.connect() as connection:
            if connection.scalar(select(func.count()).select_from(repositories)):
                raise SystemExit("The database must be empty.")
        try:
            with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
                fresh.submit(fill, url, options.data).result()
                fresh.submit(query_large, url, reports).result()
                fresh.submit(query_many, url, reports).result()
        finally:
            with engine.begin() as connection:
                ours = repositories.c.full_name.startswith("bench/")
                connection.execute(delete(repositories).where(ours))


if __name__ == "__main__":
    main()
