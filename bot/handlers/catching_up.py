"""GitHub never redelivers by itself, so ARK asks for the deliveries that it did not get."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import takewhile

import structlog
from pydantic import ValidationError

from bot import metrics
from bot.config.timing import Timing
from bot.github import errors
from bot.github.app import App
from bot.github.models import Delivery
from bot.handlers.events import is_wanted, job_for
from bot.jobs import kinds
from bot.store.jobs import Job
from bot.store.store import Store

CHECKPOINT = "deliveries"
OVERLAP = timedelta(minutes=10)  # a delivery can enter GitHub's list late
BATCH = 500
MAX_FAILURES = 10

log = structlog.get_logger()


class CatchingUp:
    def __init__(self, store: Store, app: App, timing: Timing) -> None:
        self._store = store
        self._app = app
        self._timing = timing

    def on_sweep(self, _job: Job) -> None:
        started = datetime.now(UTC)
        since = (self._store.checkpoints.get(CHECKPOINT) or started) - OVERLAP
        recent = takewhile(lambda one: one.delivered_at >= since, self._app.deliveries())
        try:
            # Those that got a 2xx too: a relay answers in ARK's place while ARK is away.
            wanted = [one for one in recent if is_wanted(one.event, one.action)]
        except errors.NotFound:
            log.info("this GitHub lists no deliveries; only listing issues catches up")
            return
        oldest_first = list({one.guid: one for one in reversed(wanted)}.values())
        failures: list[errors.Unavailable] = []
        for delivery in self._unknown(oldest_first):
            try:
                self._store.jobs.add(replace(self._recover(delivery), id=delivery.guid))
                metrics.DELIVERIES.labels("recovered").inc()
            except errors.Unavailable as error:
                failures.append(error)  # it must not hold up those behind it
                if len(failures) == MAX_FAILURES or error.wait is not None:
                    break
        if failures:
            raise failures[-1]
        self._store.checkpoints.set(CHECKPOINT, started)

    def _unknown(self, deliveries: Sequence[Delivery]) -> Iterator[Delivery]:
        for start in range(0, len(deliveries), BATCH):
            batch = deliveries[start : start + BATCH]
            known = self._store.jobs.known([one.guid for one in batch])
            yield from (one for one in batch if one.guid not in known)

    def _recover(self, delivery: Delivery) -> Job:
        try:
            job = job_for(delivery.event, self._app.payload(delivery), self._timing)
        except (errors.NotFound, ValidationError) as error:
            log.warning("missed delivery is unreadable", missed=delivery.guid, error=str(error))
            return kinds.nothing()
        return job or kinds.nothing()
