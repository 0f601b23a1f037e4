"""DBOS is given every job, under a ticket. Unfinished ones are handed over anew."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.execute("UPDATE jobs SET state = 'waiting' WHERE state = 'queued'")
    op.drop_index("jobs_due", "jobs")
    op.drop_column("jobs", "runner")
    op.add_column("jobs", sa.Column("ticket", sa.Text(), nullable=False, server_default="first"))
    op.add_column(
        "jobs", sa.Column("handed_over", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_index("jobs_state", "jobs", ["state", "handed_over"])
    running = sa.text("state = 'queued'")
    op.create_index(
        "jobs_running",
        "jobs",
        ["lane"],
        unique=True,
        sqlite_where=running,
        postgresql_where=running,
    )
