"""The database as the Actions cache holds it: missing, old or damaged, and readable by forks."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bot.action.workflow import Workflow
from bot.config.timing import Timing
from bot.errors import UserError
from bot.store.database import Database, open_database, sqlite_file_of
from bot.store.store import Store

KEEP_REVIEWS = timedelta(days=90)


@contextmanager
def cached_store(workflow: Workflow, warnings: list[str]) -> Iterator[Store]:
    """A dry run works on a copy."""
    file = sqlite_file_of(workflow.settings.database_url.get_secret_value())
    if file is None:
        raise UserError("For `ark action`, ARK_DATABASE_URL must look like sqlite:///ark.db.")
    with ExitStack() as stack:
        if workflow.dry_run:
            copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), file.name)
            file = shutil.copyfile(file, copy) if file.is_file() else copy
        store = Store(stack.enter_context(closing(_open(file, warnings))))
        if store.owner.get():
            raise UserError("This database is the App's. Set another in ARK_DATABASE_URL.")
        yield store


def prepare_for_saving(store: Store, timing: Timing) -> None:
    """Leaves one file, with no report's text in it."""
    now = datetime.now(UTC)
    store.verdicts.forget_texts()
    store.jobs.prune(time.time() - timing.keep_deliveries)
    store.threads.prune_commands(now - timedelta(seconds=timing.keep_deliveries))
    store.reviews.prune(now - KEEP_REVIEWS)
    store.database.erase_deleted()


def _open(file: Path, warnings: list[str]) -> Database:
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        database = open_database(f"sqlite:///{file}")
        if database.is_intact():
            return database
        database.close()
    except UserError:
        if not file.is_file():
            raise
    warnings.append("The cached index was damaged or from a newer ARK, so it starts anew.")
    for part in file.parent.glob(f"{file.name}*"):
        if part.name in (file.name, f"{file.name}-wal", f"{file.name}-shm"):
            part.replace(part.with_name(part.name.replace(file.name, f"{file.name}.unusable", 1)))
    return open_database(f"sqlite:///{file}")
