from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta

from sqlalchemy import delete, insert

from bot.store.reviews import ReviewStore
from bot.store.tables import repositories

DAY = date(2026, 3, 2)


def test_racing_replicas_take_exactly_the_cap(database):
    with ThreadPoolExecutor(6) as pool:
        taken = list(pool.map(lambda _: ReviewStore(database).take_call(DAY, 7), range(30)))
    assert taken.count(True) == 7
    assert ReviewStore(database).take_call(DAY + timedelta(days=1), 7)


def test_an_answer_goes_with_its_repository_and_is_not_kept_after_it(database):
    store = ReviewStore(database)
    with database.engine.begin() as connection:
        connection.execute(insert(repositories).values(id=1, full_name="acme/gateway"))
    store.keep("a", "first", repository_id=1, number=7)
    store.keep("a", "second", repository_id=1, number=8)
    assert store.answer("a") == "first"
    with database.engine.begin() as connection:
        connection.execute(delete(repositories))
    store.keep("b", "late", repository_id=1, number=7)
    assert (store.answer("a"), store.answer("b")) == (None, None)


def test_pruning_drops_what_is_old_but_not_the_days_count(database):
    store, now = ReviewStore(database), datetime.now(UTC)
    yesterday = now.date() - timedelta(days=1)
    store.take_call(yesterday, 1)
    store.take_call(now.date(), 1)
    store.keep("a", "[]", repository_id=None, number=None)
    store.prune(now)
    assert store.answer("a") == "[]"
    assert (store.take_call(yesterday, 1), store.take_call(now.date(), 1)) == (True, False)
    store.prune(now + timedelta(hours=1))
    assert store.answer("a") is None
