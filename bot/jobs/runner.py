"""Runs one job, and decides what its failure means: wait, try again, or set it aside."""

import random
import time
from collections.abc import Callable, Mapping
from dataclasses import replace

import structlog

from bot import metrics
from bot.config.timing import DAY, HOUR, Timing
from bot.downloads.memory import bounded_logs
from bot.github import errors
from bot.jobs.interruptions import Paused, Postponed, Superseded
from bot.jobs.kinds import UPKEEP
from bot.store.jobs import Job
from bot.store.store import Store
from classifiers.text.redaction import redact

MAX_TRIES = 12
TRIES_FOR_A_TOKEN = 3  # before its refusal is believed
MAX_ERROR_LENGTH = 300
SECOND_CHANCES_FOR = 3 * DAY

Handler = Callable[[Job], None]
log = structlog.get_logger()


class Runner:
    def __init__(
        self,
        handlers: Mapping[str, Handler],
        store: Store,
        timing: Timing,
        github_works: Callable[[], bool],
    ) -> None:
        self._handlers = {**handlers, "second-chances": self._give_second_chances}
        self._store = store
        self._github_works = github_works
        self._timing = timing
        self._refused_since: dict[int, float] = {}

    def run(self, job_id: str, ticket: str) -> None:
        job = self._store.jobs.start(job_id, ticket)
        if job is None:
            return
        with structlog.contextvars.bound_contextvars(delivery=job.id, job=job.kind, lane=job.lane):
            started = time.monotonic()
            with bounded_logs():
                outcome = self._attempt(job)
            metrics.JOBS.labels(job.kind, outcome).inc()
            seconds = round(time.monotonic() - started, 3)
            log.info("job ended", outcome=outcome, tries=job.tries, seconds=seconds)

    def _give_second_chances(self, _job: Job) -> None:
        """An outage of one part of GitHub can outlast a job's tries. It gets one more a day."""
        for job in self._store.jobs.in_state("set-aside"):
            met_outage = (job.error or "").startswith(("Unavailable", "Uninstalled"))
            if met_outage and time.time() < job.created_at + SECOND_CHANCES_FOR:
                self._store.jobs.revive(job.id, tries=MAX_TRIES - 1)

    def _attempt(self, job: Job) -> str:
        if job.tries > MAX_TRIES:
            self._store.jobs.set_aside(job, "Its process ended while it ran.")
            return "set-aside"
        try:
            self._handlers[job.kind](job)
        except Superseded:
            return "superseded"
        except Postponed as postponement:
            self._store.jobs.postpone(replace(job, round=job.round + 1), postponement.until)
            return "postponed"
        except Paused:
            return self._pause(job, 0)
        except errors.Archived:
            log.info("the repository is archived, so nothing is written")
        except errors.GitHubError as error:
            log.warning("GitHub refused", error=str(error))
            if isinstance(error, errors.Uninstalled) and self._is_a_stray(job):
                self._store.jobs.cancel_for_installation(job.installation_id)
                return "uninstalled"
            wait = self._wait_for_github(job, error)
            return self._fail(job, error) if wait is None else self._pause(job, wait)
        except Exception as error:
            log.exception("job failed")
            return self._fail(job, error)
        self._refused_since.pop(job.installation_id, None)
        self._store.jobs.finish(job)
        return "done"

    def _is_a_stray(self, job: Job) -> bool:
        """Such as a late delivery's, for an installation that was purged."""
        known = self._store.repositories.of_installation(job.installation_id)
        return job.tries >= TRIES_FOR_A_TOKEN and not known and self._github_works()

    def _wait_for_github(self, job: Job, error: errors.GitHubError) -> float | None:
        """How long to leave GitHub alone, or None if the fault is this job's own."""
        timing = self._timing
        if isinstance(error, errors.Suspended):
            return timing.suspension_check
        if isinstance(error, errors.RateLimited):
            if error.wait is None:
                return self._growing_wait(job, timing.unstated_rate_limit, HOUR)
            return max(error.wait, timing.write_gap)
        if error.wait is not None:
            # A 5xx with Retry-After: obeyed by all, yet it may be this job's fault.
            self._store.installations.pause(job.installation_id, time.time() + error.wait)
            return None
        maybe_general = errors.Unavailable | errors.Unauthorized | errors.Uninstalled
        if isinstance(error, maybe_general) and not self._github_works():
            return self._growing_wait(job, timing.first_retry, timing.longest_outage_wait)
        return None

    def _growing_wait(self, job: Job, shortest: float, longest: float) -> float:
        # Waiting as long as the trouble has lasted doubles the wait, however many jobs meet it.
        since = self._refused_since.setdefault(job.installation_id, time.time())
        return min(longest, shortest + time.time() - since) * random.uniform(1, 1.25)

    def _pause(self, job: Job, seconds: float) -> str:
        installations = self._store.installations
        installations.pause(job.installation_id, time.time() + seconds)
        # The other queues skip a paused installation, so their jobs go on once a pause is lifted.
        held_by_queue = job.queue != UPKEEP.name
        until = job.due_at if held_by_queue else installations.paused_until(job.installation_id)
        self._store.jobs.postpone(job, until)
        return "paused"

    def _fail(self, job: Job, error: Exception) -> str:
        reason = redact(f"{type(error).__name__}: {error}")[:MAX_ERROR_LENGTH]
        if job.tries >= MAX_TRIES:
            self._store.jobs.set_aside(job, reason)
            return "set-aside"
        backoff = self._timing.first_retry * 2 ** (job.tries - 1) * random.uniform(0.75, 1.25)
        asked = error.wait if isinstance(error, errors.GitHubError) else None
        self._store.jobs.retry_later(job, time.time() + max(backoff, asked or 0), reason)
        return "failed"
