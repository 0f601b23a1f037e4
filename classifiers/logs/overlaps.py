"""Runs of recurring work that begin before the last one finished."""

from collections.abc import Hashable, Iterator
from itertools import pairwise
from statistics import median

from classifiers.logs.attempts import is_even
from classifiers.logs.events import Event
from classifiers.logs.trace import Sighting, Trace, count, gaps, largest_groups, span
from classifiers.values import Observation

_SHORTEST_INTERVAL = 0.2  # closer starts are one fan-out, not one run after another


def find_overlaps(trace: Trace) -> Iterator[Sighting]:
    yield from _admitted(trace)
    starts = [
        event
        for event in trace.having("start")
        if event.line > trace.complete_from
        and event.cues.isdisjoint(("finish", "failure", "retry", "skipped", "overlap", "progress"))
    ]
    for _, run in largest_groups(starts, _work, at_least=3):
        if _recurs(run) and (sighting := _paired(trace, run)):
            yield sighting
    gauges = [event for event in trace.events if _is_recurring(event) and event.all("in-flight")]
    for _, run in largest_groups(gauges, lambda event: [event.shape], at_least=4):
        if sighting := _piling_up(run):
            yield sighting


def _is_recurring(event: Event) -> bool:
    return "recurring" in event.cues or "scheduled" in event.cues


def _recurs(starts: list[Event]) -> bool:
    """Whether these are runs of one piece of work: by its name, or by the clock."""
    pace = gaps(starts)
    interval = median(pace) if pace else None
    if interval is not None and interval < _SHORTEST_INTERVAL:
        return False
    named = _is_recurring(starts[0])
    if named and len({start.all("item") for start in starts}) == 1:
        return True
    if not named and (starts[0].all("request", "handle") or "boot" in starts[0].cues):
        return False
    jobs = any(found.name.startswith(("job", "task")) for found in starts[0].ids("item"))
    return (interval or 0) >= (1 if named and not jobs else 5) and is_even(pace)


def _work(event: Event) -> list[Hashable]:
    # "digest #12" numbers a run; "digest of shop 12" names what it works on.
    targets = tuple(value for value in event.all("unknown") if f"#{value}" not in event.text)
    return [(event.shape, event.origin, _jobs(event), event.all("worker", "place"), targets)]


def _jobs(event: Event) -> tuple[str, ...]:
    """A scheduler gives each run a job id; elsewhere, another id means other work."""
    items = event.ids("item")
    numbers_runs = "recurring" in event.cues and all(item.name.startswith("id ") for item in items)
    return () if numbers_runs or "scheduled" in event.cues else event.all("item")


def _sighting(telling: bool, late: list[Event]) -> Sighting:
    seen = Observation("overlapping-runs", count(late), seconds=span(late))
    return Sighting("overlapping-poll", telling, seen, late)


def _admitted(trace: Trace) -> Iterator[Sighting]:
    """The log itself says that the last run is still going, and starts another all the same."""
    admissions = [
        event
        for event in trace.having("overlap")
        if "anyway" in event.cues and event.cues.isdisjoint(("skipped", "held-back"))
    ]
    for _, run in largest_groups(admissions, lambda event: [event.shape], at_least=2):
        yield _sighting(count(run) >= 3, run)


def _piling_up(run: list[Event]) -> Sighting | None:
    """The log counts the runs in flight, and the count only rises."""
    levels = [level for event in run if (level := event.number("in-flight")) is not None]
    rises = sum(after > before for before, after in pairwise(levels))
    falls = sum(after < before for before, after in pairwise(levels))
    if rises >= 3 and rises > 4 * falls and "backlog" not in run[0].cues:
        return _sighting(True, [event for event in run if (event.number("in-flight") or 0) > 1])
    return None


def _paired(trace: Trace, starts: list[Event]) -> Sighting | None:
    ends = _ends(trace, starts)
    if not ends:
        return None
    names = [_run_ids(start) for start in starts]
    shared = frozenset.intersection(*names)
    ended = {key: end for end in reversed(ends) for key in _run_ids(end) - shared}
    if len(set(names)) == len(names) and any(key in ended for name in names for key in name):
        late = _late_by_id(starts, [name - shared for name in names], ended)
        proven = True
    else:
        late, proven = _late_by_count(trace, starts, ends)
    # A stray overlap in a long, healthy log is no pile-up.
    if len(late) < 2 or (len(late) < 10 and 10 * len(late) < len(starts)):
        return None
    return _sighting(proven and (len(late) >= 3 or len(starts) <= 4), late)


def _run_ids(event: Event) -> frozenset[str]:
    return frozenset(event.all("run", "item", "request", "unknown"))


def _ends(trace: Trace, starts: list[Event]) -> list[Event]:
    first = starts[0]
    topic, where, jobs = first.shape.topic, first.all("worker"), _jobs(first)
    related = [
        shape
        for shape in trace.by_shape
        if shape is not first.shape and 2 * len(shape.topic & topic) >= max(1, min(len(topic), 3))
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
        and (not where or event.all("worker")[: len(where)] in ((), where))
        and (not jobs or event.all("item")[: len(jobs)] in ((), jobs))
    )
    return sorted(ends, key=lambda event: event.index)


def _late_by_id(
    starts: list[Event], names: list[frozenset[str]], ended: dict[str, Event]
) -> list[Event]:
    late, busy_until, unfinished = [], -1, False
    for start, name in zip(starts, names, strict=True):
        overlaps = start.index < busy_until or unfinished
        if overlaps:
            late.append(start)
        end = max((ended[key].index for key in name if key in ended), default=None)
        # A missing end may be a lost line: it counts only once overlap is proven.
        unfinished = overlaps and end is None
        busy_until = max(busy_until, end or -1)
    return late


def _late_by_count(
    trace: Trace, starts: list[Event], ends: list[Event]
) -> tuple[list[Event], bool]:
    interval = median(gaps(starts) or [0])
    durations = [took for end in ends if (took := end.seconds("duration")) is not None]
    if interval and durations and max(durations) <= interval:
        return [], False  # runs that had nothing to report left no line
    late, depth, unwinds, previous = [], 0, 0, None
    for event in sorted((*starts, *ends), key=lambda event: event.index):
        if event.shape is not starts[0].shape:
            unwinds += depth > 0 and previous is not None and previous.shape is event.shape
            depth = max(0, depth - 1)
        elif depth and previous and trace.restart(previous, event, "death", "boot"):
            depth = 1
        else:
            if depth:
                late.append(event)
            depth += 1
        previous = event
    slow = bool(interval and durations) and 2 * sum(d > interval for d in durations) >= len(
        durations
    )
    if slow or unwinds:
        return late, True
    return (late, False) if 2 * len(ends) >= len(starts) and depth >= 3 else ([], False)
