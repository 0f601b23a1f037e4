"""The working half of `ark serve`: every kind of job wired to what does it."""

import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from bot.analysis.examination import Examiner
from bot.config.credentials import Credentials
from bot.config.settings import Settings
from bot.config.timing import Timing
from bot.errors import UserError
from bot.github.app import App
from bot.github.connection import Connection
from bot.handlers import catching_up
from bot.handlers.routes import WEBHOOKS
from bot.handlers.routing import Router
from bot.jobs.access import Access
from bot.jobs.engine import Engine
from bot.jobs.loops import Loop
from bot.jobs.runner import Runner
from bot.metrics import RATE_LIMIT_HEADROOM
from bot.service.ownership import Ownership
from bot.service.warming import warm_up
from bot.store.database import Database
from bot.store.locks import Presence, try_lock
from bot.store.store import Store
from bot.web.status import Trouble

KEEP_REVIEWS = timedelta(days=90)


@contextmanager
def replica_identity(database: Database, timing: Timing) -> Iterator[str]:
    """This process's name towards DBOS, backed by a lock that dies with it."""
    if file := database.sqlite_file:
        with try_lock(database, "serve") as alone:
            if not alone:
                raise UserError(
                    f"Another `ark serve` is using {file}. Stop it, or give all replicas one "
                    "PostgreSQL database in ARK_DATABASE_URL."
                )
            # Always the same, so that a restart recovers the last process's jobs.
            yield "ark"
        return
    replica = f"ark-{uuid.uuid4()}"
    presence = Presence(database, replica, timing.silent_replica)
    presence.renew()
    heartbeat = Loop("presence", presence.renew, timing.recovery_check)
    heartbeat.start()
    try:
        yield replica
    finally:
        heartbeat.stop()
        presence.end()


@dataclass(frozen=True)
class Worker:
    engine: Engine
    runner: Runner
    ownership: Ownership

    def start(self) -> None:
        self.engine.start(self.runner.run)

    def trouble(self) -> Trouble | None:
        if self.ownership.refused_by_github:
            return Trouble.REFUSED
        if not self.ownership.owns_database:
            return Trouble.UNCONFIRMED
        return None if all(loop.works for loop in self.engine.loops) else Trouble.STALLED


@contextmanager
def working(
    settings: Settings, credentials: Credentials, store: Store, replica: str, timing: Timing
) -> Iterator[Worker]:
    """A worker that is the caller's to start. Its running jobs may finish on the way out."""
    examiner = Examiner.from_settings(settings, store.database)
    warm_up(examiner)
    with ExitStack() as stack:
        connection = Connection(settings.github_api_url, timing.github_answer)
        stack.callback(connection.close)
        app = App(connection, credentials.app_id, credentials.private_key)
        ownership = Ownership(store, app, credentials.app_id)
        ownership.check()
        checking = Loop("app-check", ownership.check, timing.app_check)
        checking.start()
        stack.callback(checking.stop)
        access = Access(app, store, timing)
        RATE_LIMIT_HEADROOM.set_function(access.least_headroom)
        engine = Engine(store, replica, timing, may_work=lambda: ownership.owns_database)
        services = (settings, timing, store, examiner, app, access)
        router = Router(WEBHOOKS, catching_up.router)
        handlers = router.job_handlers({type(service): service for service in services})
        handlers["prune"] = lambda job: _prune(store, engine, timing)

        stack.callback(engine.stop)
        yield Worker(engine, Runner(handlers, store, timing, ownership.github_works), ownership)


def _prune(store: Store, engine: Engine, timing: Timing) -> None:
    now = datetime.now(UTC)
    store.jobs.prune(time.time() - timing.keep_deliveries)
    store.threads.prune_commands(now - timedelta(seconds=timing.keep_deliveries))
    store.reviews.prune(now - KEEP_REVIEWS)
    engine.prune(now - timedelta(seconds=timing.keep_workflows))
