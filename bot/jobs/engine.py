"""DBOS runs the jobs: in order, within each queue's limits, after their delay, and on schedule.

Jobs reach it from ARK's own table. That lets a process without DBOS add one, and keeps what DBOS
has no notion of: merging, lanes, pauses, and the jobs that were set aside.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

import structlog
from dbos import (
    DBOS,
    DBOSPortableJSONSerializer,
    SetEnqueueOptions,
    SetWorkflowID,
    WorkflowStatus,
)

from bot.config.timing import Timing
from bot.jobs import kinds
from bot.jobs.loops import Loop
from bot.store.database import engine_options
from bot.store.locks import try_lock
from bot.store.store import Store

# Never change the version or a workflow's name: DBOS would strand what is queued under the old one.
APPLICATION_VERSION = "ark-1"

FAILED = ["ERROR", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
POLL_SECONDS = 0.25
HAND_OVER_BATCH = 25
PRUNE_BATCH = 500
ENDING_SECONDS = 0.01  # DBOS frees a job's place just after the job has ended

log = structlog.get_logger()


class Engine:
    def __init__(
        self, store: Store, replica: str, timing: Timing, may_work: Callable[[], bool]
    ) -> None:
        self._may_work = may_work
        self._store = store
        self._replica = replica
        self._timing = timing
        self._schedules: dict[str, tuple[str, list[kinds.AppWork]]] = {
            "sweep": (timing.sweep, ["deliveries", "digests", "prune"]),
            "full-sync": (timing.full_sync, ["installations", "second-chances"]),
        }
        self._running: set[str | None] = set()
        self._unattended: set[str] = set()
        self._freed: set[str] = set()
        self._handing_over = Loop("hand-over", self._hand_over, POLL_SECONDS)
        self.loops = (self._handing_over, Loop("recovery", self._recover, timing.recovery_check))

    def start(self, run: Callable[[str, str], None]) -> None:
        database = self._store.database
        DBOS(
            config={
                "name": "ark",
                "system_database_url": database.url,
                "application_version": APPLICATION_VERSION,
                "executor_id": self._replica,
                "enable_otlp": False,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "WARNING",
                "sys_db_pool_size": 8,
                "db_engine_kwargs": engine_options(database.engine.url),
            }
        )
        self._declare_workflows(run)
        DBOS.launch()
        for queue in kinds.QUEUES.values():
            DBOS.register_queue(
                queue.name,
                worker_concurrency=queue.workers,
                partition_concurrency=queue.at_once,
                polling_interval_sec=POLL_SECONDS,
            )
        for name, (cron, work) in self._schedules.items():
            DBOS.apply_schedules(
                [
                    {
                        "schedule_name": name,
                        "workflow_fn": self._tick,
                        "schedule": cron,
                        "context": work,
                    }
                ]
            )
            self._store.jobs.add(*map(kinds.app_work, work))  # to catch up after downtime
        for loop in self.loops:
            loop.start()
        self.wake()

    def wake(self) -> None:
        self._handing_over.wake()

    def prune(self, before: datetime) -> None:
        finished = ["SUCCESS", "CANCELLED"]
        while old := _workflows(status=finished, end_time=before.isoformat(), limit=PRUNE_BATCH):
            DBOS.delete_workflows(self._release(old))

    def stop(self) -> None:
        """Starts nothing new and waits for what runs. The rest is recovered later."""
        for loop in self.loops:
            loop.stop()
        DBOS.destroy(workflow_completion_timeout_sec=max(1, round(self._timing.drain)))

    def _declare_workflows(self, run: Callable[[str, str], None]) -> None:
        @DBOS.step(name="ark_job_step")
        def step(job_id: str, ticket: str) -> None:
            try:
                run(job_id, ticket)
            except Exception:
                log.exception("job could not record its outcome", delivery=job_id)
                # The cause may quote a report, so it stays out of DBOS's history.
                raise RuntimeError("See ARK's log.") from None

        @DBOS.workflow(name="ark_job")
        def job(job_id: str, ticket: str, queue: str = kinds.ISSUES.name) -> None:
            self._running.add(workflow_id := DBOS.workflow_id)
            try:
                step(job_id, str(ticket))
            finally:
                self._running.discard(workflow_id)
                self._freed.add(queue)
                self.wake()

        @DBOS.workflow(name="ark_tick")
        def tick(at: datetime, work: list[kinds.AppWork]) -> None:
            self._store.jobs.add(*(replace(kinds.app_work(one), id=f"{one}:{at}") for one in work))

        self._job, self._tick = job, tick

    def _hand_over(self) -> None:
        """Enqueueing a ticket twice does no harm, so replicas need not agree on who does it."""
        if not self._may_work():
            return
        batch = self._store.jobs.to_hand_over(HAND_OVER_BATCH, unpausable=kinds.UPKEEP.name)
        for job in batch:
            delay = job.due_at - time.time()
            options = SetEnqueueOptions(
                queue_partition_key=str(getattr(job, kinds.QUEUES[job.queue].turns_by)),
                delay_seconds=delay if delay > 0 else None,
            )
            with SetWorkflowID(f"{job.id}/{job.ticket}"), options:
                DBOS.enqueue_workflow(job.queue, self._job, job.id, job.ticket, job.queue)
            DBOS.wake_queue(job.queue)
        if batch:
            self._store.jobs.mark_handed_over(batch)
            self.wake()
        if self._freed:
            time.sleep(ENDING_SECONDS)
        while self._freed:
            DBOS.wake_queue(self._freed.pop())

    def _recover(self) -> None:
        """DBOS leaves a run pending for good if its replica died or a write of its own failed."""
        pending = _workflows(status="PENDING")
        seen_before = self._unattended
        self._unattended = {
            one.workflow_id for one in pending if one.executor_id == self._replica
        } - self._running
        stranded = [one for one in pending if one.workflow_id in seen_before & self._unattended]
        for peer in {one.executor_id or "" for one in pending} - {self._replica}:
            with try_lock(self._store.database, peer) as dead:
                stranded += [one for one in pending if dead and one.executor_id == peer]
        if stranded:
            DBOS.cancel_workflows(self._release(stranded))
        if failed := _workflows(status=FAILED):
            DBOS.delete_workflows(self._release(failed))

    def _release(self, workflows: Sequence[WorkflowStatus]) -> list[str]:
        """Lets their jobs wait again, if any is unfinished. Returns the workflows' ids."""
        ids = [workflow.workflow_id for workflow in workflows]
        if count := self._store.jobs.release([one.rpartition("/")[::2] for one in ids]):
            log.warning("stranded jobs wait again", jobs=count)
        return ids


def _workflows(**which: Any) -> list[WorkflowStatus]:
    return DBOS.list_workflows(load_input=False, load_output=False, **which)
