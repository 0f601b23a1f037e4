"""Retries whose gaps do not grow, or that never end."""

import re
from collections.abc import Hashable, Iterator
from itertools import pairwise

from classifiers.logs.detectors.attempts import (
    attempt_numbers,
    attempts_made,
    backs_off,
    is_even,
    rises,
    usual,
    waits,
    within_limit,
)
from classifiers.logs.detectors.sighting import Bar, Sighting, likely_if
from classifiers.logs.parsing.events import Event
from classifiers.logs.parsing.trace import ENDINGS, Trace, count, gaps, largest_groups, span
from classifiers.values import Observation

_HOT = Bar(likely=6, possible=6)
_FLAT = Bar(likely=8, possible=6)
_UNTIMED = Bar(likely=10)
_GROWING = Bar(likely=15, possible=12)
_SLOW = Bar(likely=20, possible=12)
_UNANNOUNCED = Bar(likely=20, possible=12)
_ENDED = Bar(likely=200, possible=60)  # `likely` only if it was hot
_FEWEST = 3
HOT_SECONDS = 1
_BRISK_SECONDS = 5
_SLOW_SECONDS = 60
_PAUSE_SECONDS = 600  # and this many usual gaps part two outages
_PAUSE_GAPS = 20
_USUAL_LIMIT = 5  # counters up to this may belong to separate calls
_SHORT_RUN = 12
_UNSTOPPED_RUN = 30  # an unknown line no longer passes for the end of one this long
_FLAPS = 5
_CLIENT_PORT = re.compile(r":\d{5}\b")  # new for each connection


def find_retry_loops(trace: Trace) -> Iterator[Sighting | None]:
    for _, run in largest_groups(trace.having("retry", but=("gave-up",)), _operation, _FEWEST):
        yield _judge(trace, _last_stretch(run))
    refused = trace.having("unreachable", but=("retry", "probe", "web-request", "gave-up"))
    for _, run in largest_groups(refused, _operation, _UNANNOUNCED.possible):
        yield _judge_unannounced(trace, _last_stretch(run))


def _operation(event: Event) -> Iterator[Hashable]:
    """Lines about different things are no loop, however alike."""
    # Each attempt may have a request id of its own, but then it is not the first attempt.
    if (event.number("attempt") or 0) > _USUAL_LIMIT:
        yield event.all("item", "worker")
    # An unnamed small number on a retry line is more often its counter than an id.
    unnamed = tuple(value for value in event.all("unknown") if len(value) > 2)
    ids = event.all("item", "worker", "request", "handle") + unnamed
    yield event.origin, ids, hosts_of(event)
    if tags := _tags(event):
        yield event.origin, tuple(value for value in ids if value not in tags), hosts_of(event)


def _tags(event: Event) -> list[str]:
    """Ids that may be new for each attempt."""
    pairs = zip(event.shape.slots, event.values, strict=True)
    return [value for slot, value in pairs if slot.noun in ("tag", "trace", "correlation")]


def hosts_of(event: Event) -> tuple[str, ...]:
    return tuple(_CLIENT_PORT.sub("", place) for place in event.all("place"))


def _last_stretch(run: list[Event]) -> list[Event]:
    """Drops earlier, separate outages, unless one of them is larger."""
    stretches = [[run[0]]]
    pause = max(_PAUSE_SECONDS, _PAUSE_GAPS * (usual(waits(run)) or 0))
    for before, after in pairwise(run):
        if ((after.time or 0) - (before.time or 0)) / before.repeats > pause:
            stretches.append([])
        stretches[-1].append(after)
    return max(reversed(stretches), key=count)


def _judge(trace: Trace, run: list[Event]) -> Sighting | None:
    ends = ends_within(trace, run)
    if ends and not _flaps(run, ends):
        run = [event for event in run if event.index > ends[-1].index]
    if count(run) < _FEWEST or within_limit(run) or _many_callers(run):
        return None
    last = run[-1]
    if not any(e.has("retrying", "failure", "warning") for e in (last, *trace.preceding(last, 3))):
        return None
    # Lines that may be about different things are one loop only by a counter or by the clock.
    tagged = _tags(last) != _tags(run[0]) and not is_even(gaps(run))
    if (last.hides_someone or tagged) and not attempt_numbers(run):
        return None
    level = _bar(trace, run).level(attempts_made(run))
    seen = Observation("flat-retries", count(run), None, span(run), shown_gap(run))
    if backs_off(run):
        seen = Observation("endless-retries", count(run), seconds=span(run))
    return level and Sighting("unbounded-retry", level, seen, run)


