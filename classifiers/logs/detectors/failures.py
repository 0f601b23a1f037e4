"""One item that fails with one error again and again."""

from collections.abc import Iterator

from classifiers.logs.detectors.attempts import (
    attempt_numbers,
    attempts_made,
    backs_off,
    is_even,
    usual,
    within_limit,
)
from classifiers.logs.detectors.sighting import Bar, Sighting
from classifiers.logs.parsing.events import Event, Id
from classifiers.logs.parsing.trace import ENDINGS, Trace, count, gaps, largest_groups, span
from classifiers.values import Observation

_RETRIED = Bar(likely=5, possible=4)
_SPREAD_OUT = Bar(likely=6, possible=5)  # with no word of a retry
_IN_A_BURST = Bar(likely=10, possible=5)
_MILD = Bar(likely=10, possible=8)  # it backs off, or no error is shown
_ENDED = Bar(possible=50)
_VAGUE_ID_ATTEMPTS = 8  # for a short id with no known name
_LONG_ID = 8
_FEWEST = 3
_OUTAGE_ITEMS = 4  # when this many items fail alike, the fault is in none of them
_MOST_CALLERS = 8
_REDELIVERY_SECONDS = 2  # anything faster is a connection's loop, not a queue's
_SCHEDULE_SECONDS = 5
_MENTIONS_READ = 50


def find_same_failures(trace: Trace) -> Iterator[Sighting | None]:
    failures = [
        event
        for event in trace.having("failure") + trace.having("retry", but=("failure", "success"))
        if not event.has("probe") and (event.has("retry") or not event.has("web-request"))
    ]
    groups = largest_groups(failures, lambda event: items_of(trace, event), _FEWEST)
    for item, run in groups:
        peers = sum(
            alike[0].shape is run[0].shape and 3 * count(alike) >= count(run)
            for other, alike in groups
            if other.role != "unknown"
        )
        if peers < _OUTAGE_ITEMS:
            yield _judge(trace, item, run)


def items_of(trace: Trace, event: Event) -> list[Id]:
    """What failed: named on the line, or else on the line that took it up."""
    if items := event.ids("item"):
        return items
    for earlier in trace.preceding(event, 2) if event.has("failure") else ():
        if earlier.shape is event.shape or earlier.has("success"):
            break
        if _takes_up(earlier) and (items := earlier.ids("item")):
            return items
    deliveries = [found for found in event.ids("request") if found.name.startswith("delivery")]
    return deliveries or [found for found in event.ids("unknown") if found.is_specific]


def _judge(trace: Trace, item: Id, run: list[Event]) -> Sighting | None:
    mentions = trace.about(item.key)
    if successes := [event for event in trace.about(item.key, None, run[-1]) if _succeeds(event)]:
        run = [event for event in run if event.index > successes[-1].index]
    if count(run) < _FEWEST or len({event.all("item") for event in run}) > 1 + len(run) // 10:
        return None  # the id is only the batch or the job in which different items fail
    cycle = [event for event in mentions if event.index >= run[0].index][:20]
    cycle += [run[0], *trace.following(run[0], 2)]
    bar = None if _is_bounded(run, mentions) else _bar(item, run, cycle, mentions[:_MENTIONS_READ])
    if bar is None:
        return None
    if _ends(trace, item, run):
        bar = _ENDED
    elif backs_off(run) or not any(e.has("failure") for e in cycle + trace.preceding(run[-1], 2)):
        bar = _MILD
    elif item.role == "unknown" and len(item.key) < _LONG_ID:
        bar = bar._replace(likely=max(bar.likely, _VAGUE_ID_ATTEMPTS))
    level = bar.level(attempts_made(run))
    failed = run[0].has("failure")
    seen = Observation("same-failure" if failed else "same-retry", count(run), item.name, span(run))
    return level and Sighting("poison-message", level, seen, run)


def _bar(item: Id, run: list[Event], cycle: list[Event], mentions: list[Event]) -> Bar | None:
    """None unless the program itself, and not its callers, brings the item back."""
    first, pace = run[0], gaps(run)
    retried = any(e.has("retry") for e in cycle) or len(set(attempt_numbers(run))) >= _FEWEST
    if not retried and len({e.all("unknown", "worker", "place") for e in run}) > _MOST_CALLERS:
        return None
    gap = usual(pace)
    hot = gap is not None and gap < _REDELIVERY_SECONDS
    returns = retried or sum(map(_takes_up, mentions)) >= _FEWEST
    if item.role == "unknown" and (not returns or hot or first.has("unreachable")):
        return None
    if returns and (item.is_queued or is_even(pace) or any(e.has("retry") for e in mentions)):
        return _RETRIED
    asked_for = first.all("status") and first.all("request") != run[-1].all("request")
    by_the_clock = (gap or 0) >= _SCHEDULE_SECONDS and is_even(pace)
    if first.has("unreachable") or asked_for or not (by_the_clock or item.is_queued):
        return None
    return _SPREAD_OUT if gap else _IN_A_BURST


def _takes_up(event: Event) -> bool:
    return event.has("taken-up", "start") and not event.has("failure")


def _succeeds(event: Event) -> bool:
    return event.has("success") and not event.has("retry", "taken-up", "start")


def _is_bounded(run: list[Event], mentions: list[Event]) -> bool:
    stated = [event for event in mentions if event.number("limit")][-1:]
    keeps_to = any(within_limit([e]) and count(run) <= (e.number("limit") or 0) + 1 for e in stated)
    return keeps_to or within_limit(run) or run[-1].has("gave-up")


def _ends(trace: Trace, item: Id, run: list[Event]) -> bool:
    """Whatever seems to end the run, it goes on if the log's last word on the item is a retry."""
    ending = trace.outcome(run, "skipped", *ENDINGS)
    last = trace.about(item.key)[-1]
    goes_on = last.has("retry") and not last.has(*ENDINGS)
    return ending is not None and not (goes_on and last.index >= ending.index)
