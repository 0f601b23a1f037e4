"""The tables of past cases. They hold titles and hashed terms, but no body text."""

from dataclasses import fields
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    Float,
    Index,
    Integer,
    LargeBinary,
    Row,
    Table,
    Text,
)

from bot.store.tables import UtcTime, metadata, repository_key
from classifiers.related.fingerprint import Fingerprint
from classifiers.related.index import Entry, Tie
from classifiers.values import Case

# Every write to a repository's cases first updates this row and so holds its lock. Revisions
# therefore commit in order, and a replica catches up by reading those above its own.
case_revisions = Table(
    "case_revisions",
    metadata,
    repository_key(),
    Column("epoch", Text, nullable=False),  # random; new when a purged repository comes back
    Column("revision", BigInteger, nullable=False),
    Column("removals", BigInteger, nullable=False),
)

cases = Table(
    "cases",
    metadata,
    repository_key(),
    Column("number", BigInteger, primary_key=True),
    Column("revision", BigInteger, nullable=False),
    Column("title", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("state_reason", Text),
    Column("created_at", UtcTime),
    Column("closed_at", UtcTime),
    Column("fixed_by", BigInteger),
    Column("duplicate_of", BigInteger),
    Column("patterns", Text, nullable=False),  # ids, with spaces between
    Column("possible", Text, nullable=False),
    Column("confidence", Float, nullable=False),
    Column("verdict", Text),
    Column("recurrence_of", BigInteger),
    Column("terms_version", Integer, nullable=False),
    Column("terms", LargeBinary, nullable=False),
    Column("errors", LargeBinary, nullable=False),
    Column("author", Text),  # a hash
    Column("ties", JSON(none_as_null=True)),  # [repository id, number, strength] for each
    Index("cases_revision", "repository_id", "revision"),
    Index("cases_created", "repository_id", "kind", "created_at"),
)

_FACT_NAMES = [field.name for field in fields(Case) if field.name in cases.c]
FACTS = [cases.c[name] for name in _FACT_NAMES]
ENTRY = [*FACTS, *cases.c["terms", "errors", "terms_version", "ties"]]


def row_of(entry: Entry) -> dict[str, Any]:
    case, fingerprint = entry.case, entry.fingerprint
    return {name: getattr(case, name) for name in _FACT_NAMES} | {
        # PostgreSQL refuses NUL, and both databases refuse half a surrogate pair.
        "title": case.title.replace("\0", "").encode(errors="replace").decode(),
        "patterns": " ".join(case.patterns),
        "possible": " ".join(case.possible),
        "terms": fingerprint.terms,
        "errors": fingerprint.errors,
        "terms_version": fingerprint.version,
        "ties": entry.ties or None,
    }


def case_from(row: Row[Any]) -> Case:
    """`row` starts with the `FACTS`."""
    facts = dict(zip(_FACT_NAMES, row, strict=False))
    for name in ("patterns", "possible"):
        facts[name] = tuple(facts[name].split())
    return Case(**facts)


def entry_from(row: Row[Any]) -> Entry:
    *fingerprint, ties = row[len(FACTS) :]
    return Entry(case_from(row), Fingerprint(*fingerprint), tuple(map(Tie._make, ties or ())))
