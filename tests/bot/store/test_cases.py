from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import delete, select, update
from sqlalchemy.exc import IntegrityError

from bot.store.case_indexes import CaseIndexes
from bot.store.case_tables import case_revisions, cases
from bot.store.cases import CaseStore
from bot.store.tables import repositories
from classifiers.related.index import Entry, Index, Tie
from classifiers.values import Case
from tests.classifiers.related.examples import (
    CACHE_LOCK,
    EXPORT,
    EXPORT_AGAIN,
    MIGRATION_LOCK,
    NOTHING,
    SPOOL,
    SPOOL_AGAIN,
    THEME,
    clues,
    finding,
    history_of,
    numbers,
    precedents,
    related,
    shown,
)

MONDAY = datetime(2026, 3, 2, tzinfo=UTC)
WEEK = timedelta(days=7)


def run(database, statement):
    with database.engine.begin() as connection:
        result = connection.execute(statement)
        return result.all() if result.returns_rows else None


def install(database, *ids):
    for key in ids:
        run(database, repositories.insert().values(id=key, full_name=f"acme/{key}"))


def entry(case, report, *ties):
    return Entry(case, clues(report).fingerprint, ties)


def entries(*reports):
    return [entry(Case(number, report.title), report) for number, report in enumerate(reports, 1)]


@pytest.fixture
def store(database):
    install(database, 1, 2)
    return CaseStore(database)


@pytest.fixture
def replica(database):
    return CaseStore(database)


def test_every_fact_comes_back(store):
    case = Case(
        *(7, "标题", "pull", "closed", "completed", MONDAY, MONDAY + WEEK, 8, 3),
        *(("stale-lock", "latched-guard"), ("stale-handle",), 0.75, "confirmed", 2, "a1b2"),
    )
    saved = entry(case, EXPORT, Tie(2, 5, 0.5))
    store.save(1, [entry(replace(case, title="old"), THEME), saved])

    assert store.get(1, range(12_000)) == {7: case}
    assert store.entries(1, [7]) == {7: saved}


def test_a_title_that_a_database_would_refuse_is_cleaned(store):
    store.save(1, [entry(Case(1, "a\0b\ud800"), EXPORT)])

    assert store.get(1, [1])[1].title == "ab?"


def test_no_body_text_is_stored(store, database):
    store.save(1, entries(SPOOL))

    assert "spool" not in repr(run(database, select(cases)))


def test_the_store_answers_as_memory_does(store):
    reports = (THEME, EXPORT, SPOOL, CACHE_LOCK)
    store.save(1, entries(*reports))

    for report in (EXPORT_AGAIN, SPOOL_AGAIN):
        stored, remembered = (
            related(history, report, NOTHING, number=5, limit=4)
            for history in (store.history(1), history_of(*reports))
        )
        assert stored == remembered


def test_no_case_of_another_repository_is_ever_cited(store):
    store.save(
        1, [entry(Case(1, SPOOL.title, patterns=("stale-lock",), verdict="confirmed"), SPOOL)]
    )
    store.save(2, entries(THEME))
    assert shown(store.history(1), SPOOL_AGAIN) != []

    found = related(store.history(2), SPOOL_AGAIN, finding("stale-lock"), number=None, limit=9)

    assert [(one.case.title, one.shown) for one in found] == [(THEME.title, False)]
    assert precedents(store.history(2), SPOOL_AGAIN, number=None) == ()


def test_a_replica_follows_additions_edits_and_removals(store, replica):
    history = replica.history(1)
    assert shown(history, EXPORT_AGAIN) == []

    store.save(1, entries(EXPORT, THEME))
    assert numbers(shown(history, EXPORT_AGAIN)) == [1]

    store.save(1, entries(THEME, EXPORT))
    assert numbers(shown(history, EXPORT_AGAIN)) == [2]

    store.remove(1, 2)
    assert numbers(related(history, EXPORT_AGAIN, NOTHING, number=None, limit=1)) == [1]


