"""GitHub never redelivers by itself, so ARK asks for the deliveries that it did not get."""

import time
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
from bot.jobs.interruptions import Paused
from bot.store.jobs import Job
from bot.store.store import Store

CHECKPOINT = "deliveries"
OVERLAP = timedelta(minutes=10)  # a delivery can enter GitHub's list late
BATCH = 500
TRIES_FOR_A_REFUSAL = 3

log = structlog.get_logger()
router = Router()


@router.job("deliveries")
def find_missed(_job: Job, store: Store, app: App) -> None:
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
    for start in range(0, len(oldest_first), BATCH):
        batch = oldest_first[start : start + BATCH]
        known = store.jobs.known([one.guid for one in batch])
        missed = (one.model_dump(mode="json") for one in batch if one.guid not in known)
        # A job each, so that one which GitHub cannot show holds up no other.
        store.jobs.add(*map(kinds.missed_delivery, missed))
    store.checkpoints.set(CHECKPOINT, started)


@router.job("missed-delivery")
def fetch_missed(job: Job, store: Store, app: App, timing: Timing) -> None:
    if store.installations.paused_until(job.installation_id) > time.time():
        raise Paused
    delivery = Delivery.model_validate(job.arguments)
    try:
        work = WEBHOOKS.job_for(delivery.event, app.payload(delivery), timing)
    except (errors.NotFound, errors.Invalid, ValidationError) as error:
        if job.tries < TRIES_FOR_A_REFUSAL:
            raise
        log.warning("missed delivery is unreadable", missed=delivery.guid, error=str(error))
        return
    store.jobs.add(replace(work or kinds.nothing(), id=delivery.guid))
    metrics.DELIVERIES.labels("recovered").inc()
