import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from bot.errors import UserError
from bot.jobs import kinds
from bot.store.database import open_database
from bot.store.locks import try_lock
from bot.store.store import Store
from bot.store.tables import metadata
from bot.store.threads import Thread
from classifiers.corrections import Ruling
from classifiers.values import Report

PLACE = kinds.Place(1, 7_000_000_000, "acme/gateway")


@pytest.fixture
def store(database):
    opened = Store(database)
    opened.repositories.remember(PLACE.repository_id, PLACE.full_name, PLACE.installation_id)
    return opened


def claim(store, total=64, each=4):
    return store.jobs.claim_due("issues", total=total, each=each, obey_pauses=True)


def test_the_migrations_build_the_tables_that_the_code_describes(database):
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_database_from_a_newer_ark_is_refused(database, database_url):
    with database.engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(UserError, match="newer ARK"):
        open_database(database_url)


@pytest.mark.parametrize("address", ["ark.db", "mysql://u:s3cret@h/db", "sqlite:///no/such/dir/a"])
def test_a_bad_address_is_explained_without_its_password(address):
    with pytest.raises(UserError) as refusal:
        open_database(address)
    assert "s3cret" not in str(refusal.value)


def test_a_known_id_is_not_added_again_even_when_done(store):
    job = kinds.issue(PLACE, 1, "speak")
    store.jobs.add(job, job)
    [claimed] = claim(store)
    store.jobs.finish(store.jobs.start(claimed.id, claimed.round))
    store.jobs.add(job)
    assert claim(store) == []
    store.jobs.prune(time.time())
    assert store.jobs.known([job.id]) == set()


def test_claims_are_one_per_lane_fair_and_skip_paused_installations(store):
    busy = [kinds.issue(PLACE, n // 2, "speak") for n in range(20)]
    others = [kinds.issue(kinds.Place(n, n, "other/repo"), 1, "speak") for n in (2, 3)]
    store.jobs.add(
        *busy, *others, kinds.after(60, kinds.issue(kinds.Place(4, 4, "a/b"), 1, "speak"))
    )
    store.installations.pause(3, time.time() + 60)
    claimed = claim(store)
    assert sorted(job.installation_id for job in claimed) == [1, 1, 1, 1, 2]
    assert len({job.lane for job in claimed}) == 5
    assert claim(store) == []
    store.installations.resume(3)
    assert [job.installation_id for job in claim(store)] == [3]


def test_concurrent_dispatchers_never_claim_one_job_twice(store):
    store.jobs.add(*(kinds.issue(PLACE, n, "speak") for n in range(40)))
    with ThreadPoolExecutor(4) as pool:
        batches = list(pool.map(lambda _: claim(store, each=40), range(4)))
    ids = [job.id for batch in batches for job in batch]
    assert len(ids) == len(set(ids)) == 40


def test_a_start_takes_twins_along_but_not_later_or_different_jobs(store):
    twins = [kinds.issue(PLACE, 1, "speak") for _ in range(3)]
    different = kinds.issue(PLACE, 1, "index")
    store.jobs.add(*twins, different)
    [first] = claim(store)
    store.jobs.start(first.id, first.round)
    later = kinds.issue(PLACE, 1, "speak")
    store.jobs.add(later)
    assert {job.id for job in store.jobs.in_state("waiting")} == {different.id, later.id}


def test_only_the_latest_runner_can_end_a_job_and_each_start_counts(store):
    store.jobs.add(kinds.issue(PLACE, 1, "speak"))
    [job] = claim(store)
    old, new = (store.jobs.start(job.id, job.round) for _ in range(2))
    assert (store.jobs.still_runs(old), store.jobs.still_runs(new), new.tries) == (False, True, 2)
    store.jobs.finish(old)
    store.jobs.postpone(new, 0)
    assert store.jobs.start(job.id, job.round) is None
    assert store.jobs.in_state("waiting") == [
        replace(job, state="waiting", round=1, tries=1, due_at=0)
    ]


def test_write_turns_are_a_gap_apart_and_a_pause_only_grows(store):
    with ThreadPoolExecutor(4) as pool:
        turns = sorted(pool.map(lambda _: store.installations.reserve_write(1, 100), range(8)))
    assert [round(turn - turns[0]) for turn in turns] == list(range(0, 800, 100))
    store.installations.pause(1, 2e9)
    store.installations.pause(1, 1e9)
    assert store.installations.paused_until(1) == 2e9


def test_the_hourly_cap_holds_under_concurrency(store):
    for number in range(8):
        store.threads.save(PLACE.repository_id, number, Thread())

    def reserve(number):
        return store.threads.reserve_unasked_comment(PLACE.repository_id, number, 3)

    with ThreadPoolExecutor(8) as pool:
        refusals = list(pool.map(reserve, range(8)))
    assert refusals.count(None) == 3
    assert reserve(refusals.index(None)) is None  # a retry keeps its place
    assert all(when > datetime.now(UTC) for when in refusals if when)


def test_an_older_verdict_does_not_replace_a_newer_one(store):
    newer = Ruling("confirmed", ("stale-lock",))
    store.verdicts.record(PLACE.repository_id, 1, newer, 20, Report("t"))
    store.verdicts.record(PLACE.repository_id, 1, Ruling("dismissed", ()), 10, Report("t"))
    assert store.verdicts.get(PLACE.repository_id, 1) == newer


def test_a_lock_is_exclusive_and_comes_free(database):
    with try_lock(database, "one") as first, try_lock(database, "one") as second:
        assert (first, second) == (True, False)
    with try_lock(database, "one") as again:
        assert again
