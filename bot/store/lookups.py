"""What was looked up in a repository's code and releases: paths and tags, by a hash."""

import contextlib
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from bot.store.database import Database
from bot.store.tables import lookups


@dataclass(frozen=True)
class LookupStore:
    database: Database
    repository_id: int

    def get(self, question: str) -> str | None:
        query = select(lookups.c.answer).filter_by(
            repository_id=self.repository_id, question=question
        )
        with self.database.engine.connect() as connection:
            answer: str | None = connection.scalar(query)
        return answer

    def keep(self, question: str, answer: str) -> None:
        key = {"repository_id": self.repository_id, "question": question}
        with contextlib.suppress(IntegrityError):  # the repository was purged meanwhile
            self.database.upsert(lookups, key, {"answer": answer})
