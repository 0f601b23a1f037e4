"""Makes jobs durable for many waiting deliveries with one commit."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from bot.store.jobs import Job, JobStore


class Intake:
    def __init__(self, jobs: JobStore, on_stored: Callable[[], None]) -> None:
        self._jobs = jobs
        self._on_stored = on_stored
        self._waiting: dict[asyncio.Future[None], Job] = {}
        self._writing: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="intake")

    async def store(self, job: Job) -> None:
        """Returns once the job is committed."""
        stored = asyncio.get_running_loop().create_future()
        self._waiting[stored] = job
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write())
        try:
            await stored
        finally:
            self._waiting.pop(stored, None)  # nothing piles up while the database is away

    async def _write(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            batch, self._waiting = self._waiting, {}
            failure = None
            try:
                await loop.run_in_executor(self._thread, self._jobs.add, *batch.values())
            except Exception as error:
                failure = error
            for stored in batch:
                if stored.done():
                    continue
                if failure:
                    stored.set_exception(failure)
                else:
                    stored.set_result(None)
            self._on_stored()
