"""Maintainers' verdicts, with the redacted text that they were given on."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Row, func, select, update

from bot.store.database import Database
from bot.store.tables import repositories, verdicts
from classifiers.corrections import Ruling
from classifiers.values import Report


@dataclass(frozen=True)
class JudgedReport:
    full_name: str
    number: int
    title: str
    body: str
    ruling: Ruling


class VerdictStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, repository_id: int, number: int) -> Ruling | None:
        query = select(verdicts).filter_by(repository_id=repository_id, number=number)
        return next(map(_ruling, self._database.rows(query)), None)

    def record(
        self,
        repository_id: int,
        number: int,
        ruling: Ruling,
        report: Report,
        given_at: datetime | None = None,
    ) -> None:
        """The verdict of the latest comment stands, in whatever order they were delivered."""
        values = {
            "verdict": ruling.verdict,
            "patterns": ruling.patterns,
            "comment_id": ruling.comment_id,
            "given_at": given_at or datetime.now(UTC),
            "title": report.title,
            "body": "\n\n".join((report.body, *report.comments)),
        }
        statement = (
            self._database.insert(verdicts)
            .values(repository_id=repository_id, number=number, **values)
            .on_conflict_do_update(
                index_elements=["repository_id", "number"],
                set_=values,
                where=verdicts.c.comment_id < ruling.comment_id,
            )
        )
        self._database.write(statement)

    def forget_texts(self) -> None:
        """Only `ark export` reads them."""
        self._database.write(update(verdicts).values(title="", body=""))

    def count(self, repository_id: int, start: datetime, end: datetime) -> dict[str, int]:
        given = verdicts.c.given_at
        query = (
            select(verdicts.c.verdict, func.count().label("given"))
            .where(verdicts.c.repository_id == repository_id, given >= start, given < end)
            .group_by(verdicts.c.verdict)
        )
        return {row.verdict: row.given for row in self._database.rows(query)}

    def judged_reports(self, repository_id: int | None = None) -> Iterator[JudgedReport]:
        query = (
            select(repositories.c.full_name, verdicts)
            .join_from(verdicts, repositories)
            .order_by(repositories.c.full_name, verdicts.c.number)
        )
        if repository_id is not None:
            query = query.where(verdicts.c.repository_id == repository_id)
        with self._database.engine.connect() as connection:
            for row in connection.execute(query):
                yield JudgedReport(row.full_name, row.number, row.title, row.body, _ruling(row))


def _ruling(row: Row[Any]) -> Ruling:
    return Ruling(row.verdict, tuple(row.patterns), row.comment_id)
