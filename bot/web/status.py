"""Whether ARK works: for a person at `/`, and for machines at `/healthz`, `/readyz`, `/metrics`."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from enum import Enum

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot import metrics
from bot.jobs import kinds
from bot.store.database import DatabaseFailure
from bot.store.store import Store
from bot.web.pages import page

PATIENCE_SECONDS = 3


class Trouble(Enum):
    DATABASE = "The database takes no writes."
    REFUSED = "GitHub refuses the App's id or key."
    UNCONFIRMED = "The database is not known to be this App's."
    STALLED = "Jobs are not running."


class Status:
    def __init__(self, store: Store, trouble_with_jobs: Callable[[], Trouble | None]) -> None:
        self._store = store
        self._trouble_with_jobs = trouble_with_jobs
        self._probe: asyncio.Task[str] | None = None

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/", self._page),
            web.get("/healthz", self._alive),
            web.get("/readyz", self._ready),
            web.get("/metrics", self._metrics),
        ]

    async def _page(self, _request: web.Request) -> web.Response:
        trouble, stage = await self._examine()
        return page("status", status=503 if trouble else 200, trouble=trouble, stage=stage)

    async def _alive(self, _request: web.Request) -> web.Response:
        return web.Response(text="ok")

    async def _ready(self, _request: web.Request) -> web.Response:
        trouble, _ = await self._examine()
        return (
            web.Response(status=503, text=trouble.value) if trouble else web.Response(text="ready")
        )

    async def _examine(self) -> tuple[Trouble | None, str]:
        # Anybody may ask, so all who ask at once share one write.
        if self._probe is None or self._probe.done():
            self._probe = asyncio.create_task(asyncio.to_thread(self._try_database))
        await asyncio.wait([probe := self._probe], timeout=PATIENCE_SECONDS)
        stage = probe.result() if probe.done() else ""
        return self._trouble_with_jobs() if stage else Trouble.DATABASE, stage

    def _try_database(self) -> str:
        """How far along this ARK is, or nothing if a delivery could not be stored now."""
        try:
            self._store.jobs.rewrite_durably(kinds.probe())
            if any(one.state == "set-aside" for one in self._store.jobs.backlog()):
                return "set-aside"
            installed = any(known.installation_id for known in self._store.repositories.all())
        except DatabaseFailure:
            return ""
        return "installed" if installed else "registered"

    async def _metrics(self, _request: web.Request) -> web.Response:
        # The other figures matter most just when the database is away.
        with suppress(TimeoutError, DatabaseFailure):
            await asyncio.wait_for(asyncio.to_thread(self._measure_queues), PATIENCE_SECONDS)
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    def _measure_queues(self) -> None:
        backlog = {(one.queue, one.state): one for one in self._store.jobs.backlog()}
        for queue in kinds.QUEUES:
            for state in ("waiting", "queued", "set-aside"):
                found = backlog.get((queue, state))
                metrics.QUEUE_DEPTH.labels(queue, state).set(found.jobs if found else 0)
                age = time.time() - found.oldest if found else 0
                metrics.QUEUE_AGE.labels(queue, state).set(age)
