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


def to_hand_over(store, limit=64):
    return store.jobs.to_hand_over(limit, unpausable="upkeep")


def start(store, job):
    return store.jobs.start(job.id, job.ticket)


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
    store.jobs.finish(start(store, job))
    store.jobs.add(job)
    assert to_hand_over(store) == []
    store.jobs.prune(time.time())
    assert store.jobs.known([job.id]) == set()


def test_other_repositories_and_commands_are_handed_over_ahead_of_a_backlog(store):
    backlog = [kinds.issue(PLACE, n, "speak") for n in range(20)]
    late = [kinds.issue(kinds.Place(1, 2, "a/b"), 1, "speak"), kinds.command(PLACE, 19, 1, 1)]
    store.jobs.add(*backlog, *late)
    first = to_hand_over(store, 3)
    assert [job.id for job in first] == [job.id for job in (backlog[0], *late)]
    store.jobs.mark_handed_over(first)
    assert [job.id for job in to_hand_over(store)] == [job.id for job in backlog[1:]]


def test_a_pause_holds_back_all_but_upkeep(store):
    store.jobs.add(kinds.issue(PLACE, 1, "speak"), kinds.uninstall(1))
    store.installations.pause(1, time.time() + 600)
    assert [job.kind for job in to_hand_over(store)] == ["uninstall"]
    store.installations.resume(1)
    assert len(to_hand_over(store)) == 2


def test_one_job_of_a_lane_runs_and_the_others_wait_for_it_at_no_cost(store):
    rivals = [kinds.command(PLACE, 1, comment_id, 1) for comment_id in range(8)]
    store.jobs.add(*rivals)
    store.jobs.mark_handed_over(rivals)
    with ThreadPoolExecutor(8) as pool:
        [winner] = filter(None, pool.map(lambda job: start(store, job), rivals))
    assert to_hand_over(store) == []
    store.jobs.finish(winner)
    for rival in (one for one in rivals if one.id != winner.id):  # in the order they came
        [job] = to_hand_over(store)
        assert (job.id, job.tries, job.round) == (rival.id, 0, 0)
        store.jobs.finish(start(store, job))


def test_a_start_ends_equal_jobs_but_not_later_or_different_ones(store):
    equal = [kinds.issue(PLACE, 1, "speak") for _ in range(3)]
    different = kinds.issue(PLACE, 1, "index")
    store.jobs.add(*equal, different)
    start(store, equal[0])
    later = kinds.issue(PLACE, 1, "speak")
    store.jobs.add(later)
    assert {job.id for job in store.jobs.in_state("waiting")} == {different.id, later.id}


def test_only_the_latest_run_can_end_a_job_and_each_start_counts(store):
    store.jobs.add(job := kinds.issue(PLACE, 1, "speak"))
    old = start(store, job)
    store.jobs.release([(job.id, job.ticket)])
    assert start(store, job) is None
    new = start(store, *to_hand_over(store))
    assert (store.jobs.still_runs(old), store.jobs.still_runs(new), new.tries) == (False, True, 2)
    store.jobs.finish(old)
    store.jobs.postpone(new, 0)
    assert [(job.tries, job.due_at) for job in to_hand_over(store)] == [(1, 0)]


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
        return store.threads.reserve_unasked_write(PLACE.repository_id, number, 3)

    with ThreadPoolExecutor(8) as pool:
        refusals = list(pool.map(reserve, range(8)))
    assert refusals.count(None) == 3
    assert reserve(refusals.index(None)) is None  # a retry keeps its place
    assert all(when > datetime.now(UTC) for when in refusals if when)


def test_an_older_verdict_does_not_replace_a_newer_one(store):
    newer = Ruling("confirmed", ("stale-lock",))
    store.verdicts.record(PLACE.repository_id, 1, replace(newer, comment_id=20), Report("t"))
    store.verdicts.record(PLACE.repository_id, 1, Ruling("dismissed", (), 10), Report("t"))
    assert store.verdicts.get(PLACE.repository_id, 1) == newer


def test_a_lock_is_exclusive_and_comes_free(database):
    with try_lock(database, "one") as first, try_lock(database, "one") as second:
        assert (first, second) == (True, False)
    with try_lock(database, "one") as again:
        assert again
