"""Finds the cues of a vocabulary in a line, all in one pass."""

import tomllib
from functools import cached_property, lru_cache
from importlib.resources import files
from typing import Any, Generic, Literal, TypeVar

from classifiers.text.scanning import ScannerSet

Cue = Literal[
    "failure", "warning", "unreachable", "retry", "retrying", "at-once", "limited", "final",
    "gave-up", "success", "recovered", "start", "finish", "recurring", "scheduled", "overlap",
    "taken-up", "effect", "costly", "replay", "skipped", "undone", "death", "boot", "reset", "pid",
    "locked", "lock-taken", "lock-freed", "owner-gone", "handle", "rejected", "handle-refused",
    "retired", "renewed", "running", "settled", "progress", "guard", "refusal", "guard-shut",
    "guard-lifted", "probe", "healthy", "unrelated", "anyway", "held-back", "backlog", "asking",
    "money", "begun", "elapsed", "web-request", "timed-out", "permanent", "other-cause",
    "in-the-way", "forgotten", "left-over", "no-progress", "loop-ended", "accepted", "dropped",
    "deliberate", "waiting-work", "missed", "half-written", "bad-record", "tallied", "dials",
    "by-rule", "test-run",
]  # fmt: skip

Name = TypeVar("Name", bound=str)

_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum()).replace(b"#", b"")
_PLAIN = bytes.maketrans(
    bytes(range(ord("A"), ord("Z") + 1)) + b"0123456789" + _PUNCTUATION,
    bytes(range(ord("a"), ord("z") + 1)) + b"#" * 10 + b" " * len(_PUNCTUATION),
)


class Vocabulary(Generic[Name]):
    def __init__(self, file: str) -> None:
        content = tomllib.loads((files(__package__) / file).read_text(encoding="utf-8"))
        self.entries: dict[Name, dict[str, Any]] = content["cues"]
        self._phrases: dict[str, list[str]] = content["phrases"]
        self._named = lru_cache(maxsize=4096)(self._names)

    def find(self, text: bytes) -> frozenset[Name]:
        return self._named(self._scanner.matching(b" " + text.translate(_PLAIN)))

    def _names(self, positions: tuple[int, ...]) -> frozenset[Name]:
        names = list(self.entries)
        return frozenset(names[position] for position in positions)

    @cached_property
    def _scanner(self) -> ScannerSet:
        return ScannerSet(map(self._pattern, self.entries.values()))

    def _pattern(self, entry: dict[str, Any]) -> str:
        english = "|".join(entry["en"])
        for name, phrases in self._phrases.items():
            english = english.replace(f"<{name}>", f"({'|'.join(phrases)})")
        # Any number of marks may part two words, and a number has any number of digits.
        english = (
            english.replace(" ?", "~").replace(" *", "~").replace(" ", " +").replace("~", " *")
        )
        english = english.replace("#", "#+")
        return "|".join((f"[^a-z]({english})([^a-z]|$)", *entry.get("zh", ())))


_CUES = Vocabulary[Cue]("vocabulary.toml")
cues_of = _CUES.find
QUALIFIERS = frozenset(cue for cue, entry in _CUES.entries.items() if entry.get("qualifies"))
TELLING = frozenset(cue for cue, entry in _CUES.entries.items() if entry.get("tells"))
