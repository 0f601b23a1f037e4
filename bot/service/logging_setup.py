"""One JSON object a line on standard error, from ARK and its libraries alike, with no secret."""

import json
import logging
import threading
from collections.abc import Collection

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

from classifiers.text.redaction import redact

# These hold only ARK's own words and ids, and are on the path of every delivery.
SAFE_KEYS = frozenset({"delivery", "job", "lane", "level", "outcome", "timestamp", "trigger"})


def configure_logs(secrets: Collection[str]) -> None:
    def scrub(_logger: WrappedLogger, _method: str, entry: EventDict) -> EventDict:
        for key in entry.keys() - SAFE_KEYS:
            if isinstance(value := entry[key], str):
                for secret in secrets:
                    value = value.replace(secret, "[redacted]")
                entry[key] = redact(value)
        return entry

    processors: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
        scrub,
    ]
    render = structlog.processors.JSONRenderer(json.dumps)
    structlog.configure(
        processors=[*processors, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        wrapper_class=structlog.stdlib.BoundLogger,
        # Through `logging`, which raises nothing when the log's disk is full.
        logger_factory=lambda: logging.getLogger("ark"),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(foreign_pre_chain=processors, processor=render)
    )
    # Not INFO: httpx would log the signed addresses of downloads.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("ark").setLevel(logging.INFO)
    # With a handler of its own, DBOS adds no plain-text one.
    logging.getLogger("dbos").handlers = [handler]
    logging.getLogger("dbos").propagate = False
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # or it would print the lost line's values unscrubbed
    threading.excepthook = lambda died: structlog.get_logger().error(
        "a thread died", thread=died.thread and died.thread.name, exc_info=died.exc_value
    )
