"""ARK's tables. Every change needs a migration; a test compares the two."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    false,
    text,
)

metadata = MetaData()


class UtcTime(TypeDecorator[datetime]):
    """An aware time. SQLite keeps no zone, so both databases hold UTC without one."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC).replace(tzinfo=None) if value else None

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value else None


def repository_key() -> Column[int]:
    """Ties a row to its repository, so that purging the repository takes the row along."""
    owner = ForeignKey("repositories.id", ondelete="CASCADE")
    return Column("repository_id", BigInteger, owner, primary_key=True)


_RUNNING = text("state = 'queued'")

# Times that only schedule work are seconds since the epoch.
jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),  # the delivery's GUID, where a delivery asked for it
    Column("kind", Text, nullable=False),
    Column("lane", Text, nullable=False),
    Column("queue", Text, nullable=False),
    Column("installation_id", BigInteger, nullable=False),
    Column("repository_id", BigInteger),
    Column("arguments", JSON, nullable=False),
    Column("state", Text, nullable=False),
    Column("created_at", Float, nullable=False),
    Column("due_at", Float, nullable=False),
    Column("round", Integer, nullable=False),  # times it failed or postponed itself
    Column("tries", Integer, nullable=False),  # those that count towards setting it aside
    Column("ticket", Text, nullable=False, server_default="first"),
    Column("handed_over", Boolean, nullable=False, server_default=false()),
    Column("error", Text),
    Index("jobs_state", "state", "handed_over"),
    Index("jobs_lane", "lane", "state"),
    Index("jobs_running", "lane", unique=True, sqlite_where=_RUNNING, postgresql_where=_RUNNING),
)

installations = Table(
    "installations",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("paused_until", Float, nullable=False, server_default="0"),
    Column("next_write_at", Float, nullable=False, server_default="0"),
)

checkpoints = Table(
    "checkpoints",
    metadata,
    Column("name", Text, primary_key=True),
    Column("at", UtcTime, nullable=False),
)

repositories = Table(
    "repositories",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("installation_id", BigInteger, index=True),  # none if only indexed by hand
    Column("full_name", Text, nullable=False),
    Column("watched_since", UtcTime),
    Column("config", JSON(none_as_null=True)),  # the last good one
    Column("config_files", JSON(none_as_null=True)),  # that it came from
    Column("config_problems", JSON(none_as_null=True)),  # those of the current file
    Column("synced_at", UtcTime),  # the index holds every change before this
    Column("sync_started_at", UtcTime),
    Column("sync_cursor", Text),
    Column("digest_week", Text),  # the last week that was dealt with
    Column("had_first_digest", Boolean, nullable=False, server_default=false()),
    Column("indexed_with", JSON(none_as_null=True)),  # the method of the last complete pass
    Column("indexing_with", JSON(none_as_null=True)),  # that of the last pass that was begun
    Column("cited", JSON(none_as_null=True)),  # other repositories' ids, by the names in its posts
)

# One row, from the first time that GitHub confirmed the App.
owner = Table(
    "owner",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("app_id", BigInteger, nullable=False),
    Column("slug", Text, nullable=False),
    Column("former_slugs", JSON, nullable=False),
)

absences = Table(
    "absences",
    metadata,
    repository_key(),
    Column("day", Integer, primary_key=True, autoincrement=False),  # since the epoch
)

threads = Table(
    "threads",
    metadata,
    repository_key(),
    Column("number", BigInteger, primary_key=True),
    Column("text_hash", Text),  # of the title and body that were last examined
    Column("unasked_comment_at", UtcTime),
    Column("asking_comments", JSON, nullable=False, server_default="[]"),
    Column("labels", JSON, nullable=False, server_default="{}"),
    Column("heard_through", BigInteger, nullable=False, server_default="0"),
    Column("answer", JSON(none_as_null=True)),
    Column("diagnosis_deleted", Boolean, nullable=False, server_default=false()),
    Index("threads_unasked", "repository_id", "unasked_comment_at"),
)

verdicts = Table(
    "verdicts",
    metadata,
    repository_key(),
    Column("number", BigInteger, primary_key=True),
    Column("verdict", Text, nullable=False),
    Column("patterns", JSON, nullable=False),
    Column("comment_id", BigInteger, nullable=False),
    Column("given_at", UtcTime, nullable=False),
    Column("title", Text, nullable=False),
    Column("body", Text, nullable=False),
)

commands = Table(
    "commands",
    metadata,
    repository_key(),
    Column("comment_id", BigInteger, primary_key=True),
    Column("number", BigInteger, nullable=False),
    Column("user_id", BigInteger, nullable=False),
    Column("at", UtcTime, nullable=False),
)

# A POST is recorded before it is sent, because its outcome may never be learnt.
posts = Table(
    "posts",
    metadata,
    repository_key(),
    Column("number", BigInteger, primary_key=True),  # 0 for a post that opens an issue
    Column("marker", Text, primary_key=True),
    Column("sent_at", Float, nullable=False),
    Column("result", BigInteger),  # the comment's id or the number
)

# Repository and number say whose purge takes an answer along; the command line gives none.
reviews = Table(
    "reviews",
    metadata,
    Column("content_hash", Text, primary_key=True),
    Column("repository_id", BigInteger, ForeignKey("repositories.id", ondelete="CASCADE")),
    Column("number", BigInteger),
    Column("answer", Text, nullable=False),
    Column("at", UtcTime, nullable=False),
    Index("reviews_issue", "repository_id", "number"),
)

lookups = Table(
    "lookups",
    metadata,
    Column(
        "repository_id",
        BigInteger,
        ForeignKey("repositories.id", ondelete="CASCADE"),
        primary_key=True,
    ),
    Column("question", Text, primary_key=True),  # a hash
    Column("answer", Text, nullable=False),
)

reviewer_calls = Table(
    "reviewer_calls",
    metadata,
    Column("day", Text, primary_key=True),
    Column("calls", Integer, nullable=False),
)
