"""An error that is harmless by itself, and the circumstance that makes it a hazard."""

from collections.abc import Iterator
from dataclasses import replace

from classifiers.logs.detectors.effects import is_same_work
from classifiers.logs.detectors.guards import guard_refusals
from classifiers.logs.detectors.handles import handle_of, recovers, rejections
from classifiers.logs.detectors.locks import holder_of, is_freed, lock_refusals
from classifiers.logs.detectors.sighting import Sighting, likely_if
from classifiers.logs.parsing.events import Event
from classifiers.logs.parsing.trace import Trace, count, largest_groups, span
from classifiers.values import Observation

_LAST_EVENTS = 30  # the reporter speaks of how the log ends
_REDELIVERY_SECONDS = 1  # closer lines are one line, logged twice


def find_known_errors(trace: Trace) -> Iterator[Sighting | None]:
    refusals = [e for e in lock_refusals(trace) if not e.has("other-cause", "permanent")]
    claims = [e for e in trace.having("running", but=("settled", "locked")) if e.has("in-the-way")]
    for judge, events in (
        (_lock, refusals),
        (_status, claims),
        (_handle, trace.having("forgotten") or rejections(trace)),
        (_guard, guard_refusals(trace)),
    ):
        for _, run in largest_groups(events, lambda event: [event.all("handle")], 1):
            if len(trace.events) - run[-1].index <= _LAST_EVENTS:
                yield judge(trace, run)
    yield from _deliveries(trace)


def _lock(trace: Trace, run: list[Event]) -> Sighting | None:
    account = trace.account
    told = account.says("nobody", "interrupted", "cleared-by-hand")
    told = told or (account.says("persists") and account.says("restarted"))
    if not told or is_freed(trace, run[-1]):
        return None
    holder = holder_of(trace, run[-1])
    seen = Observation("lock-refused", count(run), holder, span(run))
    before = trace.events[: run[-1].index][-1:]
    if any(e.has("boot") and not e.has("locked") and holder in e.all("pid") for e in before):
        seen = replace(seen, kind="own-pid")
    return Sighting("stale-lock", "likely", seen, run, told=told)


def _status(trace: Trace, run: list[Event]) -> Sighting | None:
    if not (told := trace.account.says("nobody", "interrupted")):
        return None
    work = next((found.name for found in run[0].ids("item", "run")), None)
    seen = Observation("still-running", count(run), work, span(run))
    return Sighting("orphaned-status", "likely", seen, run, told=told)


def _handle(trace: Trace, run: list[Event]) -> Sighting | None:
    told, handle = trace.account.says("restarted"), handle_of(trace, run[0])
    if not told or recovers(trace, handle, run):
        return None
    lasting = count(run) > 1 or trace.account.says("persists", "fresh-works", "endless")
    seen = Observation("same-handle", count(run), handle.name if handle else None, span(run))
    level = likely_if(lasting and run[0].has("forgotten", "retired"))
    return Sighting("stale-handle", level, seen, run, told=told)


def _guard(trace: Trace, run: list[Event]) -> Sighting | None:
    told = trace.account.says("recovered")
    if not told or trace.between("guard-lifted", run[-1]):
        return None
    seen = Observation("guard-stays-shut", count(run), seconds=span(run))
    return Sighting("latched-guard", "likely", seen, run, told=told)


def _deliveries(trace: Trace) -> Iterator[Sighting]:
    starts = trace.having("taken-up") + trace.having("start", but=("taken-up", "running"))
    handed = [e for e in starts if not e.has("failure", "skipped", "retry", "scheduled")]
    for item, run in largest_groups(
        handed, lambda event: event.ids("item") or event.ids("unknown")[:1], 2
    ):
        apart = (span(run) or 0) >= _REDELIVERY_SECONDS
        if not (apart and (item.is_queued or item.role == "unknown") and item.is_specific):
            continue
        alike = len({event.all("other", "unknown") for event in run}) == 1
        if not alike or any(event.has("failure", "skipped") for event in trace.about(item.key)):
            continue
        if is_same_work(trace, item, run) and (told := trace.account.says("twice")):
            seen = Observation("repeated-delivery", count(run), item.name, span(run))
            yield Sighting("duplicate-effect", "likely", seen, run[1:], run[0], told)
