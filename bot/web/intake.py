"""Makes jobs durable for many waiting deliveries with one commit."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import structlog

from bot.store.jobs import Job, JobStore

MAX_GATHERED = 100
TURNS_TO_READ_A_REQUEST = 4

log = structlog.get_logger()


class Intake:
    def __init__(self, jobs: JobStore, on_stored: Callable[[int], None]) -> None:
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

    async def _gather(self) -> None:
        """Lets the requests that have arrived join, and so keeps the loop idle during the write.

        Otherwise loop and writer pass the interpreter back and forth at every system call.
        """
        gathered = 0
        while gathered < len(self._waiting) < MAX_GATHERED:
            gathered = len(self._waiting)
            for _ in range(TURNS_TO_READ_A_REQUEST):
                await asyncio.sleep(0)

    async def _write(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            await self._gather()
            batch, self._waiting = self._waiting, {}
            failure = None
            try:
                await loop.run_in_executor(self._thread, self._jobs.add_durably, *batch.values())
            except Exception as error:
                failure = error
            for stored in batch:
                if stored.done():
                    continue
                if failure:
                    stored.set_exception(failure)
                else:
                    stored.set_result(None)
            if failure is None:
                log.info("deliveries stored", deliveries=[job.id for job in batch.values()])
                self._on_stored(len(batch))
