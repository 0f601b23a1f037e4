"""Processes, containers and connections that outlive their owner."""

import re
from collections import defaultdict
from collections.abc import Iterator

from classifiers.logs.detectors.sighting import Bar, Sighting
from classifiers.logs.parsing.events import Event
from classifiers.logs.parsing.listings import Row
from classifiers.logs.parsing.trace import Trace
from classifiers.values import Observation

_DEFUNCT = Bar(likely=3, possible=2)
_DEFUNCT_IN_TOP = Bar(likely=50, possible=10)
_LEFT_OVER = Bar(likely=3, possible=1)
_REPARENTED = Bar(possible=3)  # daemons and a container's workers have PID 1 for a parent too
_TOLD = Bar(likely=1)
_PILED_UP_AND_TOLD = Bar(likely=2)
_LONGEST_NAME = 60

_TOP = re.compile(r"\b(\d{1,7}) zombie\b")
_NOT_A_FIND = re.compile(r"\b(?:e?grep|ps|top)\b|^\[(?!.*<defunct>)|^-?(?:ba|z)?sh$")
_VARYING = re.compile(r"\d\w*")


def find_orphan_processes(trace: Trace) -> Iterator[Sighting | None]:
    alike: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in trace.rows:
        if "PID" in row.cells and (command := _command(row)) and not _NOT_A_FIND.search(command):
            alike[_VARYING.sub("", command)][row.cells["PID"]] = row
    yield from (_judge(trace, list(rows.values())) for rows in alike.values())
    left = list({event.all("pid"): event for event in trace.having("left-over")}.values())
    if tally := next(filter(None, (_TOP.search(event.text) for event in left)), None):
        seen = Observation("defunct-processes", int(tally[1]))
        level = _DEFUNCT_IN_TOP.level(seen.count)
        yield level and Sighting("orphan-process", level, seen, [Event.of(left[0].line, tally[0])])
    elif left:
        yield _sighting(
            trace, Observation("left-over-processes", len(left)), left, _LEFT_OVER, _TOLD
        )


def _command(row: Row) -> str:
    return row.cells.get("IMAGE") or row.cells.get("COMMAND", "")


def _judge(trace: Trace, rows: list[Row]) -> Sighting | None:
    name = _command(rows[0]).split()[0].strip("[]()").rpartition("/")[2][:_LONGEST_NAME]
    defunct = [r for r in rows if "<defunct>" in r.text or r.cells.get("STAT", "")[:1] == "Z"]
    reparented = [row for row in rows if row.cells.get("PPID") == "1"]
    if defunct:
        parents = {row.cells.get("PPID", "") for row in defunct}
        parent = int(*parents) if len(parents) == 1 and min(parents).isdecimal() else None
        seen = Observation("defunct-processes", len(defunct), name, pid=parent)
        rows, alone, told = defunct, _DEFUNCT, _TOLD
    elif reparented and all(row.cells.get("PID") != "1" for row in trace.rows):
        seen = Observation("reparented-processes", len(reparented), name)
        rows, alone, told = reparented, _REPARENTED, _TOLD
    else:
        seen = Observation("piled-up-processes", len(rows), name)
        alone, told = Bar(), _TOLD if rows[0].cells.get("STAT") == "LISTEN" else _PILED_UP_AND_TOLD
    command = _command(rows[0])
    shown = Event.of(rows[0].line, command if " " in command else rows[0].text)
    return _sighting(trace, seen, [shown], alone, told)


def _sighting(
    trace: Trace, seen: Observation, events: list[Event], alone: Bar, when_told: Bar
) -> Sighting | None:
    told = trace.account.says("left-behind") if when_told.level(seen.count) else None
    level = "likely" if told else alone.level(seen.count)
    return level and Sighting("orphan-process", level, seen, events, told=told)
