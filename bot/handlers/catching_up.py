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
from bot.handlers.routes import WEBHOOKS
from bot.handlers.routing import Router
from bot.jobs import kinds
from bot.store.jobs import Job
from bot.store.store import Store

CHECKPOINT = "deliveries"
OVERLAP = timedelta(minutes=10)  # a delivery can enter GitHub's list late
BATCH = 500
MAX_FAILURES = 10

log = structlog.get_logger()
router = Router()


@router.job("deliveries")
def catch_up(_job: Job, store: Store, app: App, timing: Timing) -> None:
    started = datetime.now(UTC)
    since = (store.checkpoints.get(CHECKPOINT) or started) - OVERLAP
    recent = takewhile(lambda one: one.delivered_at >= since, app.deliveries())
    try:
        # Those that got a 2xx too: a relay answers in ARK's place while ARK is away.
        wanted = [one for one in recent if WEBHOOKS.takes(one.event, one.action)]
    except errors.NotFound:
        log.info("this GitHub lists no deliveries; only listing issues catches up")
        return
    oldest_first = list({one.guid: one for one in reversed(wanted)}.values())
    failures: list[errors.Unavailable] = []
    for delivery in _unknown(store, oldest_first):
        try:
            store.jobs.add(replace(_recover(app, delivery, timing), id=delivery.guid))
            metrics.DELIVERIES.labels("recovered").inc()
        except errors.Unavailable as error:
            failures.append(error)  # it must not hold up those behind it
            if len(failures) == MAX_FAILURES or error.wait is not None:
                break
    if failures:
        raise failures[-1]
    store.checkpoints.set(CHECKPOINT, started)


def _unknown(store: Store, deliveries: Sequence[Delivery]) -> Iterator[Delivery]:
    for start in range(0, len(deliveries), BATCH):
        batch = deliveries[start : start + BATCH]
        known = store.jobs.known([one.guid for one in batch])
        yield from (one for one in batch if one.guid not in known)


def _recover(app: App, delivery: Delivery, timing: Timing) -> Job:
    try:
        job = WEBHOOKS.job_for(delivery.event, app.payload(delivery), timing)
    except (errors.NotFound, ValidationError) as error:
        log.warning("missed delivery is unreadable", missed=delivery.guid, error=str(error))
        return kinds.nothing()
    return job or kinds.nothing()
