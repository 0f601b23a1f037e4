"""Each POST that ARK sent, recorded beforehand because its outcome may never be learnt."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, delete, select

from bot.store.database import Database
from bot.store.tables import posts


@dataclass(frozen=True)
class PostKey:
    repository_id: int
    number: int  # 0 for a post that opens an issue
    marker: str


@dataclass(frozen=True)
class Post:
    sent_at: float
    result: int | None = None  # the comment's id or the number, once known


class PostStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, key: PostKey) -> Post | None:
        query = select(posts.c.sent_at, posts.c.result).where(*_matching(key))
        with self._database.engine.connect() as connection:
            row = connection.execute(query).first()
        return Post(*row) if row else None

    def save(self, key: PostKey, post: Post) -> None:
        self._database.upsert(posts, vars(key), vars(post))

    def forget(self, key: PostKey) -> None:
        with self._database.engine.begin() as connection:
            connection.execute(delete(posts).where(*_matching(key)))

    def results(
        self, repository_id: int, marker: str, start: datetime, end: datetime, limit: int
    ) -> list[int]:
        query = select(posts.c.result).where(
            posts.c.repository_id == repository_id,
            posts.c.marker == marker,
            posts.c.sent_at >= start.timestamp(),
            posts.c.sent_at < end.timestamp(),
            posts.c.result.is_not(None),
        )
        with self._database.engine.connect() as connection:
            return list(connection.scalars(query.order_by(posts.c.sent_at).limit(limit)))

    def newest_first(self, repository_id: int) -> list[tuple[PostKey, int]]:
        """All that was posted, each with its result."""
        query = select(*posts.c["number", "marker", "result"]).where(
            posts.c.repository_id == repository_id, posts.c.result.is_not(None)
        )
        with self._database.engine.connect() as connection:
            rows = connection.execute(query.order_by(posts.c.sent_at.desc()))
            return [(PostKey(repository_id, row.number, row.marker), row.result) for row in rows]


def _matching(key: PostKey) -> list[ColumnElement[bool]]:
    return [posts.c[name] == value for name, value in vars(key).items()]
