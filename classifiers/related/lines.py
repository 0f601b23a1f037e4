"""The lines of a document that can tell one fault from another."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from classifiers.text.document import Document

EDGE_CHARS = 32_768  # of a longer log, so much is read from each end
STRETCHES = 50  # into which the middle is cut, to sample its errors
EDGE_LINES = 1_500
LINE_CHARS = 4_000
MAX_LOGS = 24
SHORT_EXCERPT = 5  # lines that differ in more than their numbers

_ALARM_WORDS = ("ERROR", "FATAL", "rror:", "Exception", "panic:", '"error"', "=error")
_NUMBERS = re.compile(r"\d+")
_PRINTED = re.compile(r"\[[^\]]{4,}\](?!\()|[$>/]|\d{2,4}[-/:]\d\d|.*[;{}]$|.*\.\w{1,4}:\d")


Item = TypeVar("Item")


class Line(NamedTuple):
    source: str
    text: str
    printed: bool  # code, a log or a trace
    before: str = ""  # the prose above it
    singled_out: bool = False  # in the story, and not lost in a long excerpt
    quoted: bool = False  # somebody else's words


def lines_of(document: Document) -> list[Line]:
    lines = _ends(list(_written(document)))
    for log in document.logs[:MAX_LOGS]:
        lines += (Line(log.name, text, True) for text in _ends(_distinct(_sample(log.text))))
    return lines


def _written(document: Document) -> Iterator[Line]:
    before = ""
    for block in document.blocks:
        if block.kind in ("heading", "form"):
            before = ""
            continue
        texts = _distinct(block.text)
        is_output = block.kind in ("code", "log")
        singled_out = block.section == "story" and (
            not is_output or len({_NUMBERS.sub("", text) for text in texts}) <= SHORT_EXCERPT
        )
        for text in texts:
            printed = is_output or bool(_PRINTED.match(text))
            yield Line(block.source, text, printed, before, singled_out, block.kind == "quote")
            before = "" if printed else text


def _distinct(text: str) -> list[str]:
    lines = (line.strip()[:LINE_CHARS] for line in text.splitlines())
    return list(dict.fromkeys(filter(None, lines)))


def _ends(lines: list[Item]) -> list[Item]:
    del lines[EDGE_LINES:-EDGE_LINES]
    return lines


def _sample(log: str) -> str:
    """Its ends and, from each stretch between them, the first line with each alarm word."""
    start, end = EDGE_CHARS, len(log) - EDGE_CHARS
    if start >= end:
        return log
    stretch = max(LINE_CHARS, (end - start) // STRETCHES + 1)
    alarms = []
    for first in range(start, end, stretch):
        for word in _ALARM_WORDS:
            if (found := log.find(word, first, first + stretch + len(word))) >= 0:
                opening = max(found - 200, log.rfind("\n", found - 200, found) + 1)
                alarms.append(log[opening : found + 500].partition("\n")[0])
    return "\n".join((log[:start], *alarms, log[end:]))
