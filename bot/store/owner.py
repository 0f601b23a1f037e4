"""The App that this database belongs to."""

from dataclasses import dataclass

from sqlalchemy import select

from bot.store.database import Database
from bot.store.tables import owner


@dataclass(frozen=True)
class Owner:
    app_id: int
    slug: str
    former_slugs: list[str]  # of the Apps that it was moved from


class OwnerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self) -> Owner | None:
        query = select(owner.c.app_id, owner.c.slug, owner.c.former_slugs)
        with self._database.engine.connect() as connection:
            row = connection.execute(query).first()
        return Owner(*row) if row else None

    def set(self, new: Owner) -> None:
        self._database.upsert(owner, {"id": 1}, vars(new))
