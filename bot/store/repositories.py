"""The repositories that ARK knows. Deleting one takes all that is stored about it along."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, TypedDict, Unpack

from sqlalchemy import ColumnElement, and_, case, delete, func, select, true, update

from bot.store.database import Database
from bot.store.tables import repositories


@dataclass(frozen=True)
class KnownRepository:
    id: int
    installation_id: int | None
    full_name: str
    watched_since: datetime | None
    config: dict[str, Any] | None
    config_problems: list[Any] | None
    synced_at: datetime | None
    sync_started_at: datetime | None
    sync_cursor: str | None
    digest_week: str | None
    config_files: list[str] | None = None
    had_first_digest: bool = False
    indexed_with: list[str] | None = None
    indexing_with: list[str] | None = None
    cited: dict[str, int] | None = None


class Changes(TypedDict, total=False):
    watched_since: datetime
    config: dict[str, Any] | None
    config_files: list[str] | None
    config_problems: list[Any] | None
    synced_at: datetime | None
    sync_started_at: datetime | None
    sync_cursor: str | None
    digest_week: str
    had_first_digest: bool
    indexed_with: list[str] | None
    indexing_with: list[str]
    cited: dict[str, int]


class RepositoryStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def remember(
        self, repository_id: int, full_name: str, installation_id: int | None
    ) -> KnownRepository:
        """Without an installation the repository is indexed by hand, and not watched."""
        statement = self._database.insert(repositories).values(
            id=repository_id,
            full_name=full_name,
            installation_id=installation_id,
            watched_since=datetime.now(UTC) if installation_id else None,
        )
        old, new = repositories.c, statement.excluded
        newly_installed = and_(old.installation_id.is_(None), new.installation_id.is_not(None))
        upsert = statement.on_conflict_do_update(
            index_elements=["id"],
            set_={
                "full_name": new.full_name,
                "installation_id": func.coalesce(new.installation_id, old.installation_id),
                "watched_since": func.coalesce(old.watched_since, new.watched_since),
                # Indexed by hand, perhaps with no token and so with no fixes: go through it again.
                "synced_at": case((newly_installed, None), else_=old.synced_at),
            },
        )
        with self._database.engine.begin() as connection:
            row = connection.execute(upsert.returning(repositories)).one()
        return KnownRepository(**row._asdict())

    def get(self, repository_id: int) -> KnownRepository | None:
        return next(iter(self._where(repositories.c.id == repository_id)), None)

    def named(self, full_name: str) -> KnownRepository | None:
        same_name = func.lower(repositories.c.full_name) == full_name.lower()
        return next(iter(self._where(same_name)), None)

    def of_installation(self, installation_id: int) -> list[KnownRepository]:
        return self._where(repositories.c.installation_id == installation_id)

    def all(self) -> list[KnownRepository]:
        return self._where(true())

    def update(self, repository_id: int, **changes: Unpack[Changes]) -> None:
        statement = update(repositories).where(repositories.c.id == repository_id)
        self._database.write(statement.values(**changes))

    def delete(self, repository_id: int) -> None:
        self._database.write(delete(repositories).where(repositories.c.id == repository_id))

    def _where(self, condition: ColumnElement[bool]) -> list[KnownRepository]:
        query = select(repositories).where(condition).order_by(repositories.c.id)
        return [KnownRepository(**row._asdict()) for row in self._database.rows(query)]
