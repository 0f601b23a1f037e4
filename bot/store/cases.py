"""Each repository's past issues and merged pull requests."""

import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, delete, func, or_, select, update

from bot.store.case_indexes import CaseIndexes
from bot.store.case_tables import ENTRY, FACTS, case_from, case_revisions, cases, entry_from, row_of
from bot.store.database import Database
from bot.store.tables import repositories
from classifiers.related.history import History, Indexes
from classifiers.related.index import Entry
from classifiers.values import Case

CACHE_BYTES = 48 * 2**20
NUMBERS_PER_QUERY = 5_000


class CaseStore:
    """Safe to share between threads and replicas. Writes need the `repositories` row."""

    def __init__(self, database: Database, cache_bytes: int = CACHE_BYTES) -> None:
        self._database = database
        self._indexes = CaseIndexes(database, cache_bytes)

    def history(
        self, repository_id: int, cited: Mapping[int, str] | None = None, tied: Iterable[int] = ()
    ) -> History:
        """`cited` names the other repositories that it may cite. To `tied` it only makes ties."""
        return _StoredHistory(self, self._indexes, repository_id, cited or {}, tied)

    def save(self, repository_id: int, entries: Sequence[Entry]) -> None:
        """Adds or replaces cases, all or none."""
        rows = {entry.case.number: row_of(entry) for entry in entries}
        if not rows:
            return
        insert = self._database.insert(cases)
        upsert = insert.on_conflict_do_update(
            index_elements=list(cases.primary_key),
            set_={
                each.name: insert.excluded[each.name] for each in cases.c if not each.primary_key
            },
        )
        with self._database.engine.begin() as connection:
            revision = self._next_revision(connection, repository_id)
            place = {"repository_id": repository_id, "revision": revision}
            connection.execute(upsert, [row | place for row in rows.values()])

    def resolve(
        self, repository_id: int, number: int, fixed_by: int | None, duplicate_of: int | None
    ) -> None:
        """Notes how a case was closed, unless it has been reopened."""
        change = update(cases).where(_is_case(repository_id, number), cases.c.state == "closed")
        with self._database.engine.begin() as connection:
            if revision := _advance(connection, repository_id):
                closing = {"fixed_by": fixed_by, "duplicate_of": duplicate_of}
                connection.execute(change.values(revision=revision, **closing))

    def remove(self, repository_id: int, number: int) -> None:
        with self._database.engine.begin() as connection:
            _advance(connection, repository_id, removals=1)
            connection.execute(delete(cases).where(_is_case(repository_id, number)))

    def forget(self, repository_id: int) -> None:
        """Frees the memory of a repository's index. The database keeps its cases."""
        self._indexes.forget(repository_id)

    def get(self, repository_id: int, numbers: Iterable[int]) -> dict[int, Case]:
        rows = self._numbered(select(*FACTS), repository_id, numbers)
        return {row.number: case_from(row) for row in rows}

    def entries(self, repository_id: int, numbers: Iterable[int]) -> dict[int, Entry]:
        rows = self._numbered(select(*ENTRY), repository_id, numbers)
        return {row.number: entry_from(row) for row in rows}

    def numbers(self, repository_id: int) -> set[int]:
        return {row.number for row in self._rows(select(cases.c.number), repository_id)}

    def hazards(self, repository_id: int) -> list[Case]:
        """Every case with a finding or a verdict, by number."""
        found = or_(cases.c.patterns != "", cases.c.possible != "", cases.c.verdict.is_not(None))
        return [case_from(row) for row in self._rows(select(*FACTS).where(found), repository_id)]

    def count_opened(self, repository_id: int, start: datetime, end: datetime) -> int:
        """The issues opened from `start` up to, but not at, `end`."""
        query = select(func.count()).where(
            cases.c.repository_id == repository_id,
            cases.c.kind == "issue",
            cases.c.created_at >= start,
            cases.c.created_at < end,
        )
        with self._database.engine.connect() as connection:
            return connection.execute(query).scalar_one()

    def _numbered(
        self, query: Select[Any], repository_id: int, numbers: Iterable[int]
    ) -> Iterator[Row[Any]]:
        wanted = list(numbers)
        for start in range(0, len(wanted), NUMBERS_PER_QUERY):
            some = cases.c.number.in_(wanted[start : start + NUMBERS_PER_QUERY])
            yield from self._rows(query.where(some), repository_id)

    def _rows(self, query: Select[Any], repository_id: int) -> Sequence[Row[Any]]:
        query = query.where(cases.c.repository_id == repository_id).order_by(cases.c.number)
        with self._database.engine.connect() as connection:
            return connection.execute(query).all()

    def _next_revision(self, connection: Connection, repository_id: int) -> int:
        # A purge locks the repository and then its revision; the other order would deadlock.
        owner = select(repositories.c.id).where(repositories.c.id == repository_id)
        connection.execute(owner.with_for_update(read=True, key_share=True))
        first = self._database.insert(case_revisions).values(
            repository_id=repository_id, epoch=uuid.uuid4().hex, revision=1, removals=0
        )
        upsert = first.on_conflict_do_update(
            index_elements=["repository_id"], set_={"revision": case_revisions.c.revision + 1}
        )
        revision: int = connection.execute(upsert.returning(case_revisions.c.revision)).scalar_one()
        return revision


class _StoredHistory(History):
    def __init__(
        self,
        store: CaseStore,
        cache: CaseIndexes,
        repository_id: int,
        cited: Mapping[int, str],
        tied: Iterable[int],
    ) -> None:
        super().__init__(repository_id, cited)
        self._store, self._cache, self._searched = store, cache, {repository_id, *cited, *tied}

    def _indexes(self) -> AbstractContextManager[Indexes]:
        return self._cache.current(self._searched)

    def keep(self, entries: Sequence[Entry]) -> None:
        self._store.save(self._id, entries)


def _advance(connection: Connection, repository_id: int, removals: int = 0) -> int | None:
    """The next revision, or None for a repository without cases."""
    head = case_revisions.c
    revision: int | None = connection.scalar(
        update(case_revisions)
        .where(head.repository_id == repository_id)
        .values(revision=head.revision + 1, removals=head.removals + removals)
        .returning(head.revision)
    )
    return revision


def _is_case(repository_id: int, number: int) -> ColumnElement[bool]:
    return (cases.c.repository_id == repository_id) & (cases.c.number == number)
