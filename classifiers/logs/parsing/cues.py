"""Finds the cues of vocabulary.toml in a line, all in one pass."""

import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Literal

from classifiers.text.scanning import ScannerSet

Cue = Literal[
    "failure", "warning", "unreachable", "retry", "retrying", "at-once", "limited", "final",
    "gave-up", "success", "recovered", "start", "finish", "recurring", "scheduled", "overlap",
    "taken-up", "effect", "costly", "replay", "skipped", "undone", "death", "boot", "reset", "pid",
    "locked", "lock-taken", "lock-freed", "owner-gone", "handle", "rejected", "handle-refused",
    "retired", "renewed", "running", "settled", "progress", "guard", "refusal", "guard-shut",
    "guard-lifted", "probe", "healthy", "unrelated", "anyway", "held-back", "backlog", "asking",
    "money", "begun", "elapsed", "web-request",
]  # fmt: skip

_VOCABULARY = tomllib.loads((files(__package__) / "vocabulary.toml").read_text(encoding="utf-8"))
_CUES: dict[Cue, dict[str, Any]] = _VOCABULARY["cues"]
QUALIFIERS = frozenset(cue for cue, entry in _CUES.items() if entry.get("qualifies"))

_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum()).replace(b"#", b"")
_PLAIN = bytes.maketrans(
    bytes(range(ord("A"), ord("Z") + 1)) + b"0123456789" + _PUNCTUATION,
    bytes(range(ord("a"), ord("z") + 1)) + b"#" * 10 + b" " * len(_PUNCTUATION),
)


def cues_of(text: bytes) -> frozenset[Cue]:
    return _named(_scanner().matching(b" " + text.translate(_PLAIN)))


@lru_cache(maxsize=4096)
def _named(positions: tuple[int, ...]) -> frozenset[Cue]:
    cues = list(_CUES)
    return frozenset(cues[position] for position in positions)


@cache
def _scanner() -> ScannerSet:
    return ScannerSet(map(_pattern, _CUES.values()))


def _pattern(entry: dict[str, Any]) -> str:
    english = "|".join(entry["en"])
    for name, phrases in _VOCABULARY["phrases"].items():
        english = english.replace(f"<{name}>", f"({'|'.join(phrases)})")
    # Any number of marks may part two words, and a number has any number of digits.
    english = english.replace(" ?", "~").replace(" *", "~").replace(" ", " +").replace("~", " *")
    english = english.replace("#", "#+")
    return "|".join((f"[^a-z]({english})([^a-z]|$)", *entry.get("zh", ())))
