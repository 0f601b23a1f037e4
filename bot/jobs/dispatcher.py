"""Hands due jobs to the engine, fairly among installations, and sees that none is stranded.

Only a few jobs are in DBOS at a time. The rest wait in ARK's own table, where adding one is a
single insert, twins merge, and a paused installation holds no worker.
"""

import time
from collections import deque
from dataclasses import replace

import structlog

from bot.config.timing import Timing
from bot.jobs import kinds
from bot.jobs.engine import Engine
from bot.jobs.loops import Loop
from bot.store.database import Database
from bot.store.jobs import JobStore
from bot.store.locks import try_lock

LOOK_SECONDS = 0.2
GATHER_SECONDS = 0.02  # after a wake-up, so that one pass serves all that arrive together

# Jobs and webhooks share one interpreter. GitHub gives up on a webhook, while a job can wait, so
# during a flood of deliveries each queue starts only one job in each FLOOD_PACE.
FLOOD_DELIVERIES = 20
FLOOD_SECONDS = 0.1
FLOOD_PACE = 0.5

log = structlog.get_logger()


class Dispatcher:
    def __init__(self, database: Database, jobs: JobStore, engine: Engine, timing: Timing) -> None:
        self._database = database
        self._jobs = jobs
        self._engine = engine
        self._periods: dict[kinds.AppWork, float] = {
            "deliveries": timing.sweep,
            "digests": timing.sweep,
            "prune": timing.sweep,
            "installations": timing.full_sync,
            "second-chances": timing.full_sync,
        }
        self._arrivals: deque[float] = deque([0.0], maxlen=FLOOD_DELIVERIES)
        self._replicas = 1
        self._ticks: dict[kinds.AppWork, int] = {}
        self._handing_over = Loop("dispatch", self._hand_over, LOOK_SECONDS)
        self._minding = Loop("recovery", self._mind, timing.recovery_check)

    @property
    def alive(self) -> bool:
        return self._handing_over.alive and self._minding.alive

    def start(self) -> None:
        self._schedule_recurring_work()
        self._minding.start()
        self._handing_over.start()

    def wake(self) -> None:
        if not self._flooded():
            self._handing_over.wake()

    def note_deliveries(self, count: int) -> None:
        self._arrivals.extend([time.monotonic()] * count)
        self.wake()

    def stop(self) -> None:
        self._handing_over.stop()
        self._minding.stop()

    def _flooded(self) -> bool:
        return time.monotonic() - self._arrivals[0] < FLOOD_SECONDS

    def _hand_over(self) -> None:
        time.sleep(GATHER_SECONDS)
        if self._flooded():
            time.sleep(FLOOD_PACE - LOOK_SECONDS)
        due = self._jobs.queues_with_due_work()
        for queue in kinds.QUEUES:
            if queue.name not in due:
                continue
            claimed = self._jobs.claim_due(
                queue.name,
                total=1 if self._flooded() else queue.workers * self._replicas,
                each=queue.each_installation,
                obey_pauses=queue.obeys_pauses,
            )
            for job in claimed:
                self._engine.enqueue(job)
            if claimed:
                self._engine.wake(queue.name)

    def _mind(self) -> None:
        self._schedule_recurring_work()
        self._adopt_from_dead_replicas()
        unsent, ended = self._engine.survey(self._jobs.in_state("queued"))
        for job in unsent:
            self._engine.enqueue(job)
        for job in ended:
            self._jobs.release(job)

    def _schedule_recurring_work(self) -> None:
        """Once at start-up, to catch up. Then once a period, under an id that replicas share."""
        for kind, period in self._periods.items():
            tick = int(time.time() // period)
            if self._ticks.get(kind) == tick:
                continue
            job = kinds.app_work(kind)
            self._jobs.add(replace(job, id=f"{kind}:{tick}") if kind in self._ticks else job)
            self._ticks[kind] = tick
            self.wake()

    def _adopt_from_dead_replicas(self) -> None:
        peers = self._engine.working_peers()
        self._replicas = len(peers) + 1
        for peer in peers:
            with try_lock(self._database, peer) as dead:
                if dead:
                    log.warning("taking over a dead replica's jobs", replica=peer)
                    self._engine.take_over(peer)
