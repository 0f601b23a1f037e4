"""Retries whose gaps do not grow, or that never end."""

import re
from collections.abc import Hashable, Iterator
from itertools import pairwise
from statistics import median

from classifiers.logs.attempts import (
    attempt_numbers,
    attempts_made,
    backs_off,
    is_even,
    waits,
    within_limit,
)
from classifiers.logs.events import Event
from classifiers.logs.trace import ENDINGS, Sighting, Trace, count, largest_groups, span
from classifiers.values import Observation

_HOT_SECONDS = 1.0
_SLOW_SECONDS = 60.0
_PAUSE_SECONDS = 600.0
_CLIENT_PORT = re.compile(r":\d{5}\b")  # new for each connection


def find_retry_loops(trace: Trace) -> Iterator[Sighting]:
    retries = [event for event in trace.having("retry") if "gave-up" not in event.cues]
    refused = [
        event
        for event in trace.having("unreachable")
        if event.cues.isdisjoint(("retry", "probe", "web-request", "gave-up"))
    ]
    for _, run in largest_groups(retries, _operation, at_least=3):
        if sighting := _judge(trace, _last_stretch(run)):
            yield sighting
    for _, run in largest_groups(refused, _operation, at_least=12):
        if sighting := _judge_unannounced(trace, _last_stretch(run)):
            yield sighting


def _operation(event: Event) -> list[Hashable]:
    """Lines about different things are no loop, however alike."""
    # Each attempt may have a request id of its own, but then it is not the first attempt.
    if (event.number("attempt") or 0) > 5:
        return [(event.shape, event.all("item", "worker")), _exactly(event)]
    return [_exactly(event)]


def _exactly(event: Event) -> Hashable:
    hosts = tuple(_CLIENT_PORT.sub("", place) for place in event.all("place"))
    ids = event.all("item", "worker", "request", "handle") + hosts
    # An unnamed small number on a retry line is more often its counter than an id.
    return event.shape, event.origin, ids, tuple(v for v in event.all("unknown") if len(v) > 2)


def _last_stretch(run: list[Event]) -> list[Event]:
    """Drops earlier, separate outages, unless one of them is larger."""
    stretches = [[run[0]]]
    usual = median(waits(run) or [0])
    for before, after in pairwise(run):
        pause = (after.time or 0) - (before.time or 0)
        if pause / before.repeats > max(_PAUSE_SECONDS, 20 * usual):
            stretches.append([])
        stretches[-1].append(after)
    return max(reversed(stretches), key=count)


def _judge(trace: Trace, run: list[Event]) -> Sighting | None:
    if count(run) < 3:
        return None
    ends = _ends_within(trace, run)
    if ends and not _flaps(run, ends):
        run = [event for event in run if event.index > ends[-1].index]
    if count(run) < 3 or within_limit(run) or _many_callers(run):
        return None
    made = attempts_made(run)
    pace = waits(run)
    gap = median(pace) if pace else None
    hot = "at-once" in run[-1].cues or (gap is not None and gap <= _HOT_SECONDS)
    growing = backs_off(run)
    troubled = (run[-1], *trace.preceding(run[-1], 3))
    if all(event.cues.isdisjoint(("retrying", "failure", "warning")) for event in troubled):
        return None
    if trace.outcome(run, *ENDINGS) or (made < 30 and _stops(trace, run)):
        telling, suggestive = hot and made >= 200, not growing and made >= 60
    elif growing:
        telling, suggestive = made >= 15, made >= 12
    elif gap is not None and gap > _SLOW_SECONDS:
        own = [event for event in troubled[:2] if (run[-1].time or 0) - (event.time or 0) < 5]
        failing = any(not event.cues.isdisjoint(("failure", "warning")) for event in own)
        telling, suggestive = made >= 20, made >= 12 and failing and is_even(pace)
    elif gap is None and not attempt_numbers(run):
        telling, suggestive = made >= 10, made >= 10
    else:
        telling, suggestive = made >= (6 if hot else 8), made >= 6
    if not suggestive or (run[-1].hides_someone and not attempt_numbers(run)):
        return None
    if growing:
        seen = Observation("endless-retries", count(run), seconds=span(run))
    else:
        seen = Observation("flat-retries", count(run), None, span(run), _shown(gap, run))
    return Sighting("unbounded-retry", telling, seen, run)


def _judge_unannounced(trace: Trace, run: list[Event]) -> Sighting | None:
    """Failures to connect with no word of a retry. Only a machine's even pace gives it away."""
    pace = waits(run)
    if count(run) < 12 or not pace or _ends_within(trace, run):
        return None
    if any("retry" in event.cues for event in trace.following(run[0], 3)):
        return None
    gap = median(pace)
    even = is_even(pace)
    hot = (span(run) or 0) / count(run) < _HOT_SECONDS
    if gap > 5 or not (even or hot) or backs_off(run) or trace.outcome(run, *ENDINGS):
        return None
    seen = Observation("flat-retries", count(run), None, span(run), _shown(gap, run))
    return Sighting("unbounded-retry", count(run) >= 20 or (even and 0 < gap <= 1), seen, run)


def _stops(trace: Trace, run: list[Event]) -> bool:
    """Whether a short run ends in a line that the log has not shown before."""
    last = run[-1]
    for event in trace.following(last, 8):
        if "retry" in event.cues or len(trace.by_shape[event.shape]) > 1:
            continue
        adjacent = event.line == last.line + 1 and None not in (event.time, last.time)
        decisive = not event.cues.isdisjoint(("failure", "death")) or count(run) < 12
        if event.shape.topic & trace.topic(run) or (
            adjacent and decisive and not event.ids("item")
        ):
            return True
    return False


def _shown(gap: float | None, run: list[Event]) -> float | None:
    if gap == 0 and (seconds := span(run)):
        gap = seconds / count(run)
    return round(gap, 3) if gap else None


def _ends_within(trace: Trace, run: list[Event]) -> list[Event]:
    """Successes and surrenders that show the run to be many short ones."""
    numbers = attempt_numbers(run)
    if len(numbers) > 2 and all(before < after for before, after in pairwise(numbers)):
        return []
    topic = trace.topic(run)
    starts_over = len(numbers) > 2
    ends = []
    for before, after in pairwise(run[-500:]):
        for event in trace.following(before, min(20, after.index - before.index - 1)):
            if "gave-up" in event.cues or "recovered" in event.cues:
                ends.append(event)
            elif "success" in event.cues and event.cues.isdisjoint(("probe", "retry", "start")):
                at_once = (
                    event.index == before.index + 1 and starts_over and event.ids() == before.ids()
                )
                other = event.ids("item") and event.ids("item") != before.ids("item")
                if at_once or (event.shape.topic & topic and not other):
                    ends.append(event)
    return ends


def _flaps(run: list[Event], ends: list[Event]) -> bool:
    """Connects, drops and connects again, every few seconds."""
    pace = waits(run) if span(run) else []
    connects = all({"conn"} & end.shape.topic or "连接" in end.shape.topic for end in ends)
    return (
        connects
        and "gave-up" not in ends[-1].cues
        and len(ends) >= 5
        and bool(pace)
        and median(pace) <= 5
    )


def _many_callers(run: list[Event]) -> bool:
    """Counters that keep starting over, at an uneven pace, belong to separate calls."""
    numbers = attempt_numbers(run)
    if not numbers or max(numbers) > 5:
        return False
    pace = sorted(waits(run))
    if len(set(numbers)) > 1 and count(run) < 12:
        return True
    return bool(pace) and pace[len(pace) * 9 // 10] > max(10, 3 * median(pace))