def _bar(trace: Trace, run: list[Event]) -> Bar:
    last, gap = run[-1], usual(waits(run))
    hot = last.has("at-once") or (gap is not None and gap <= HOT_SECONDS)
    if trace.outcome(run, *ENDINGS) or (attempts_made(run) < _UNSTOPPED_RUN and _stops(trace, run)):
        return Bar() if backs_off(run) else _ENDED if hot else Bar(possible=_ENDED.possible)
    if backs_off(run):
        return _GROWING
    if (gap or 0) > _SLOW_SECONDS:
        failing = any(
            event.has("failure", "warning")
            and (last.time or 0) - (event.time or 0) < _BRISK_SECONDS
            for event in (last, *trace.preceding(last, 1))
        )
        return _SLOW if failing and is_even(waits(run)) else Bar()
    if gap is None and not attempt_numbers(run):
        return _UNTIMED
    return _HOT if hot else _FLAT


def _judge_unannounced(trace: Trace, run: list[Event]) -> Sighting | None:
    """Failures to connect with no word of a retry. Only a machine's even pace gives it away."""
    gap, even = usual(waits(run)), is_even(waits(run))
    hot = (span(run) or 0) / count(run) < HOT_SECONDS
    if count(run) < _UNANNOUNCED.possible or gap is None or gap > _BRISK_SECONDS:
        return None
    if not (even or hot) or any(event.has("retry") for event in trace.following(run[0], 3)):
        return None
    if backs_off(run) or ends_within(trace, run) or trace.outcome(run, *ENDINGS):
        return None
    level = likely_if(count(run) >= _UNANNOUNCED.likely or (even and 0 < gap <= HOT_SECONDS))
    seen = Observation("repeated-line", count(run), None, span(run), shown_gap(run))
    return Sighting("unbounded-retry", level, seen, run)


def _stops(trace: Trace, run: list[Event]) -> bool:
    """Whether a short run ends in a line that the log has not shown before."""
    last = run[-1]
    # Where other lines come between the retries, the next line is just another of those.
    steps = {after.line - before.line for before, after in pairwise(run)}
    alone = len(steps) == 1 and not any(
        len(trace.by_shape[event.shape]) == 1 for event in trace.events[run[0].index : last.index]
    )
    for event in trace.following(last, 8):
        if event.has("retry") or len(trace.by_shape[event.shape]) > 1:
            continue
        # With nothing between the retries, the next words are no part of an attempt.
        goes_on = (steps == {1} and event.topic) or None not in (event.time, last.time)
        adjacent = alone and event.line == last.line + 1 and goes_on
        decisive = event.has("failure", "death") or count(run) < _SHORT_RUN
        if (adjacent and decisive and not event.ids("item")) or event.topic & trace.topic(run):
            return True
    return False


def shown_gap(run: list[Event]) -> float | None:
    gap = usual(waits(run)) or (span(run) or 0) / count(run)
    return round(gap, 3) or None


def ends_within(trace: Trace, run: list[Event]) -> list[Event]:
    """Successes and surrenders that show the run to be many short ones."""
    numbers = attempt_numbers(run)
    topic = trace.topic(run)

    def ends(before: Event, event: Event) -> bool:
        if not event.has("success") or event.has("probe", "retry", "start"):
            return event.has("gave-up", "recovered")
        answers = event.index == before.index + 1 and event.ids() == before.ids()
        # With an id of its own it is some other request, which shares no more than that stem.
        shared = event.topic & topic - ({"ques"} if event.ids("request") else set())
        on_topic = bool(shared) and event.ids("item") in ([], before.ids("item"))
        return on_topic or (answers and len(numbers) > 2) or event.has("gave-up", "recovered")

    return [
        event
        for before, after in pairwise([] if rises(numbers) else run[-500:])
        for event in trace.following(before, min(20, after.index - before.index - 1))
        if ends(before, event)
    ]


def _flaps(run: list[Event], ends: list[Event]) -> bool:
    """Connects, drops and connects again, every few seconds."""
    connects = all(end.topic & {"conn", "连接"} for end in ends) and not ends[-1].has("gave-up")
    brisk = span(run) is not None and (usual(waits(run)) or 0) <= _BRISK_SECONDS
    return connects and brisk and len(ends) >= _FLAPS


def _many_callers(run: list[Event]) -> bool:
    """Counters that keep starting over, at an uneven pace, belong to separate calls."""
    numbers, pace = attempt_numbers(run), sorted(waits(run)) or [0]
    if not numbers or max(numbers) > _USUAL_LIMIT:
        return False
    uneven = pace[len(pace) * 9 // 10] > max(2 * _BRISK_SECONDS, 3 * (usual(pace) or 0))
    return uneven or (len(set(numbers)) > 1 and count(run) < _SHORT_RUN)
