"""The hidden first and last line by which ARK knows its own posts. Both are a stored format."""

import re
from contextlib import suppress
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

DIAGNOSIS = "diagnosis"
CONFIG = "config"

_MARKER = re.compile(r"<!-- ark:([\w:-]{1,80}) -->", re.ASCII)


@dataclass(frozen=True)
class Note:
    """What a later run needs to know of a post, whatever its database holds."""

    on: int  # the id of the comment's issue, or of the repository: no copy fits elsewhere
    about: tuple[str, ...] = ()  # the patterns that a bare `/ark confirm` would mean
    answered: tuple[str, ...] = ()  # those whose check the reporter has answered
    answered_in: int = 0  # with that comment


_NOTE = re.compile(r"<!-- ark-note (\{.*\}) -->")
_NOTE_JSON = TypeAdapter(Note)


def reply_to(comment_id: int) -> str:
    return f"reply:{comment_id}"


def digest_of(week: object) -> str:
    return f"digest:{week}"


def is_digest(marker: str | None) -> bool:
    return marker is not None and marker.startswith("digest:")


def marked(marker: str, body: str, note: Note) -> str:
    noted = _NOTE_JSON.dump_json(note, exclude_defaults=True).decode()
    return f"<!-- ark:{marker} -->\n{body.strip()}\n\n<!-- ark-note {noted} -->"


def note_of(body: str) -> Note | None:
    if match := _NOTE.fullmatch(body.rstrip().rpartition("\n")[2]):
        with suppress(ValidationError):
            return _NOTE_JSON.validate_json(match[1])
    return None


def marker_of(body: str) -> str | None:
    """Anyone can type a marker. It counts only together with the author."""
    match = _MARKER.match(body)
    return match[1] if match else None
