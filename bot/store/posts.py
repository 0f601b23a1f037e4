"""Each POST that ARK sent, recorded beforehand because its outcome may never be learnt."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, select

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
        query = select(posts.c.sent_at, posts.c.result).filter_by(**vars(key))
        return next((Post(*row) for row in self._database.rows(query)), None)

    def save(self, key: PostKey, post: Post) -> None:
        self._database.upsert(posts, vars(key), vars(post))

    def forget(self, key: PostKey) -> None:
        self._database.write(delete(posts).filter_by(**vars(key)))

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
        return [row[0] for row in self._database.rows(query.order_by(posts.c.sent_at).limit(limit))]

    def newest_first(self, repository_id: int) -> list[tuple[PostKey, int]]:
        """All that was posted, each with its result."""
        query = select(*posts.c["number", "marker", "result"]).where(
            posts.c.repository_id == repository_id, posts.c.result.is_not(None)
        )
        rows = self._database.rows(query.order_by(posts.c.sent_at.desc()))
        return [(PostKey(repository_id, row.number, row.marker), row.result) for row in rows]
