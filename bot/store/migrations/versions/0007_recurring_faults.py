"""Ties between cases, and what each index was made with, so that it can be made again."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

FIRST_METHOD = [
    "fingerprint 1",
    *("stale-handle", "duplicate-effect", "stale-lock", "orphaned-status", "latched-guard"),
    *("poison-message", "unbounded-retry", "overlapping-poll"),
]


def upgrade() -> None:
    op.add_column("cases", sa.Column("author", sa.Text()))
    op.add_column("cases", sa.Column("ties", sa.JSON()))
    for name in ("indexed_with", "indexing_with", "cited"):
        op.add_column("repositories", sa.Column(name, sa.JSON()))
    op.add_column(
        "repositories",
        sa.Column("had_first_digest", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    repositories = sa.table(
        "repositories",
        sa.column("installation_id"),
        sa.column("indexed_with", sa.JSON()),
        sa.column("had_first_digest", sa.Boolean()),
    )
    installed = repositories.c.installation_id.is_not(None)
    op.execute(repositories.update().values(indexed_with=FIRST_METHOD, had_first_digest=installed))
