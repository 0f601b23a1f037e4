"""Opening SQLite or PostgreSQL, with its schema brought up to date."""

import sqlite3
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import (
    URL,
    Connection,
    Executable,
    Row,
    Table,
    create_engine,
    func,
    make_url,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from bot.errors import UserError

MIGRATIONS = Path(__file__).parent / "migrations"
MIGRATION_LOCK = 0x41524B  # "ARK"
# Several, since each spends most of its time waiting for jobs to hand back the interpreter.
DURABLE_WRITERS = 4

DatabaseFailure = SQLAlchemyError  # what the store raises when it cannot read or write


class Database:
    def __init__(self, url: URL) -> None:
        self.engine = create_engine(url, pool_size=8, hide_parameters=True, **engine_options(url))
        # Acknowledgements have connections of their own, so that they never wait for a job's.
        self.durable_engine = create_engine(
            url,
            pool_size=DURABLE_WRITERS,
            isolation_level="AUTOCOMMIT",
            hide_parameters=True,
            **engine_options(url, flush=True),
        )

    @property
    def url(self) -> str:
        return self.engine.url.render_as_string(hide_password=False)

    @property
    def sqlite_file(self) -> Path | None:
        if self.engine.name == "sqlite":
            return Path(self.engine.url.database or "")
        return None

    def insert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that offers `on_conflict_do_update` and `on_conflict_do_nothing`."""
        return sqlite.insert(table) if self.sqlite_file else postgresql.insert(table)

    def upsert(self, table: Table, key: Mapping[str, object], values: Mapping[str, object]) -> None:
        statement = self.insert(table).values({**key, **values})
        self.write(statement.on_conflict_do_update(index_elements=key, set_=values))

    def write(self, statement: Executable) -> None:
        with self.engine.begin() as connection:
            connection.execute(statement)

    def rows(self, query: Executable) -> Sequence[Row[Any]]:
        with self.engine.connect() as connection:
            return connection.execute(query).all()

    def erase_deleted(self) -> None:
        """SQLite's write-ahead log keeps old pages until something overwrites them."""
        if self.sqlite_file:
            with self.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def is_intact(self) -> bool:
        """Reads all of an SQLite file."""
        with suppress(DBAPIError), self.engine.connect() as connection:
            return bool(connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() == "ok")
        return False

    def close(self) -> None:
        self.engine.dispose()
        self.durable_engine.dispose()


def open_database(address: str, *, create: bool = True) -> Database:
    url = _parse(address) if create else _existing(address)
    database = Database(url)
    try:
        with database.engine.begin() as connection:
            _migrate(connection)
    except DBAPIError as error:
        database.close()
        raise UserError(f"Cannot open the database {url}: {error.orig}") from None
    except CommandError as error:
        database.close()
        raise UserError(f"The database {url} was written by a newer ARK: {error}") from None
    return database


@contextmanager
def reading(address: str) -> Iterator[Database]:
    """Writes nothing to SQLite, so it works while that is locked: only a copy is migrated."""
    url = _existing(address)
    with tempfile.TemporaryDirectory() as folder:
        if url.drivername == "sqlite":
            try:
                with closing(Database(url)) as original, original.engine.connect() as connection:
                    if not _is_current(connection):
                        connection.exec_driver_sql("VACUUM INTO ?", (f"{folder}/ark.db",))
                        address = f"sqlite:///{folder}/ark.db"
            except DBAPIError as error:
                raise UserError(f"Cannot open the database {url}: {error.orig}") from None
        with closing(open_database(address)) as database:
            yield database


def sqlite_file_of(address: str) -> Path | None:
    url = _parse(address)
    return Path(url.database or "") if url.drivername == "sqlite" else None


def _existing(address: str) -> URL:
    url = _parse(address)
    if url.drivername == "sqlite" and not Path(url.database or "").exists():
        raise UserError(
            f"There is no database at {url.database}. "
            "Run this in the folder of `ark serve`, or set ARK_DATABASE_URL."
        )
    return url


def _parse(address: str) -> URL:
    advice = "ARK_DATABASE_URL must look like sqlite:///ark.db or postgresql://user@host/ark."
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise UserError(advice) from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return URL.create("sqlite", database=str(Path(url.database).resolve()))
    raise UserError(advice)


def engine_options(url: URL, *, flush: bool = False) -> dict[str, Any]:
    """For `create_engine`. Without `flush`, a power cut may undo SQLite's last few commits.

    That only repeats a job. An acknowledged delivery must not be lost, so its commit flushes, and
    takes all earlier ones to the disk with it.
    """
    if url.drivername != "sqlite":
        return {"connect_args": {"connect_timeout": 5}, "pool_pre_ping": True}

    def configure(connection: sqlite3.Connection, _record: object) -> None:
        for pragma in (
            "journal_mode=WAL",
            f"synchronous={'FULL' if flush else 'NORMAL'}",
            "foreign_keys=ON",
            "secure_delete=ON",  # purged text must not linger in the file's free pages
        ):
            connection.execute(f"PRAGMA {pragma}")

    return {"connect_args": {"timeout": 30}, "pool_events": [(configure, "connect")]}


def _migrate(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    if _is_current(connection):
        return  # with no lock taken, so that a database which takes no writes can be read
    # One locked transaction: replicas start together, and a kill must not leave half a schema.
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    else:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    command.upgrade(config, "head")


def _is_current(connection: Connection) -> bool:
    revision = MigrationContext.configure(connection).get_current_revision()
    return revision == ScriptDirectory(str(MIGRATIONS)).get_current_head()
