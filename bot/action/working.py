"""Runs jobs one after the other, in place of the App's queues, while time and quota last."""

import time
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial

from bot.action.connection import WorkflowConnection
from bot.config.timing import MINUTE, Timing
from bot.github import errors
from bot.handlers.history import RESERVED_QUOTA
from bot.jobs.access import Access
from bot.jobs.interruptions import Paused, Postponed
from bot.jobs.runner import Handler, Runner
from bot.store.jobs import Job
from bot.store.store import Store

LONGEST_RUN = 20 * MINUTE  # the workflow's own limit must leave time to save the cache
LONGEST_WAIT = 90
TRIES_IN_A_RUN = 3
# The index comes before what is related to it, and a command before the triage that it changes.
ORDER = ("tidy", "sweep", "history", "thread", "command", "issue")
LASTING_REFUSALS = (errors.Forbidden, errors.Unauthorized)


class Worker:
    def __init__(
        self,
        handlers: Mapping[str, Handler],
        store: Store,
        timing: Timing,
        access: Access,
        connection: WorkflowConnection,
        installation_id: int,
    ) -> None:
        watched = {kind: partial(self._watch, handler) for kind, handler in handlers.items()}
        self._runner = Runner(watched, store, timing, github_works=lambda: True)
        self._store = store
        self._access = access
        self._connection = connection
        self._installation_id = installation_id
        self._deadline = time.time() + LONGEST_RUN
        self._tries: Counter[str] = Counter()
        self.failures: dict[str, Exception] = {}  # by job, until it succeeds

    def work(self, wanted: Callable[[Job], bool], *, spares_quota: bool = False) -> None:
        while jobs := [job for job in self.waiting() if wanted(job) and self._may_try(job)]:
            paused_until = self._store.installations.paused_until(self._installation_id)
            now = max(time.time(), paused_until)
            job = min(jobs, key=lambda job: (max(job.due_at, now), _rank(job), job.due_at))
            start = max(job.due_at, now)
            if start > time.time() + LONGEST_WAIT:
                return
            # A post that was made is always checked for a double.
            is_spent = start > self._deadline or (spares_quota and self.spare_calls() < 0)
            if is_spent and job.kind != "tidy":
                return
            time.sleep(max(0.0, start - time.time()))
            if job.kind != "tidy" or job.round:
                self._connection.forget_issues()
            self._runner.run(job.id, job.ticket)

    def waiting(self) -> list[Job]:
        jobs = self._store.jobs.in_state("waiting")
        return [job for job in jobs if job.installation_id in (self._installation_id, 0)]

    def spare_calls(self) -> float:
        """Beyond those that are kept for new issues and for the repository's other workflows."""
        quota = self._access.quota(self._installation_id)
        return quota.remaining - quota.limit * RESERVED_QUOTA if quota else float("inf")

    def _may_try(self, job: Job) -> bool:
        is_refused = isinstance(self.failures.get(job.id), LASTING_REFUSALS)
        return self._tries[job.id] < TRIES_IN_A_RUN and not is_refused

    def _watch(self, handler: Handler, job: Job) -> None:
        self.failures.pop(job.id, None)
        try:
            handler(job)
        except (Postponed, Paused):
            raise
        except Exception as error:
            self._tries[job.id] += 1
            self.failures[job.id] = error
            raise


def _rank(job: Job) -> int:
    return ORDER.index(job.kind) if job.kind in ORDER else len(ORDER)
