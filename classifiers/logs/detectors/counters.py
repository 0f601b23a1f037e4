"""One line whose own counter proves a loop."""

import re
from collections.abc import Iterator

from classifiers.logs.detectors.attempts import NO_REAL_LIMIT
from classifiers.logs.detectors.sighting import Bar, Sighting
from classifiers.logs.parsing.events import Event
from classifiers.logs.parsing.listings import Row
from classifiers.logs.parsing.roles import seconds_in
from classifiers.logs.parsing.trace import ENDINGS, Trace
from classifiers.values import Observation

_COUNTER = Bar(likely=200, possible=30)
_FEWEST_ATTEMPTS = 20  # enough if the reporter says that they go on
_TALLY = Bar(likely=1_000, possible=200)
_BRISK_SECONDS = 20  # a slower tally is a controller's capped backoff
_LARGEST_COUNTER = 9_999_999
_RECENT_SECONDS = 3_600
_STATUS_LINES = 5  # events above a restart count that describe the same container

_RESTARTS = re.compile(r"(?i)(?:restart.?count(?:er is at)?|NRestarts)\W{1,4}(\d{1,9})\b")
_CRASHING = re.compile(r"CrashLoop|\b(?:Error|errored|OOMKilled)\b")
_NAMES_AN_ITEM = re.compile(r"(?i)\bretrying[ :=#]+\d+\b(?![/)])")
_UNIT = re.compile(r"[\w@.-]+\.service")
_TALLIED = re.compile(
    r"\bx(\d{1,9}) over (\w+)|\b(\d{1,9}) (?:times in a row|consecutive|(?:re\w+ )?attempt\(s\))"
)
_RESTARTS_CELL = re.compile(r"(\d{1,9})(?: \((\w+) ago\))?")


def find_high_counters(trace: Trace) -> Iterator[Sighting | None]:
    for run in trace.by_shape.values():
        last = run[-1]
        if last.has("retry", "failure") and not last.has("gave-up", "unrelated"):
            yield _restarts(trace, last) or _tally(trace, last) or _attempts(trace, run)
    yield from (_in_a_table(trace, row) for row in trace.rows)


def _sighting(
    trace: Trace, pattern: str, seen: Observation, event: Event, under_way: bool = True
) -> Sighting | None:
    level = (_COUNTER if under_way else _TALLY).level(seen.count)
    # A supervisor backs off, so a few dozen restarts are any program that cannot start.
    told = trace.account.says("endless") if seen.kind == "attempt-count" else None
    level = "likely" if told else level
    return level and Sighting(pattern, level, seen, [event], told=told)


def _restarts(trace: Trace, event: Event) -> Sighting | None:
    if not (counter := _RESTARTS.search(event.text)):
        return None
    unit = _UNIT.search(event.text)
    seen = Observation("restart-count", int(counter[1]), unit[0] if unit else None)
    near = (event, *trace.preceding(event, _STATUS_LINES))
    under_way = any(e.has("retrying") or _CRASHING.search(e.text) for e in near)
    return _sighting(trace, "unbounded-retry", seen, event, under_way)


def _tally(trace: Trace, event: Event) -> Sighting | None:
    if not event.has("failure", "retrying") or not (tally := _TALLIED.search(event.text)):
        return None
    seen = Observation(
        "failure-count", int(tally[1] or tally[3]), seconds=seconds_in(tally[2] or "")
    )
    slow = (seen.seconds or 0) > _BRISK_SECONDS * seen.count
    level = (Bar(possible=_TALLY.possible) if slow else _TALLY).level(seen.count)
    if not level or trace.outcome([event], *ENDINGS):
        return None
    return Sighting("unbounded-retry", level, seen, [event])


def _attempts(trace: Trace, run: list[Event]) -> Sighting | None:
    event = run[-1]
    made, limit = event.number("attempt") or 0, event.number("limit") or NO_REAL_LIMIT
    if made < _FEWEST_ATTEMPTS or made <= limit + 1 <= NO_REAL_LIMIT:
        return None
    # "Retrying 8841" names what is retried, and so does a number that never moves.
    stands_still = len(run) > 1 and run[-2].number("attempt") == made
    if stands_still or made > _LARGEST_COUNTER or _NAMES_AN_ITEM.search(event.text):
        return None
    troubled = any(e.has("failure", "warning") for e in (event, *trace.preceding(event, 1)))
    if not (troubled or event.topic & {"conn", "重连"}) or trace.outcome(
        [event], "effect", *ENDINGS
    ):
        return None
    item = next((found for found in event.ids("item") if not event.has("unreachable")), None)
    seen = Observation("attempt-count", made, item.name if item else None)
    return _sighting(trace, "poison-message" if item else "unbounded-retry", seen, event)


def _in_a_table(trace: Trace, row: Row) -> Sighting | None:
    event = Event.of(row.line, row.text)
    if (times := row.cells.get("COUNT", "")).isdecimal() and row.cells.get("TYPE") == "Warning":
        level = _TALLY.level(int(times))
        seen = Observation("failure-count", int(times))
        return level and Sighting("unbounded-retry", level, seen, [event])
    if not (cell := _RESTARTS_CELL.fullmatch(row.cells.get("RESTARTS", ""))):
        return None
    # What is not crashing now may have gathered its restarts over years.
    since = seconds_in(cell[2] or row.cells.get("UPTIME", ""))
    if (since or 0) > _RECENT_SECONDS:
        return None
    name = row.cells.get("NAME") or row.cells.get("APP NAME")
    seen = Observation("restart-count", int(cell[1]), name)
    under_way = since is not None or bool(_CRASHING.search(row.text))
    return _sighting(trace, "unbounded-retry", seen, event, under_way)
