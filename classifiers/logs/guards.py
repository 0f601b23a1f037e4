"""A breaker, cooldown or ban that refuses work and never reopens."""

from collections.abc import Iterator

from classifiers.logs.events import Event
from classifiers.logs.trace import Sighting, Trace, count, largest_groups, span
from classifiers.values import Observation

_LONG_SECONDS = 300
_BRIEF_SECONDS = 120


def find_latched_guards(trace: Trace) -> Iterator[Sighting]:
    refusals = [
        event
        for event in trace.having("guard")
        if "refusal" in event.cues
        and not _lifts(event)
        and ("guard-shut" not in event.cues or "skipped" in event.cues)
    ]
    for _, run in largest_groups(
        refusals, lambda event: [(event.shape, event.all("worker", "place"))], at_least=3
    ):
        if sighting := _judge(trace, run):
            yield sighting


def _lifts(event: Event) -> bool:
    return "guard-lifted" in event.cues and event.cues.isdisjoint(("skipped", "held-back"))


def _judge(trace: Trace, run: list[Event]) -> Sighting | None:
    lifts = [
        e for e in trace.between("guard-lifted", run[0]) if _lifts(e) and _same_target(e, run[0])
    ]
    if lifts:
        run = [event for event in run if event.index > lifts[-1].index]
    if count(run) < 3:
        return None
    well = _well(trace, run)
    if not well and trace.outcome(run, "effect", "success"):
        return None
    refused, seconds = count(run), span(run)
    seen = Observation("guard-stays-shut", refused, seconds=seconds)
    promised = _promised(trace, run)
    overdue = bool(seconds and promised and seconds > 2 * promised)
    if well:
        after = count([event for event in run if event.index > well.index])
        waiting = seconds is not None and seconds < (promised or 30) and not overdue
        if after >= 2 and not waiting:
            return Sighting("latched-guard", after >= 3 or refused >= 4, seen, run, well)
    if _still_failing(trace, run) or (promised and not overdue and refused < 100):
        return None
    if seconds is None:
        telling, suggestive = refused >= 20, refused >= 8
    else:
        telling = refused >= 5 and (seconds >= _LONG_SECONDS or overdue)
        suggestive = telling or (refused >= 5 and seconds >= _BRIEF_SECONDS)
    return Sighting("latched-guard", telling, seen, run) if suggestive else None


def _same_target(one: Event, other: Event) -> bool:
    targets = set(one.all("worker", "place")), set(other.all("worker", "place"))
    return not all(targets) or bool(targets[0] & targets[1])


def _well(trace: Trace, run: list[Event]) -> Event | None:
    """A line, while the guard is shut, that says its cause has passed."""
    first = run[0]
    before = trace.preceding(first, 6)
    shut = next((event for event in before if "guard" in event.cues), first)
    for event in trace.between("healthy", shut, run[-1])[:200]:
        # The program's own health endpoint says nothing about what the guard protects.
        own = "web-request" in event.cues and event.shape.topic.isdisjoint(first.shape.topic)
        if not own and _same_target(event, first):
            return None if _still_failing(trace, run, since=event) else event
    return None


def _still_failing(trace: Trace, run: list[Event], since: Event | None = None) -> bool:
    """Whether the dependency itself fails in the later half of the run."""
    middle = run[len(run) // 2]
    start = since if since and since.index > middle.index else middle
    return any(
        "guard" not in event.cues and _same_target(event, run[0])
        for event in trace.between("probe", start)[:200]
        if "failure" in event.cues
    )


def _promised(trace: Trace, run: list[Event]) -> float | None:
    """How long the guard said that it would stay shut."""
    shut = [
        e for e in trace.preceding(run[0], 20) if "guard" in e.cues and e.shape is not run[0].shape
    ]
    for event in (*shut[:1], run[0]):
        if "elapsed" not in event.cues and (
            seconds := event.seconds("delay") or event.seconds("duration")
        ):
            return seconds
    return None
