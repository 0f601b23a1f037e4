"""DBOS runs the jobs: one at a time in a lane, on any replica, and again after a crash."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime

import structlog
from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID

from bot.jobs.kinds import QUEUES
from bot.store.database import Database, engine_options
from bot.store.jobs import Job

# Never change the version or the two names: DBOS would strand every job queued under the old ones.
APPLICATION_VERSION = "ark-1"
WORKFLOW = "ark_job"
STEP = "ark_job_step"

FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
POLL_SECONDS = 0.5
PRUNE_BATCH = 500

log = structlog.get_logger()


class Engine:
    def __init__(self, database: Database, replica: str) -> None:
        self.replica = replica
        self._database = database

    def start(self, run: Callable[[str, int], None], on_end: Callable[[], None]) -> None:
        DBOS(
            config={
                "name": "ark",
                "system_database_url": self._database.url,
                "application_version": APPLICATION_VERSION,
                "executor_id": self.replica,
                "enable_otlp": False,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "WARNING",
                "sys_db_pool_size": 8,
                "db_engine_kwargs": engine_options(self._database.engine.url),
            }
        )

        @DBOS.step(name=STEP)
        def step(job_id: str, round_: int) -> None:
            try:
                run(job_id, round_)
            except Exception:
                # Kept out of DBOS's history. The dispatcher notices the run and releases its job.
                log.exception("job could not record its outcome", delivery=job_id)

        @DBOS.workflow(name=WORKFLOW)
        def workflow(job_id: str, round_: int) -> None:
            step(job_id, round_)
            on_end()

        self._workflow = workflow
        DBOS.launch()
        for queue in QUEUES:
            DBOS.register_queue(
                queue.name,
                worker_concurrency=queue.workers,
                partition_concurrency=1,
                polling_interval_sec=POLL_SECONDS,
            )

    def enqueue(self, job: Job) -> None:
        """Does nothing if this round of the job was enqueued before."""
        with SetWorkflowID(_workflow_id(job)), SetEnqueueOptions(queue_partition_key=job.lane):
            DBOS.enqueue_workflow(job.queue, self._workflow, job.id, job.round)

    def wake(self, queue: str) -> None:
        DBOS.wake_queue(queue)

    def survey(self, jobs: Sequence[Job]) -> tuple[list[Job], list[Job]]:
        """Those of `jobs` that never reached DBOS, and those whose run there has ended."""
        if not jobs:
            return [], []
        ids = [_workflow_id(job) for job in jobs]
        found = DBOS.list_workflows(workflow_ids=ids, load_input=False, load_output=False)
        status = {workflow.workflow_id: workflow.status for workflow in found}
        return (
            [job for job in jobs if _workflow_id(job) not in status],
            [job for job in jobs if status.get(_workflow_id(job)) in FINISHED],
        )

    def working_peers(self) -> Collection[str]:
        running = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
        return {one.executor_id for one in running if one.executor_id} - {self.replica}

    def take_over(self, replica: str) -> None:
        DBOS.recover_workflows([replica])

    def prune(self, before: datetime) -> None:
        while old := DBOS.list_workflows(
            status=FINISHED,
            end_time=before.isoformat(),
            limit=PRUNE_BATCH,
            load_input=False,
            load_output=False,
        ):
            DBOS.delete_workflows([workflow.workflow_id for workflow in old])

    def stop(self, drain_seconds: float) -> None:
        """Starts nothing new and waits for what runs. The rest is recovered later."""
        DBOS.destroy(workflow_completion_timeout_sec=max(1, round(drain_seconds)))


def _workflow_id(job: Job) -> str:
    return f"{job.id}/{job.round}"
