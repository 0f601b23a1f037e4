"""The hidden first line by which ARK knows its own posts. A stored format: never change it."""

import re

DIAGNOSIS = "diagnosis"
CONFIG = "config"

_MARKER = re.compile(r"<!-- ark:([\w:-]{1,80}) -->", re.ASCII)


def reply_to(comment_id: int) -> str:
    return f"reply:{comment_id}"


def digest_of(week: object) -> str:
    return f"digest:{week}"


def is_digest(marker: str | None) -> bool:
    return marker is not None and marker.startswith("digest:")


def marked(marker: str, body: str) -> str:
    return f"<!-- ark:{marker} -->\n{body.strip()}"


def marker_of(body: str) -> str | None:
    """Anyone can type a marker. It counts only together with the author."""
    match = _MARKER.match(body)
    return match[1] if match else None
