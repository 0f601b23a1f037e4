"""The App's process, from opening the database to a clean stop."""

import asyncio
import os
import sys
import threading
from contextlib import closing

import structlog
from aiohttp import web

from bot.config.credentials import Credentials
from bot.config.settings import Settings
from bot.config.timing import Timing
from bot.downloads.memory import return_freed_logs
from bot.service.logging_setup import configure_logs
from bot.service.worker import Worker, replica_identity, working
from bot.setup.responses import AFTER_SET_UP
from bot.store.database import open_database
from bot.store.store import Store
from bot.web.listening import listening, stop_signal
from bot.web.status import Status
from bot.web.webhook import MAX_PAYLOAD_BYTES, Webhook

# A job that waits for the interpreter may hold SQLite's write lock, and so hold up a webhook.
THREAD_TURN_SECONDS = 0.001

log = structlog.get_logger()


def run_server(settings: Settings, credentials: Credentials, timing: Timing) -> None:
    return_freed_logs()
    sys.setswitchinterval(THREAD_TURN_SECONDS)
    secrets = (settings.webhook_secret, settings.reviewer_api_key, settings.github_token)
    configure_logs([secret.get_secret_value() for secret in secrets if secret])
    with (
        closing(open_database(settings.database_url.get_secret_value())) as database,
        replica_identity(database, timing) as replica,
    ):
        store = Store(database)
        with working(settings, credentials, store, replica, timing) as worker:
            app = _application(credentials, store, worker, timing)
            asyncio.run(_serve(app, settings, worker))
    log.info("stopped")
    _leave_stragglers()


def _application(
    credentials: Credentials, store: Store, worker: Worker, timing: Timing
) -> web.Application:
    webhook = Webhook(credentials.webhook_secret, store.jobs, worker.engine.wake, timing)
    app = web.Application(client_max_size=MAX_PAYLOAD_BYTES)
    app.router.add_post("/webhook", webhook.receive)
    app.add_routes(Status(store, worker.trouble).routes())
    app.add_routes(AFTER_SET_UP)
    return app


async def _serve(app: web.Application, settings: Settings, worker: Worker) -> None:
    stop = stop_signal()
    async with listening(app, settings.host, settings.port) as port:
        # Only now, or a delivery could be missed after the first sweep for missed ones.
        await asyncio.to_thread(worker.start)
        log.info("listening", host=settings.host, port=port)
        await stop.wait()
        log.info("draining")


def _leave_stragglers() -> None:
    """Python would wait for a job that outlasted the drain. It is recovered like after a crash."""
    if any(not one.daemon and one is not threading.main_thread() for one in threading.enumerate()):
        os._exit(0)
