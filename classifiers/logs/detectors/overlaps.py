"""Runs of recurring work that begin before the last one finished."""

from collections.abc import Hashable, Iterator
from itertools import pairwise

from classifiers.logs.detectors.attempts import is_even, usual
from classifiers.logs.detectors.sighting import Sighting, likely_if
from classifiers.logs.parsing.cues import Cue
from classifiers.logs.parsing.events import Event
from classifiers.logs.parsing.trace import Trace, count, gaps, largest_groups, span
from classifiers.values import Observation

_NO_NEW_RUN: tuple[Cue, ...] = ("finish", "failure", "retry", "skipped", "overlap", "progress")
_FEWEST = 3
_SHORT_EXCERPT = 4  # starts, of which two late ones are enough
_STRAY = 10  # fewer late runs than this, and under one in this many, are no pile-up
_RISES_TO_A_FALL = 4
_FAN_OUT_SECONDS = 0.2  # closer starts are not one run after another
_NAMED_INTERVAL_SECONDS = 1
_UNNAMED_INTERVAL_SECONDS = 5


def find_overlaps(trace: Trace) -> Iterator[Sighting | None]:
    # The log itself says that the last run is still going, and starts another all the same.
    admissions = trace.having("overlap", but=("skipped", "held-back"))
    for _, run in largest_groups((e for e in admissions if e.has("anyway")), lambda _: [None], 2):
        yield _sighting(count(run) >= _FEWEST, run)
    starts = [e for e in trace.having("start", but=_NO_NEW_RUN) if e.line > trace.complete_from]
    for _, run in largest_groups(starts, _work, _FEWEST):
        yield _paired(trace, run) if _recurs(run) else None
    gauges = [e for e in trace.events if e.has("recurring", "scheduled") and e.all("in-flight")]
    for _, run in largest_groups(gauges, lambda _: [None], _FEWEST + 1):
        yield _piling_up(run)


def _recurs(starts: list[Event]) -> bool:
    """Whether these are runs of one piece of work: by its name, or by the clock."""
    first, interval = starts[0], usual(gaps(starts))
    if interval is not None and interval < _FAN_OUT_SECONDS:
        return False
    named = first.has("recurring", "scheduled")
    if named and len({start.all("item") for start in starts}) == 1:
        return True
    if not named and (first.all("request", "handle") or first.has("boot")):
        return False
    jobs = any(found.name.startswith(("job", "task")) for found in first.ids("item"))
    least = _NAMED_INTERVAL_SECONDS if named and not jobs else _UNNAMED_INTERVAL_SECONDS
    return (interval or 0) >= least and is_even(gaps(starts))


def _work(event: Event) -> list[Hashable]:
    # "digest #12" numbers a run; "digest of shop 12" names what it works on.
    targets = tuple(value for value in event.all("unknown") if f"#{value}" not in event.text)
    return [(event.origin, _jobs(event), event.all("worker", "place"), targets)]


def _jobs(event: Event) -> tuple[str, ...]:
    """A scheduler gives each run a job id; elsewhere, another id means other work."""
    numbers_runs = event.has("recurring") and all(
        item.name.startswith("id ") or f"#{item.key}" in event.text for item in event.ids("item")
    )
    return () if numbers_runs or event.has("scheduled") else event.all("item")


def _sighting(proven: bool, late: list[Event]) -> Sighting:
    seen = Observation("overlapping-runs", count(late), seconds=span(late))
    return Sighting("overlapping-poll", likely_if(proven), seen, late)


def _piling_up(run: list[Event]) -> Sighting | None:
    """The log counts the runs in flight, and the count only rises."""
    levels = [level for event in run if (level := event.number("in-flight")) is not None]
    rises = sum(after > before for before, after in pairwise(levels))
    falls = sum(after < before for before, after in pairwise(levels))
    if rises >= _FEWEST and rises > _RISES_TO_A_FALL * falls and not run[0].has("backlog"):
        return _sighting(True, [event for event in run if (event.number("in-flight") or 0) > 1])
    return None


def _paired(trace: Trace, starts: list[Event]) -> Sighting | None:
    if not (ends := _ends(trace, starts[0])):
        return None
    names = [_run_ids(start) for start in starts]
    shared = frozenset.intersection(*names)
    ended = {key: end for end in reversed(ends) for key in _run_ids(end) - shared}
    if len(set(names)) == len(names) and any(key in ended for name in names for key in name):
        late, proven = _late_by_id(starts, ended), True
    else:
        late, proven = _late_by_count(trace, starts, ends)
    if len(late) < max(2, min(_STRAY, len(starts) / _STRAY)):
        return None
    return _sighting(proven and (len(late) >= _FEWEST or len(starts) <= _SHORT_EXCERPT), late)


def _run_ids(event: Event) -> frozenset[str]:
    return frozenset(event.all("run", "item", "request", "unknown"))


def _ends(trace: Trace, first: Event) -> list[Event]:
    where, jobs = first.all("worker"), _jobs(first)
    shared_words = 2 if len(first.topic) > 2 else 1
    related = [
        shape
        for shape in trace.by_shape
        if shape is not first.shape and len(shape.topic & first.topic) >= shared_words
    ]
    # Where runs say that they finish, a success is only a step on the way.
    closing = "finish" if any("finish" in shape.cues for shape in related) else "success"
    ends = (
        event
        for shape in related
        if closing in shape.cues or "failure" in shape.cues
        for event in trace.by_shape[shape]
        if event.index > first.index
        and event.origin == first.origin
        and event.all("worker")[: len(where)] in ((), where)
        and event.all("item")[: len(jobs)] in ((), jobs)
    )
    return sorted(ends, key=lambda event: event.index)


def _late_by_id(starts: list[Event], ended: dict[str, Event]) -> list[Event]:
    late, busy_until, unfinished = [], -1, False
    for start in starts:
        overlaps = start.index < busy_until or unfinished
        if overlaps:
            late.append(start)
        end = max((ended[key].index for key in _run_ids(start) if key in ended), default=None)
        # A missing end may be a lost line: it counts only once overlap is proven.
        unfinished = overlaps and end is None
        busy_until = max(busy_until, end or -1)
    return late


def _late_by_count(
    trace: Trace, starts: list[Event], ends: list[Event]
) -> tuple[list[Event], bool]:
    interval = usual(gaps(starts))
    slow = [
        took > interval for e in ends if interval and (took := e.seconds("duration")) is not None
    ]
    if slow and not any(slow):
        return [], False  # runs that had nothing to report left no line
    late, depth, unwinds, previous = [], 0, False, starts[0]
    for event in sorted((*starts, *ends), key=lambda event: event.index):
        if event.shape is not starts[0].shape:
            unwinds |= depth > 0 and previous.shape is event.shape
            depth = max(0, depth - 1)
        elif depth and not trace.restart(previous, event, "death", "boot"):
            late.append(event)
            depth += 1
        else:
            depth = 1
        previous = event
    if unwinds or (slow and 2 * sum(slow) >= len(slow)):
        return late, True
    return late if 2 * len(ends) >= len(starts) and depth >= _FEWEST else [], False
