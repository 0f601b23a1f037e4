"""Splits JSON Lines, JSON arrays and any run of the two into records."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

# The standard library counts lines from the top of the file for every syntax error.
MAX_SYNTAX_ERRORS = 1000

_VALUE = re.compile(r"[^\s\ufeff]")  # `cat` leaves byte order marks between files
_END_OF_VALUE = re.compile(r"\n(?![\s\]}])|\Z")  # an indented line belongs to the one before
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_DECODER = json.JSONDecoder()


@dataclass(frozen=True, slots=True)
class Record:
    position: str  # such as "record 7 (line 9)"
    fields: object = None
    problem: str | None = None


def split_records(text: str) -> Iterator[Record]:
    """`text` was decoded with "surrogateescape", so that a stray byte spoils one line only."""
    numbers = count(1)
    start = end = errors = 0
    line = 1
    while errors < MAX_SYNTAX_ERRORS and (found := _VALUE.search(text, end)):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = _DECODER.raw_decode(text, start)
            if byte := _UNDECODED_BYTE.search(text, start, end):
                raise json.JSONDecodeError("not UTF-8 text", text, byte.start())
            if not isinstance(value, dict | list):
                raise json.JSONDecodeError("Expecting an object", text, start)
            where = f"line {line}" if isinstance(value, dict) else f"in the array at line {line}"
            yield from (Record(f"record {next(numbers)} ({where})", one) for one in _in(value))
        except (ValueError, RecursionError) as error:
            errors += 1
            end = next(_END_OF_VALUE.finditer(text, start)).start()
            at = line + text.count("\n", start, min(getattr(error, "pos", start), end))
            reason = getattr(error, "msg", "Too deep or too long").removesuffix(" at")
            problem = f"not valid JSON ({reason.removesuffix(' starting')})"
            rest = "; the rest is unread" if errors == MAX_SYNTAX_ERRORS else ""
            yield Record(f"record {next(numbers)} (line {at})", problem=problem + rest)


def _in(value: object) -> list[object]:
    """A page is an array, `--slurp` makes an array of pages, and a search's page has "items"."""
    if isinstance(value, dict) and "number" not in value:
        value = value.get("items", value)
    return [one for item in value for one in _in(item)] if isinstance(value, list) else [value]
