"""A few lines of a loop, and the reporter's word that it goes on."""

from classifiers.logs.detectors.attempts import usual, within_limit
from classifiers.logs.detectors.failures import items_of
from classifiers.logs.detectors.retries import HOT_SECONDS, ends_within, hosts_of, shown_gap
from classifiers.logs.detectors.sighting import Sighting, likely_if
from classifiers.logs.parsing.events import Event
from classifiers.logs.parsing.trace import ENDINGS, Trace, count, gaps, largest_groups, span
from classifiers.values import Observation

_LONGEST_CYCLE = 6  # events; a loop that is said to go on reaches the end of its excerpt
_SHORT_EXCERPT = 3  # events, of which one retry may stand for the loop
_FEWEST = 3  # lines, unless they say that they are retried
_FEWEST_FOR_A_PACE = 4
_SCHEDULE_SECONDS = 30
_SLOW_RETRY_SECONDS = 120


def find_told_loops(trace: Trace) -> list[Sighting]:
    def work(event: Event) -> list[object]:
        return [(tuple(items_of(trace, event)[:1]), hosts_of(event))]

    shapes = {event.shape for event in trace.events[-_LONGEST_CYCLE:]}
    troubles = [
        event
        for event in trace.events
        if event.shape in shapes
        and (event.has("retrying") or (event.has("failure", "death") and not event.has("probe")))
        and not event.has("gave-up", "unrelated")
    ]
    runs = (run for _, run in largest_groups(troubles, work, 1) if _goes_round(trace, run))
    found = [_judge(trace, run) for run in runs if trace.account.says("endless")]
    # The other lines of an item's cycle are no second fault.
    return [each for each in found if each.pattern == "poison-message"] or found


def _goes_round(trace: Trace, run: list[Event]) -> bool:
    last = run[-1]
    if last.has("retrying"):
        failing = any(
            event.has("failure", "warning") for event in (last, *trace.preceding(last, 2))
        )
        fewest = 1 if len(trace.events) <= _SHORT_EXCERPT and last.has("failure") else 2
        enough = count(run) >= (fewest if failing else _FEWEST)
    else:
        enough = count(run) >= _FEWEST or _cycles(trace, run)
    if not enough or 2 * len(run) <= len(trace.by_shape[last.shape]) or within_limit(run):
        return False
    surrenders = any(event.has("gave-up") for event in ends_within(trace, run))
    return not (surrenders or trace.outcome(run, *ENDINGS))


def _cycles(trace: Trace, run: list[Event]) -> bool:
    """Whether each round begins with one and the same line, which starts the work anew."""
    return len(run) > 1 and any(
        event.has("start", "taken-up", "dials", "retrying", "death")
        and not event.has("failure")
        and len(trace.by_shape[event.shape]) >= max(2, len(run) - 1)
        for event in trace.events[run[-2].index + 1 : run[-1].index]
    )


def _judge(trace: Trace, run: list[Event]) -> Sighting:
    last, told = run[-1], trace.account.says("endless")
    item = next((found for found in items_of(trace, last) if found.is_work), None)
    if item and last.has("failure") and not last.has("unreachable"):
        seen = Observation("same-failure", count(run), item.name, span(run))
        return Sighting("poison-message", "likely", seen, run, told=told)
    gap = usual(gaps(run)) if len(run) >= _FEWEST_FOR_A_PACE or span(run) else None
    fast = (gap is not None and gap <= HOT_SECONDS) or trace.account.says("fast")
    # Errors at other positions are work that advances, and slow ones are work on a schedule.
    hot = fast and len({event.all("unknown") for event in run}) == 1
    slow = (gap or 0) >= (_SLOW_RETRY_SECONDS if last.has("retrying") else _SCHEDULE_SECONDS)
    again = not slow and (last.has("retrying", "unreachable") or _cycles(trace, run))
    seen = Observation("repeated-line", count(run), None, span(run), shown_gap(run))
    return Sighting("unbounded-retry", likely_if(hot or again), seen, run, told=told)
