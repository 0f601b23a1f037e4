"""One item that fails with one error again and again."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from classifiers.logs.attempts import (
    attempt_numbers,
    attempts_made,
    backs_off,
    is_even,
    within_limit,
)
from classifiers.logs.events import Event, Id, is_queued
from classifiers.logs.shapes import Shape
from classifiers.logs.trace import ENDINGS, Sighting, Trace, count, gaps, largest_groups, span
from classifiers.values import Observation

_OUTAGE_ITEMS = 4


def find_same_failures(trace: Trace) -> Iterator[Sighting]:
    def keys(event: Event) -> list[tuple[Shape, Id]]:
        return [(event.shape, item) for item in _items(trace, event)]

    failures = [
        event
        for event in trace.having("failure") + _quiet_retries(trace)
        if "probe" not in event.cues and ("web-request" not in event.cues or "retry" in event.cues)
    ]
    groups = largest_groups(failures, keys, at_least=3)
    peers: dict[Shape, list[int]] = defaultdict(list)
    for (shape, item), run in groups:
        if item.role != "unknown":
            peers[shape].append(count(run))
    for (shape, item), run in groups:
        # When many items fail alike, the fault is in none of them.
        if sum(3 * other >= count(run) for other in peers[shape]) < _OUTAGE_ITEMS and (
            sighting := _judge(trace, item, run)
        ):
            yield sighting


def _quiet_retries(trace: Trace) -> list[Event]:
    return [
        event for event in trace.having("retry") if event.cues.isdisjoint(("failure", "success"))
    ]


def _items(trace: Trace, event: Event) -> list[Id]:
    """What failed: named on the line, or else on the line that took it up."""
    if items := event.ids("item"):
        return items
    if "failure" in event.cues:
        for earlier in trace.preceding(event, 2):
            if earlier.shape is event.shape or "success" in earlier.cues:
                break
            if _takes_up(earlier) and (items := earlier.ids("item")):
                return items
    if deliveries := [found for found in event.ids("request") if found.name.startswith("delivery")]:
        return deliveries
    return [found for found in event.ids("unknown") if sum(map(str.isdigit, found.name)) >= 3]


def _judge(trace: Trace, item: Id, run: list[Event]) -> Sighting | None:
    mentions = trace.about(item.key, None)
    successes = [event for event in mentions if _succeeds(event) and event.index < run[-1].index]
    if successes:
        run = [event for event in run if event.index > successes[-1].index]
    if count(run) < 3 or len({event.all("item") for event in run}) > 1 + len(run) // 10:
        return None  # the id is only the batch or the job in which different items fail
    cycle = [event for event in mentions if event.index >= run[0].index][:20]
    cycle += trace.following(run[0], 2)
    counted = [event for event in mentions if event.number("limit")]
    if within_limit(run) or "gave-up" in run[-1].cues or (counted and _keeps_to(counted, run)):
        return None
    retried = any("retry" in event.cues for event in (run[0], *cycle))
    retried |= len(set(attempt_numbers(run))) >= 3
    taken_up = sum(_takes_up(event) for event in mentions[:50]) >= 3
    pace = gaps(run)
    if not retried and len({event.all("unknown", "worker", "place") for event in run}) > 8:
        return None
    unreachable = "unreachable" in run[0].cues
    if item.role == "unknown" and (not retried or unreachable or (pace and median(pace) < 2)):
        return None
    if not is_queued(item) and not any("retry" in event.cues for event in mentions[:50]):
        taken_up &= bool(pace) and is_even(pace)
        retried &= bool(pace) and is_even(pace)
    if not (retried or taken_up):
        asked_for = run[0].all("status") and run[0].all("request") != run[-1].all("request")
        by_the_clock = bool(pace) and median(pace) >= 5 and is_even(pace)
        if unreachable or asked_for or not (by_the_clock or is_queued(item)):
            return None
    made = attempts_made(run)
    seen = Observation("same-failure", count(run), item.name, span(run))
    ending = trace.outcome(run, "skipped", *ENDINGS)
    if ending and not _goes_on(trace.about(item.key, trace.events[ending.index - 1])):
        return Sighting("poison-message", False, seen, run) if made >= 50 else None
    if backs_off(run):
        telling, suggestive = made >= 10, made >= 8
    elif retried or taken_up:
        telling, suggestive = made >= 5, made >= 4
    else:
        spread = bool(pace) and median(pace) > 0
        telling, suggestive = made >= (6 if spread else 10), made >= 5
    if item.role == "unknown" and len(item.key) < 8:
        telling &= made >= 8
    if not any("failure" in event.cues for event in (run[0], *cycle, *trace.preceding(run[-1], 2))):
        telling, suggestive = telling and made >= 10, suggestive and made >= 8
    return Sighting("poison-message", telling, seen, run) if suggestive else None


def _takes_up(event: Event) -> bool:
    return "failure" not in event.cues and not event.cues.isdisjoint(("taken-up", "start"))


def _succeeds(event: Event) -> bool:
    return "success" in event.cues and event.cues.isdisjoint(("retry", "taken-up", "start"))


def _keeps_to(counted: list[Event], run: list[Event]) -> bool:
    limit = counted[-1].number("limit") or 0
    return within_limit([counted[-1]]) and count(run) <= limit + 1


def _goes_on(later: list[Event]) -> bool:
    """Whether the log's last word on the item is a retry, whatever else seemed to end it."""
    return bool(later) and "retry" in later[-1].cues and later[-1].cues.isdisjoint(ENDINGS)
