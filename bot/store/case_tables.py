"""The tables of past cases. They hold titles and hashed terms, but no body text."""

from sqlalchemy import (
    BigInteger,
    Column,
    Float,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from bot.store.tables import UtcTime, metadata, repository_key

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
    Index("cases_revision", "repository_id", "revision"),
    Index("cases_created", "repository_id", "kind", "created_at"),
)
