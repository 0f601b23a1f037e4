"""Locks that end with their owner: a file lock beside SQLite, a session lock in PostgreSQL."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout
from sqlalchemy import Connection, NullPool, create_engine, func, select
from sqlalchemy.exc import DBAPIError

from bot.store.database import Database


@contextmanager
def try_lock(database: Database, name: str) -> Iterator[bool]:
    """Yields whether the lock was free. It never waits."""
    if file := database.sqlite_file:
        lock = FileLock(file.with_name(f"{file.name}.locks") / name)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            yield False
            return
        try:
            yield True
        finally:
            lock.release()
    else:
        with database.engine.begin() as connection:
            yield bool(connection.scalar(select(func.pg_try_advisory_xact_lock(_key(name)))))


class Presence:
    """A replica's proof of life in PostgreSQL: whoever can take its lock knows that it is gone."""

    def __init__(self, database: Database, replica: str, silence: float) -> None:
        self._engine = create_engine(
            database.engine.url,
            poolclass=NullPool,
            isolation_level="AUTOCOMMIT",
            connect_args={"connect_timeout": 5, "tcp_user_timeout": 10_000},
        )
        self._replica = replica
        self._silence = f"{round(silence * 1000)}ms"
        self._session: Connection | None = None
        self._turn = threading.Lock()

    def renew(self) -> None:
        """Shows a sign of life, and takes the lock again if its session was lost."""
        with self._turn:
            if self._session is not None:
                with suppress(DBAPIError):
                    self._session.execute(select(1))
                    return
                self._close()
            session = self._engine.connect()
            # The server ends a silent session, so a frozen replica loses its lock too.
            session.execute(select(func.set_config("idle_session_timeout", self._silence, False)))
            session.execute(select(func.pg_advisory_lock(_key(self._replica))))
            self._session = session

    def end(self) -> None:
        with self._turn:
            self._close()

    def _close(self) -> None:
        if self._session is not None:
            self._session.invalidate()
            self._session.close()
            self._session = None


def _key(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), signed=True)
