"""How far a recurring sweep has come."""

from datetime import datetime

from sqlalchemy import select

from bot.store.database import Database
from bot.store.tables import checkpoints


class CheckpointStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str) -> datetime | None:
        query = select(checkpoints.c.at).where(checkpoints.c.name == name)
        with self._database.engine.connect() as connection:
            at: datetime | None = connection.scalar(query)
        return at

    def set(self, name: str, at: datetime) -> None:
        self._database.upsert(checkpoints, {"name": name}, {"at": at})
