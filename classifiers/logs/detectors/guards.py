"""A breaker, cooldown or ban that refuses work and never reopens."""

from collections.abc import Iterator

from classifiers.logs.detectors.sighting import Bar, Sighting, likely_if
from classifiers.logs.parsing.events import Event
from classifiers.logs.parsing.trace import NEARBY, Trace, count, largest_groups, span
from classifiers.values import Level, Observation

_SECONDS_SHUT = Bar(likely=300, possible=120)
_UNTIMED = Bar(likely=20, possible=8)
_FEWEST = 3
_FEWEST_BY_TIME = 5
_FLOOD = 100  # refusals that no promised wait excuses
_USUAL_WAIT_SECONDS = 30


def find_latched_guards(trace: Trace) -> Iterator[Sighting | None]:
    for _, run in largest_groups(guard_refusals(trace), lambda event: [_targets(event)], _FEWEST):
        yield _judge(trace, run)


def guard_refusals(trace: Trace) -> list[Event]:
    return [
        event
        for event in trace.having("guard")
        if event.has("refusal")
        and not _lifts(event)
        and (event.has("skipped") or not event.has("guard-shut"))
    ]


def _lifts(event: Event) -> bool:
    return event.has("guard-lifted") and not event.has("skipped", "held-back", "failure")


def _judge(trace: Trace, run: list[Event]) -> Sighting | None:
    lifts = [e for e in trace.between("guard-lifted", run[0]) if _lifts(e) and _same(e, run[0])]
    run = [event for event in run if not lifts or event.index > lifts[-1].index]
    if count(run) < _FEWEST:
        return None
    well = _well(trace, run)
    if not well and trace.outcome(run, "effect", "success"):
        return None
    seconds, promised = span(run), _promised(trace, run)
    seen = Observation("guard-stays-shut", count(run), seconds=seconds)
    after = count([event for event in run if well and event.index > well.index])
    if after > 1 and (seconds is None or seconds >= (promised or _USUAL_WAIT_SECONDS)):
        level = likely_if(after >= _FEWEST or count(run) > _FEWEST)
        return Sighting("latched-guard", level, seen, run, well)
    by_time = None if _still_failing(trace, run) else _by_time(run, promised)
    return by_time and Sighting("latched-guard", by_time, seen, run)


def _by_time(run: list[Event], promised: float | None) -> Level | None:
    refused, seconds = count(run), span(run)
    overdue = seconds and promised and seconds > 2 * promised
    if refused < (_FLOOD if promised and not overdue else _FEWEST_BY_TIME):
        return None
    if overdue:
        return "likely"
    level = _UNTIMED.level(refused) if seconds is None else _SECONDS_SHUT.level(seconds)
    return "possible" if level and run[0].has("by-rule") else level


def _targets(event: Event) -> frozenset[str]:
    return frozenset(event.all("worker", "place"))


def _same(one: Event, other: Event) -> bool:
    return not (_targets(one) and _targets(other)) or bool(_targets(one) & _targets(other))


def _well(trace: Trace, run: list[Event]) -> Event | None:
    """A line, while the guard is shut, that says its cause has passed."""
    first = run[0]
    shut = next((event for event in trace.preceding(first, 6) if event.has("guard")), first)
    for event in trace.between("healthy", shut, run[-1])[:NEARBY]:
        # The program's own health endpoint says nothing about what the guard protects.
        if _same(event, first) and (event.topic & first.topic or not event.has("web-request")):
            return None if _still_failing(trace, run, since=event.index) else event
    return None


def _still_failing(trace: Trace, run: list[Event], since: int = 0) -> bool:
    """Whether the dependency itself fails in the later half of the run."""
    start = trace.events[max(since, run[len(run) // 2].index)]
    probes = trace.between("probe", start)[:NEARBY]
    return any(e.has("failure") and not e.has("guard") and _same(e, run[0]) for e in probes)


def _promised(trace: Trace, run: list[Event]) -> float | None:
    """How long the guard said that it would stay shut."""
    first = run[0]
    shut = [e for e in trace.preceding(first, 20) if e.has("guard") and e.shape is not first.shape]
    ahead = (event for event in (*shut[:1], first) if not event.has("elapsed"))
    return next(filter(None, (e.seconds("delay") or e.seconds("duration") for e in ahead)), None)
