"""When each installation may next call GitHub. Kept in the database, so that replicas agree."""

import time

from sqlalchemy import Column, ColumnElement, case, delete, select, update

from bot.store.database import Database
from bot.store.tables import installations


class InstallationStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def paused_until(self, installation_id: int) -> float:
        query = select(installations.c.paused_until).where(installations.c.id == installation_id)
        with self._database.engine.connect() as connection:
            return connection.scalar(query) or 0.0

    def pause(self, installation_id: int, until: float) -> None:
        """Never shortens a pause."""
        longer = {"paused_until": _at_least(installations.c.paused_until, until)}
        statement = self._database.insert(installations).values(
            id=installation_id, paused_until=until
        )
        with self._database.engine.begin() as connection:
            connection.execute(statement.on_conflict_do_update(index_elements=["id"], set_=longer))

    def resume(self, installation_id: int) -> None:
        statement = update(installations).where(installations.c.id == installation_id)
        with self._database.engine.begin() as connection:
            connection.execute(statement.values(paused_until=0))

    def reserve_write(self, installation_id: int, gap: float) -> float:
        """The time from which the caller may write. The next caller's is `gap` later."""
        now = time.time()
        following = {"next_write_at": _at_least(installations.c.next_write_at, now) + gap}
        statement = (
            self._database.insert(installations)
            .values(id=installation_id, next_write_at=now + gap)
            .on_conflict_do_update(index_elements=["id"], set_=following)
            .returning(installations.c.next_write_at)
        )
        with self._database.engine.begin() as connection:
            return float(connection.execute(statement).scalar_one()) - gap

    def forget(self, installation_id: int) -> None:
        with self._database.engine.begin() as connection:
            connection.execute(delete(installations).where(installations.c.id == installation_id))


def _at_least(column: Column[float], floor: float) -> ColumnElement[float]:
    return case((column > floor, column), else_=floor)
