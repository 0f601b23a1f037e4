"""Reads the tables that ps, top, tasklist, lsof, docker, kubectl and pm2 print."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_LONGEST_ROW = 400
_LONGEST_LISTING = 200_000  # characters; a longer text is a log
_SIGN = re.compile(r"PID|RESTARTS|CONTAINER ID|↺|<defunct>|\.exe |pgrep|COUNT|IPv[46]|│|:\d\d[:. ]")
_HEADER = re.compile(r"\bP?PID\b.*\b(?:COMMAND|CMD|COMM|ARGS)\b|^COMMAND +PID\b")
_WIDE_HEADER = re.compile(r"  (?:RESTARTS|COUNT)  |^CONTAINER ID  |│ (?:↺|restart) ")
_WIDE_GAP = re.compile(r" *│ *| {2,}|\t")
_COLUMNS = {
    "CMD": "COMMAND", "COMM": "COMMAND", "ARGS": "COMMAND", "S": "STAT", "STATE": "STAT",
    "↺": "RESTARTS", "RESTART": "RESTARTS", "CONTAINER ID": "PID",
}  # fmt: skip
# What is left of a listing that went through grep has no header.
_BARE_ROWS = tuple(
    map(
        re.compile,
        (
            r"\S+ +(?P<PID>\d+) +[\d.]+ +[\d.]+ +\d+ +\d+ +\S+ +(?P<STAT>\S+) +\S+ +\d+:[\d:.]+"
            r" +(?P<COMMAND>.+)",  # ps aux
            r"\S+ +(?P<PID>\d+) +(?P<PPID>\d+) +\d+ +\S+ +\S+ +\d+:[\d:.]+ +(?P<COMMAND>.+)",  # -ef
            r"(?P<PID>\d+) +(?:\?+|pts/\d+|tty\w+) +(?:(?P<STAT>\S{1,4}) +)?\d+:[\d:.]+"
            r" +(?P<COMMAND>.+)",  # ps ax
            r"(?P<COMMAND>\S+\.exe) +(?P<PID>\d+) +\S+ +\d+ +[\d,. ]+K",  # tasklist
            r"(?P<COMMAND>\S+) +(?P<PID>\d+) +\S+ +\d+\w +IPv[46] .*\((?P<STAT>\w+)\)",  # lsof
            r"(?P<PID>\d+) .*? (?P<COMMAND>\S+ <defunct>)",
        ),
    )
)


class Row(NamedTuple):
    line: int
    text: str
    cells: dict[str, str]  # by the column's name, in capitals


def read_rows(text: str, first_line: int = 1) -> Iterator[Row]:
    if (
        ("  " not in text and "\n" not in text)
        or len(text) > _LONGEST_LISTING
        or not _SIGN.search(text)
    ):
        return
    header: list[str] = []
    wide = False
    for number, whole in enumerate(text.split("\n"), first_line):
        line = whole.strip()[:_LONGEST_ROW]
        if _WIDE_HEADER.search(line) or _HEADER.search(line):
            wide = bool(_WIDE_HEADER.search(line))
            names = _WIDE_GAP.split(line.upper()) if wide else line.split()
            header = [_COLUMNS.get(name, name) for name in names]
        elif "pgrep" in line:
            header, wide = ["PID", "COMMAND"], False
        elif cells := _bare(line) or _under(header, line, wide):
            yield Row(number, line, cells)


def _bare(line: str) -> dict[str, str]:
    found = next(filter(None, (form.match(line) for form in _BARE_ROWS)), None)
    return found.groupdict("") if found else {}


def _under(header: list[str], line: str, wide: bool) -> dict[str, str]:
    values = _WIDE_GAP.split(line) if wide else line.split(None, len(header) - 1)
    cells = dict(zip(header, values, strict=False))
    if wide:  # a cell at the end may be empty
        return cells if 2 * len(values) > len(header) else {}
    return cells if len(values) == len(header) and cells.get("PID", "").isdigit() else {}
