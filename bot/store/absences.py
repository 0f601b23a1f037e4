"""The days on which GitHub confirmed that a repository is out of ARK's reach."""

from collections.abc import Collection

from sqlalchemy import delete, select

from bot.store.database import Database
from bot.store.tables import absences


class AbsenceStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def confirm(self, repository_id: int, day: int) -> list[int]:
        """Returns all such days since the repository was last seen."""
        insert = self._database.insert(absences).values(repository_id=repository_id, day=day)
        days = select(absences.c.day).where(absences.c.repository_id == repository_id)
        with self._database.engine.begin() as connection:
            connection.execute(insert.on_conflict_do_nothing())
            return list(connection.scalars(days))

    def has_begun(self, repository_id: int) -> bool:
        days = select(absences.c.day).where(absences.c.repository_id == repository_id)
        with self._database.engine.connect() as connection:
            return connection.scalar(days) is not None

    def end(self, repository_ids: Collection[int]) -> None:
        with self._database.engine.begin() as connection:
            connection.execute(delete(absences).where(absences.c.repository_id.in_(repository_ids)))
