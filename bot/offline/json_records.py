"""Splits JSON Lines, JSON arrays and any run of the two into records, going on after a bad one."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

# The standard library counts lines from the top of the file for every syntax error.
MAX_SYNTAX_ERRORS = 1000

_NEXT_VALUE = re.compile(r"[^\s,\ufeff]")  # `cat` leaves byte order marks between files
_INDENT = re.compile(r"[ \t]*")
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_DECODER = json.JSONDecoder()


@dataclass(frozen=True, slots=True)
class Record:
    position: str  # such as "record 7 (line 9)"
    fields: dict[str, Any]


@dataclass(frozen=True, slots=True)
class BadRecord:
    position: str
    reason: str

    def __str__(self) -> str:
        return f"{self.position}: {self.reason}"


def split_records(text: str) -> Iterator[Record | BadRecord]:
    """`text` was decoded with "surrogateescape", so that a stray byte spoils one record only."""
    end = counted = depth = count = syntax_errors = 0
    line = 1
    while found := _NEXT_VALUE.search(text, end):
        start, end = found.span()
        if found[0] in "[]":
            depth = depth + 1 if found[0] == "[" else max(depth - 1, 0)
            continue
        line += text.count("\n", counted, start)
        counted = start
        count += 1
        position = f"record {count} (line {line})"
        try:
            if depth == 0 and found[0] != "{":
                raise ValueError("expected an object")
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            syntax_errors += 1
            end = _next_sibling(text, start)
            reason = f"not valid JSON ({_syntax(error)})"
            if syntax_errors == MAX_SYNTAX_ERRORS:
                yield BadRecord(position, f"{reason}; too many such errors, the rest is unread")
                return
            if depth and not _starts_line(text, start):
                reason += "; the rest of that line is unread"
                depth = 0
            yield BadRecord(position, reason)
            continue
        if not isinstance(value, dict):
            yield BadRecord(position, "expected an object with a number and a title")
        elif _UNDECODED_BYTE.search(text, start, end):
            yield BadRecord(position, "not UTF-8 text")
        else:
            yield Record(position, value)
    if depth and not syntax_errors:
        yield BadRecord(f"record {count + 1}", 'the file is cut short: a "]" is missing')


def _syntax(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return error.msg.removesuffix(" at").removesuffix(" starting").lower()
    return "nested too deeply" if isinstance(error, RecursionError) else str(error)[:40]


def _starts_line(text: str, start: int) -> bool:
    return not text[text.rfind("\n", 0, start) + 1 : start].strip()


def _next_sibling(text: str, start: int) -> int:
    """Where the next line begins that is no deeper than the one at `start`, and closes nothing."""
    indent = _INDENT.match(text, text.rfind("\n", 0, start) + 1)
    width = len(indent[0]) if indent else 0
    sibling = re.compile(rf"\n[ \t]{{0,{width}}}[^\s}}]").search(text, start)
    return sibling.start() + 1 if sibling else len(text)
