"""What ARK remembers of an issue's thread: who asked, which labels it set, when it spoke."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime, timedelta

from pydantic import TypeAdapter
from sqlalchemy import delete, func, select, update

from bot.store.database import Database
from bot.store.tables import commands, repositories, threads
from classifiers.corrections import Ruling
from classifiers.values import LabelState

HOUR = timedelta(hours=1)


@dataclass(frozen=True)
class Thread:
    text_hash: str | None = None
    asking_comments: tuple[int, ...] = ()
    labels: Mapping[str, LabelState] = field(default_factory=dict)
    heard_through: int = 0  # the last comment that was searched for commands
    answer: Ruling | None = None  # the reporter's, on the check
    diagnosis_deleted: bool = False


_THREAD = TypeAdapter(Thread)


class ThreadStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, repository_id: int, numbers: Collection[int]) -> dict[int, Thread]:
        query = select(threads).where(
            threads.c.repository_id == repository_id, threads.c.number.in_(numbers)
        )
        rows = self._database.rows(query)
        return {row.number: _THREAD.validate_python(row._asdict()) for row in rows}

    def save(self, repository_id: int, number: int, thread: Thread) -> None:
        key = {"repository_id": repository_id, "number": number}
        self._database.upsert(threads, key, asdict(thread))

    def mark_unexamined(self, repository_id: int, number: int) -> None:
        this_thread = update(threads).filter_by(repository_id=repository_id, number=number)
        self._database.write(this_thread.values(text_hash=None))

    def reserve_unasked_write(self, repository_id: int, number: int, cap: int) -> datetime | None:
        """Takes one of the hour's `cap` places, or says when the next one comes free."""
        now = datetime.now(UTC)
        here, at = threads.c.repository_id == repository_id, threads.c.unasked_comment_at
        with self._database.engine.begin() as connection:
            # Writing the repository's row makes concurrent jobs count one after the other.
            connection.execute(
                update(repositories)
                .where(repositories.c.id == repository_id)
                .values(full_name=repositories.c.full_name)
            )
            taken, oldest = connection.execute(
                select(func.count(), func.min(at)).where(
                    here, threads.c.number != number, at > now - HOUR
                )
            ).one()
            if taken >= cap:
                return (oldest or now) + HOUR
            this_thread = update(threads).where(here, threads.c.number == number)
            connection.execute(this_thread.values(unasked_comment_at=now))
            return None

    def note_unasked_write(self, repository_id: int, number: int, at: datetime) -> None:
        """One that was made without this database."""
        key = {"repository_id": repository_id, "number": number}
        self._database.upsert(threads, key, {"unasked_comment_at": at})

    def count_command(self, repository_id: int, number: int, user_id: int, comment_id: int) -> int:
        """Which of the user's commands within an hour this one is. A retry is not counted again."""
        key = {"repository_id": repository_id, "number": number, "user_id": user_id}
        theirs = [commands.c[name] == value for name, value in key.items()]
        record = self._database.insert(commands).values(
            **key, comment_id=comment_id, at=datetime.now(UTC)
        )
        with self._database.engine.begin() as connection:
            connection.execute(record.on_conflict_do_nothing())
            at = connection.execute(
                select(commands.c.at).where(*theirs, commands.c.comment_id == comment_id)
            ).scalar_one()
            return connection.execute(
                select(func.count()).where(*theirs, commands.c.at.between(at - HOUR, at))
            ).scalar_one()

    def prune_commands(self, before: datetime) -> None:
        self._database.write(delete(commands).where(commands.c.at < before))
