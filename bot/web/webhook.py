"""`POST /webhook`: verify, keep what ARK has a use for, and only then answer 202."""

import asyncio
import hmac
import json
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from urllib.parse import parse_qs

import structlog
from aiohttp import web
from pydantic import ValidationError

from bot import metrics
from bot.config.timing import Timing
from bot.handlers.routes import WEBHOOKS
from bot.store.database import DURABLE_WRITERS, DatabaseFailure
from bot.store.jobs import JobStore

MAX_PAYLOAD_BYTES = 25 * 2**20  # GitHub sends nothing larger
SIGNATURE = re.compile(r"sha256=[0-9a-f]{64}")
IDENTIFIER = re.compile(r"[\w.-]{1,100}", re.ASCII)

log = structlog.get_logger()


class Webhook:
    def __init__(
        self, secret: str, jobs: JobStore, on_stored: Callable[[], None], timing: Timing
    ) -> None:
        self._secret = secret.encode()
        self._jobs = jobs
        self._on_stored = on_stored
        self._writer = ThreadPoolExecutor(DURABLE_WRITERS, thread_name_prefix="webhook")
        self._timing = timing

    async def receive(self, request: web.Request) -> web.Response:
        event = request.headers.get("X-GitHub-Event", "")
        delivery = request.headers.get("X-GitHub-Delivery", "")
        named = bool(IDENTIFIER.fullmatch(event) and IDENTIFIER.fullmatch(delivery))
        status, outcome, text = await self._handle(request, event, delivery, named)
        metrics.DELIVERIES.labels(outcome).inc()
        names = {"delivery": delivery, "trigger": event} if named else {}
        log.info("delivery", outcome=outcome, **names)
        return web.Response(status=status, text=text)

    async def _handle(
        self, request: web.Request, event: str, delivery: str, named: bool
    ) -> tuple[int, str, str]:
        signature = request.headers.get("X-Hub-Signature-256", "")
        if not SIGNATURE.fullmatch(signature):
            return 401, "unsigned", "X-Hub-Signature-256 is missing or malformed."
        too_large = 413, "too-large", "The payload is larger than 25 MiB."
        if (request.content_length or 0) > MAX_PAYLOAD_BYTES:
            return too_large
        try:
            body = await request.read()
        except web.HTTPRequestEntityTooLarge:
            return too_large
        expected = "sha256=" + hmac.digest(self._secret, body, "sha256").hex()
        if not hmac.compare_digest(signature, expected):
            return 401, "bad-signature", "The signature does not match ARK_WEBHOOK_SECRET."
        if not named:
            return 400, "malformed", "X-GitHub-Event or X-GitHub-Delivery is missing or malformed."
        try:
            job = WEBHOOKS.job_for(event, _payload(body), self._timing)
        except ValidationError as error:
            where = ".".join(map(str, error.errors()[0]["loc"]))
            return 400, "malformed", f"The payload's {where} is missing or malformed."
        except (ValueError, RecursionError):
            return 400, "malformed", "The body is not a JSON object."
        if job is not None:
            try:
                stored = self._writer.submit(self._jobs.add_durably, replace(job, id=delivery))
                await asyncio.wait_for(asyncio.wrap_future(stored), self._timing.acknowledgement)
            except (TimeoutError, DatabaseFailure):
                return 503, "not-stored", "The database takes no writes. ARK will fetch this later."
        if job is None or job.state == "done":
            return 202, "ignored", "Ignored."
        self._on_stored()
        return 202, "queued", "Queued."


def _payload(body: bytes) -> dict[str, object]:
    # A webhook can be set to send its JSON as a form's one field.
    is_form = body.startswith(b"payload=")
    text = parse_qs(body.decode()).get("payload", [""])[0] if is_form else body
    payload = json.loads(text)  # unlike pydantic's parser, it takes half a surrogate pair
    if not isinstance(payload, dict):
        raise ValueError("not an object")
    return payload
