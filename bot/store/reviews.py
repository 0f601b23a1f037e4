"""The reviewer's cached answers and its count of calls, shared by all replicas."""

import contextlib
from collections import Counter
from datetime import UTC, date, datetime

from sqlalchemy import delete, select, update
from sqlalchemy.exc import IntegrityError

from bot.store.database import Database
from bot.store.tables import reviewer_calls, reviews


class ReviewStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def answer(self, content_hash: str) -> str | None:
        query = select(reviews.c.answer).where(reviews.c.content_hash == content_hash)
        with self._database.engine.connect() as connection:
            answer: str | None = connection.scalar(query)
        return answer

    def keep(
        self, content_hash: str, answer: str, *, repository_id: int | None, number: int | None
    ) -> None:
        row = self._database.insert(reviews).values(
            content_hash=content_hash,
            repository_id=repository_id,
            number=number,
            answer=answer,
            at=datetime.now(UTC),
        )
        # The repository may have been purged while the reviewer was reading.
        with contextlib.suppress(IntegrityError), self._database.engine.begin() as connection:
            connection.execute(row.on_conflict_do_nothing())

    def take_call(self, day: date, cap: int) -> bool:
        """Counts one more call, unless `cap` calls were made on that day."""
        if cap <= 0:
            return False
        count = (
            self._database.insert(reviewer_calls)
            .values(day=day.isoformat(), calls=1)
            .on_conflict_do_update(
                index_elements=[reviewer_calls.c.day],
                set_={"calls": reviewer_calls.c.calls + 1},
                where=reviewer_calls.c.calls < cap,
            )
            .returning(reviewer_calls.c.calls)
        )
        with self._database.engine.begin() as connection:
            return connection.scalar(count) is not None

    def return_call(self, day: date) -> None:
        """Takes back the count of a call that never reached the endpoint."""
        today = update(reviewer_calls).where(reviewer_calls.c.day == day.isoformat())
        with self._database.engine.begin() as connection:
            connection.execute(today.values(calls=reviewer_calls.c.calls - 1))

    def prune(self, before: datetime) -> None:
        day = before.astimezone(UTC).date().isoformat()
        with self._database.engine.begin() as connection:
            connection.execute(delete(reviews).where(reviews.c.at < before))
            connection.execute(delete(reviewer_calls).where(reviewer_calls.c.day < day))


class ForgetfulReviewStore(ReviewStore):
    """Keeps no answer, and counts the calls of this process alone."""

    def __init__(self) -> None:
        self._calls: Counter[date] = Counter()

    def answer(self, content_hash: str) -> None:
        return None

    def keep(self, content_hash: str, answer: str, **_issue: int | None) -> None:
        pass

    def take_call(self, day: date, cap: int) -> bool:
        allowed = self._calls[day] < cap
        self._calls[day] += allowed
        return allowed

    def return_call(self, day: date) -> None:
        self._calls[day] -= 1
