"""What ARK has heard in a thread, and which files a repository's configuration came from."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    for column in (
        sa.Column("heard_through", sa.BigInteger(), nullable=False, server_default="0"),
        sa.Column("answer", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("diagnosis_deleted", sa.Boolean(), nullable=False, server_default=sa.false()),
    ):
        op.add_column("threads", column)
    op.add_column("repositories", sa.Column("config_files", sa.JSON(none_as_null=True)))