def test_new_facts_about_the_same_text_take_effect(store, replica):
    store.save(1, entries(SPOOL, MIGRATION_LOCK))
    history = replica.history(1)
    assert precedents(history, SPOOL_AGAIN, number=3) == ()

    history.add(Case(1, "Renamed", patterns=("latched-guard",), verdict="confirmed"), clues(SPOOL))
    history.add(Case(2, "Renamed", patterns=("stale-lock",)), clues(MIGRATION_LOCK))

    assert [found.number for found in precedents(history, SPOOL_AGAIN, number=3)] == [1]
    assert numbers(shown(history, CACHE_LOCK, finding("stale-lock"))) == [2]


def test_changing_an_unknown_case_does_nothing(store):
    for repository_id in (1, 99):
        store.resolve(repository_id, 1, 5, None)
        store.remove(repository_id, 1)

        assert store.get(repository_id, [1]) == {}


def test_a_purged_repository_takes_no_cases(store):
    with pytest.raises(IntegrityError):
        store.save(99, entries(EXPORT))


def test_a_purged_repository_comes_back_without_its_old_index(store, replica, database):
    store.save(1, entries(EXPORT))
    assert shown(replica.history(1), EXPORT_AGAIN) != []

    run(database, delete(repositories).where(repositories.c.id == 1))
    assert run(database, select(cases)) == run(database, select(case_revisions)) == []
    install(database, 1)
    store.save(1, entries(THEME))

    assert shown(replica.history(1), EXPORT_AGAIN) == []
    assert numbers(shown(replica.history(1), THEME)) == [1]


def test_terms_of_an_older_version_serve_until_they_are_replaced(store, database):
    store.save(1, entries(EXPORT))
    run(database, update(cases).values(terms_version=1))

    assert numbers(shown(store.history(1), EXPORT_AGAIN)) == [1]


def test_hazards_and_weekly_counts(store):
    saved = [
        Case(1, "a", created_at=MONDAY, patterns=("stale-lock",)),
        Case(2, "b", created_at=MONDAY + WEEK, possible=("stale-lock",)),
        Case(3, "c", created_at=MONDAY - WEEK, verdict="dismissed"),
        Case(4, "d", created_at=MONDAY + WEEK / 2),
        Case(5, "e", created_at=MONDAY, kind="pull"),
    ]
    store.save(1, [entry(case, THEME) for case in saved])

    assert store.hazards(1) == saved[:3]
    assert store.count_opened(1, MONDAY, MONDAY + WEEK) == 2
    assert (store.hazards(2), store.count_opened(2, MONDAY, MONDAY + WEEK)) == ([], 0)


def test_replicas_that_write_and_read_at_once_miss_nothing(store, replica):
    def work(number):
        own = (store, replica)[number % 2]
        own.save(1, [entry(Case(number, EXPORT.title), EXPORT)])
        if number % 5 == 0:
            own.remove(1, number)
        related(own.history(1), EXPORT, NOTHING, number=None, limit=3)

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(work, range(1, 41)))

    for each in (store, replica):
        found = related(each.history(1), EXPORT, NOTHING, number=None, limit=50)
        assert sorted(numbers(found)) == [number for number in range(1, 41) if number % 5]


def test_the_cache_drops_the_least_recently_used_but_spares_the_largest(store, database):
    install(database, 3, 4)
    store.save(1, entries(EXPORT, THEME, SPOOL))
    indexes = CaseIndexes(database, max_bytes=2 * Index().nbytes)

    def index(repository_id):
        with indexes.current([repository_id]) as current:
            return current[repository_id]

    first = {key: index(key) for key in (1, 2, 3, 4)}

    assert [index(key) is first[key] for key in (1, 4, 3, 2)] == [True, True, True, False]
    indexes.forget(1)
    assert index(1) is not first[1]
