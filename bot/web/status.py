"""Liveness, readiness and metrics."""

import asyncio
import time
from contextlib import suppress

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot import metrics
from bot.jobs.engine import Engine
from bot.jobs.kinds import QUEUES
from bot.store.database import OUTAGES
from bot.store.store import Store

PATIENCE_SECONDS = 3


class Status:
    def __init__(self, store: Store, engine: Engine) -> None:
        self._store = store
        self._engine = engine

    async def alive(self, _request: web.Request) -> web.Response:
        return web.Response(text="ok")

    async def ready(self, _request: web.Request) -> web.Response:
        if not all(loop.alive for loop in self._engine.loops):
            return web.Response(status=503, text="Jobs are not running.")
        with suppress(TimeoutError):
            answers = asyncio.to_thread(self._store.database.answers)
            if await asyncio.wait_for(answers, PATIENCE_SECONDS):
                return web.Response(text="ready")
        return web.Response(status=503, text="The database does not answer.")

    async def metrics(self, _request: web.Request) -> web.Response:
        # The other figures matter most just when the database is away.
        with suppress(TimeoutError, *OUTAGES):
            await asyncio.wait_for(asyncio.to_thread(self._measure_queues), PATIENCE_SECONDS)
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    def _measure_queues(self) -> None:
        backlog = {(one.queue, one.state): one for one in self._store.jobs.backlog()}
        for queue in QUEUES:
            for state in ("waiting", "queued", "set-aside"):
                found = backlog.get((queue, state))
                metrics.QUEUE_DEPTH.labels(queue, state).set(found.jobs if found else 0)
                age = time.time() - found.oldest if found else 0
                metrics.QUEUE_AGE.labels(queue, state).set(age)
