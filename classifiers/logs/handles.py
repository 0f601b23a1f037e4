"""A session, token or handle that is still presented after a restart or reset retired it."""

from collections.abc import Iterator

from classifiers.logs.events import Event, Id
from classifiers.logs.shapes import Shape
from classifiers.logs.trace import Sighting, Trace, count, largest_groups, span
from classifiers.values import Observation

_WORKED = ("success", "renewed")


def find_stale_handles(trace: Trace) -> Iterator[Sighting]:
    rejections = [
        event
        for event in trace.having("handle")
        if not event.cues.isdisjoint(("rejected", "retired"))
        and event.cues.isdisjoint(("renewed", "locked", "success", "skipped"))
        and ("handle-refused" in event.cues or event.ids("handle"))
    ]

    # Anything that worked before a restart and is unknown after it is a handle, whatever its name.
    rejections += [
        event
        for event in trace.having("rejected")
        if event.cues.isdisjoint(("handle", "skipped")) and _outlived(trace, event)
    ]

    def keys(event: Event) -> list[tuple[Shape, Id | None]]:
        return [(event.shape, handle) for handle in _handles(trace, event) or (None,)]

    for (_, handle), run in largest_groups(rejections, keys, at_least=2):
        if sighting := _judge(trace, handle, run):
            yield sighting


def _outlived(trace: Trace, event: Event) -> bool:
    for found in event.ids("handle") if "retry" in event.cues else event.ids("handle", "unknown"):
        first = trace.first_about(found.key)
        if len(found.key) >= 4 and first.cues.isdisjoint(("failure", "rejected")):
            return True
    return False


def _handles(trace: Trace, event: Event) -> list[Id | None]:
    """The handle that was turned down: the line's first, or that of the call before it."""
    for source in (event, *trace.preceding(event, 1)):
        unnamed = [each for each in event.ids("unknown", "item") if len(each.key) >= 6]
        found = source.ids("handle") or (unnamed if source is event else [])
        if found and (source is event or source.cues.isdisjoint(("renewed", "rejected", "reset"))):
            return [found[0]] if found[0].role != "item" or found[0].name.startswith("id ") else []
    return []


def _judge(trace: Trace, handle: Id | None, run: list[Event]) -> Sighting | None:
    last = run[-1]
    # Rejections that were each answered with a new handle are a client that recovers.
    renewals = [
        e for e in trace.between("renewed", run[0], last) if not e.ids("handle") or not handle
    ]
    if handle is None and renewals:
        run = [event for event in run if event.index > renewals[-1].index]
    cause = trace.restart(None, run[0], "death", "reset")
    used = (
        [e for e in trace.about(handle.key, None, run[0]) if "failure" not in e.cues]
        if handle
        else []
    )
    if used:
        cause = trace.restart(used[0], run[0], "death", "reset")
        # A start after any mention of the id may be the first start; after a good use, it is not.
        if handle and (handle.role == "handle" or not used[0].cues.isdisjoint(_WORKED)):
            cause = cause or trace.restart(used[0], run[0], "boot")
        cause = cause or next((event for event in used if "reset" in event.cues), None)
    if cause is None and (later := trace.restart(run[0], last, "death", "reset")):
        cause = later
        run = [event for event in run if event.index > later.index]
    rejected = count(run)
    seen = Observation("same-handle", rejected, handle.name if handle else None, span(run))
    if _recovers(trace, handle, run):
        return (
            Sighting("stale-handle", False, seen, run, cause) if cause and rejected >= 20 else None
        )
    if cause is None:
        booted = trace.restart(None, run[0], "boot")
        if handle and rejected >= 5 and ("retired" in last.cues or booted):
            return Sighting(
                "stale-handle",
                handle.role == "handle" and "retired" in last.cues,
                seen,
                run,
                booted,
            )
        return None
    needed = 3 if handle and (used or handle.role == "handle") else 4
    if rejected < needed:
        return Sighting("stale-handle", False, seen, run, cause) if used and rejected >= 2 else None
    near = run[0].index - cause.index <= 30
    if not used and not near:
        return None
    return Sighting("stale-handle", True, seen, run, cause)


def _recovers(trace: Trace, handle: Id | None, run: list[Event]) -> bool:
    last = run[-1]
    if handle and any("success" in event.cues for event in trace.about(handle.key, last)):
        return True
    for event in trace.between("renewed", last)[:20]:
        during = [e for e in trace.by_shape[event.shape] if run[0].index < e.index < last.index]
        if len(during) < 2:  # else other clients' sessions, which came and went all along
            return True
    return trace.outcome(run, "recovered") is not None
