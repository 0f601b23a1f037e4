"""A session, token or handle that is still presented after a restart or reset retired it."""

from collections.abc import Iterator

from classifiers.logs.detectors.sighting import Bar, Sighting
from classifiers.logs.parsing.events import Event, Id
from classifiers.logs.parsing.trace import Trace, count, largest_groups, span
from classifiers.values import Observation

_USED_BEFORE = Bar(likely=3, possible=2)
_NAMED = Bar(likely=3)
_UNNAMED = Bar(likely=4)
_RETIRED = Bar(likely=5)  # with no restart or reset in the log
_AFTER_A_START = Bar(possible=5)
_RECOVERED = Bar(possible=20)
_FURTHEST_CAUSE = 30  # events, for a handle that was not seen in use
_SHORTEST_KEY = 4
_SHORTEST_UNNAMED_KEY = 6


def find_stale_handles(trace: Trace) -> Iterator[Sighting | None]:
    for handle, run in largest_groups(rejections(trace), lambda e: [handle_of(trace, e)], 2):
        yield _judge(trace, handle, run)


def rejections(trace: Trace) -> list[Event]:
    named = [
        event
        for event in trace.having("handle", but=("renewed", "locked", "success", "skipped"))
        if event.has("rejected", "retired") and (event.has("handle-refused") or event.ids("handle"))
    ]
    # Anything that worked before a restart and is unknown after it is a handle, whatever its name.
    others = trace.having("rejected", but=("handle", "skipped"))
    return named + [event for event in others if _worked_before(trace, event)]


def _worked_before(trace: Trace, event: Event) -> bool:
    return any(
        len(found.key) >= _SHORTEST_KEY and not trace.first_about(found).has("failure", "rejected")
        for found in (event.ids("handle") if event.has("retry") else event.ids("handle", "unknown"))
    )


def handle_of(trace: Trace, event: Event) -> Id | None:
    """The handle that was turned down: the line's first, or that of the call before it."""
    found = event.ids("handle")
    found += [e for e in event.ids("unknown", "item") if len(e.key) >= _SHORTEST_UNNAMED_KEY]
    for call in trace.preceding(event, 1):
        found += [] if call.has("renewed", "rejected", "reset") else call.ids("handle")
    return next((e for e in found[:1] if e.role != "item" or e.name.startswith("id ")), None)


def _judge(trace: Trace, handle: Id | None, run: list[Event]) -> Sighting | None:
    # Rejections that were each answered with a new handle are a client that recovers.
    if handle is None and (renewals := trace.between("renewed", run[0], run[-1])):
        run = [event for event in run if event.index > renewals[-1].index]
    earlier = trace.about(handle.key, None, run[0]) if handle else []
    uses = [event for event in earlier if not event.has("failure")]
    cause = _cause(trace, handle, uses, run[0])
    if cause is None and (cause := trace.restart(run[0], run[-1], "death", "reset")):
        run = [event for event in run if event.index > cause.index]
    named = handle is not None and handle.role == "handle"
    if recovers(trace, handle, run):
        bar = _RECOVERED if cause else Bar()
    elif cause is None:
        cause, retired = trace.restart(None, run[0], "boot"), run[-1].has("retired")
        suspect = handle and (retired or cause)
        bar = _RETIRED if named and retired else _AFTER_A_START if suspect else Bar()
    elif uses:
        bar = _USED_BEFORE
    else:
        near = run[0].index - cause.index <= _FURTHEST_CAUSE
        bar = (_NAMED if named else _UNNAMED) if near else Bar()
    level = bar.level(count(run))
    seen = Observation("same-handle", count(run), handle.name if handle else None, span(run))
    return level and Sighting("stale-handle", level, seen, run, cause)


def _cause(trace: Trace, handle: Id | None, uses: list[Event], rejection: Event) -> Event | None:
    cause = trace.restart(uses[0] if uses else None, rejection, "death", "reset")
    # A start after any mention of the id may be the first start; after a good use, it is not.
    if handle and uses and (handle.role == "handle" or uses[0].has("success", "renewed")):
        cause = cause or trace.restart(uses[0], rejection, "boot")
    return cause or next((event for event in uses if event.has("reset")), None)


def recovers(trace: Trace, handle: Id | None, run: list[Event]) -> bool:
    last = run[-1]
    if handle and any(event.has("success") for event in trace.about(handle.key, last)):
        return True
    # Other clients' sessions came and went all along.
    renewals = trace.between("renewed", last)[:20]
    own = any(trace.occurrences(event, run[0], last) < 2 for event in renewals)
    return own or trace.outcome(run, "recovered") is not None
