"""Each repository's past issues and merged pull requests."""

import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, func, or_, select, update

from bot.store.case_indexes import CaseIndexes
from bot.store.case_tables import case_revisions, cases
from bot.store.database import Database
from bot.store.tables import repositories
from classifiers.related import History
from classifiers.related.fingerprint import VERSION, read_report
from classifiers.related.links import Search
from classifiers.related.precedents import Lookup, find_precedents
from classifiers.values import Case, Diagnosis, Precedent, Related, Report

CACHE_BYTES = 48 * 2**20
NUMBERS_PER_QUERY = 5_000

_FACTS = [cases.c[field.name] for field in fields(Case) if field.name in cases.c]


class CaseStore:
    """Safe to share between threads and replicas. Writes need the `repositories` row."""

    def __init__(self, database: Database, cache_bytes: int = CACHE_BYTES) -> None:
        self._database = database
        self._indexes = CaseIndexes(database, cache_bytes)

    def history(self, repository_id: int) -> History:
        return _StoredHistory(self._indexes, repository_id, partial(self.get, repository_id))

    def save(self, repository_id: int, entries: Sequence[tuple[Case, Report]]) -> None:
        """Adds or replaces cases, all or none."""
        rows = {case.number: _facts(case) | _terms(report) for case, report in entries}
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

    def update(self, repository_id: int, case: Case) -> None:
        """Replaces the facts of a saved case and keeps its indexed text. Ignores any other."""
        with self._database.engine.begin() as connection:
            if revision := _advance(connection, repository_id):
                change = update(cases).where(_is_case(repository_id, case.number))
                connection.execute(change.values(revision=revision, **_facts(case)))

    def remove(self, repository_id: int, number: int) -> None:
        with self._database.engine.begin() as connection:
            _advance(connection, repository_id, removals=1)
            connection.execute(delete(cases).where(_is_case(repository_id, number)))

    def forget(self, repository_id: int) -> None:
        """Frees the memory of a repository's index. The database keeps its cases."""
        self._indexes.forget(repository_id)

    def get(self, repository_id: int, numbers: Iterable[int]) -> dict[int, Case]:
        wanted = list(numbers)
        return {
            case.number: case
            for start in range(0, len(wanted), NUMBERS_PER_QUERY)
            for case in self._select(
                repository_id, cases.c.number.in_(wanted[start : start + NUMBERS_PER_QUERY])
            )
        }

    def numbers(self, repository_id: int) -> set[int]:
        query = select(cases.c.number).where(cases.c.repository_id == repository_id)
        with self._database.engine.connect() as connection:
            return set(connection.scalars(query))

    def hazards(self, repository_id: int) -> list[Case]:
        """Every case with a finding or a verdict, by number."""
        found = or_(cases.c.patterns != "", cases.c.possible != "", cases.c.verdict.is_not(None))
        return self._select(repository_id, found)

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

    def _select(self, repository_id: int, condition: ColumnElement[bool]) -> list[Case]:
        query = select(*_FACTS).where(cases.c.repository_id == repository_id, condition)
        with self._database.engine.connect() as connection:
            rows = connection.execute(query.order_by(cases.c.number)).mappings()
            return [_case(dict(row)) for row in rows]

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


@dataclass(frozen=True, slots=True)
class _StoredHistory:
    indexes: CaseIndexes
    repository_id: int
    lookup: Lookup

    def related(
        self, report: Report, diagnosis: Diagnosis, *, number: int | None, limit: int
    ) -> tuple[Related, ...]:
        reading = read_report(report)
        with self.indexes.current(self.repository_id) as index:
            return Search(index, self.lookup, report, reading, number).related(diagnosis, limit)

    def precedents(self, report: Report, *, number: int | None) -> tuple[Precedent, ...]:
        with self.indexes.current(self.repository_id) as index:
            if not index.judged:
                return ()
            return find_precedents(index, self.lookup, report, read_report(report), number)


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


def _facts(case: Case) -> dict[str, Any]:
    return {column.name: getattr(case, column.name) for column in _FACTS} | {
        # PostgreSQL refuses NUL, and both databases refuse half a surrogate pair.
        "title": case.title.replace("\0", "").encode(errors="replace").decode(),
        "patterns": " ".join(case.patterns),
        "possible": " ".join(case.possible),
    }


def _case(facts: dict[str, Any]) -> Case:
    for name in ("patterns", "possible"):
        facts[name] = tuple(facts[name].split())
    return Case(**facts)


def _terms(report: Report) -> dict[str, Any]:
    fingerprint = read_report(report).fingerprint
    return {"terms_version": VERSION, "terms": fingerprint.terms, "errors": fingerprint.errors}
