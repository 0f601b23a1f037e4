"""Work that is still called running after the restart that ended it."""

from collections.abc import Iterator, Sequence

from classifiers.logs.detectors.sighting import Bar, Sighting
from classifiers.logs.parsing.events import Event, Id
from classifiers.logs.parsing.trace import Trace, count, largest_groups, span
from classifiers.values import Observation

_BLOCKING = Bar(likely=2)
_NAMED = Bar(likely=3, possible=2)
_UNNAMED = Bar(likely=4, possible=2)
_UNSEEN_BEFORE = 3  # blocking lines, for work that the log does not show before the restart


def find_orphaned_statuses(trace: Trace) -> Iterator[Sighting | None]:
    def works(event: Event) -> Sequence[Id | None]:
        return event.ids("item", "run", "handle", "unknown") or [None]

    if trace.having("death") or trace.having("boot"):
        claims = trace.having("running", but=("settled", "locked"))
        yield from (_judge(trace, work, run) for work, run in largest_groups(claims, works, 2))


def _judge(trace: Trace, work: Id | None, run: list[Event]) -> Sighting | None:
    last = run[-1]
    mentions = trace.about(work.key) if work else _on_topic(trace, last)
    begun = next((event for event in mentions if event.index < last.index), None)
    since_begun = trace.restart(begun, last, "death", "boot")
    if not (restart := since_begun or trace.restart(None, run[0], "death")):
        return None
    run = [event for event in run if event.index > restart.index]
    if any(e.index > restart.index and e.shape is not last.shape and _lives(e) for e in mentions):
        return None
    if last.has("progress") and len({tuple(event.values) for event in run}) > 1:
        return None
    if work is None and trace.outcome(run, "finish", "settled"):
        return None
    level = _bar(work, last, since_begun is not None).level(count(run))
    seen = Observation("still-running", count(run), work.name if work else None, span(run))
    return level and Sighting("orphaned-status", level, seen, run, restart)


def _bar(work: Id | None, claim: Event, seen_before: bool) -> Bar:
    if work is None:
        return _UNNAMED if seen_before else Bar()
    if not claim.has("failure", "skipped", "warning", "held-back"):
        return _NAMED if seen_before else Bar()
    if seen_before:
        return _BLOCKING
    return Bar(possible=_UNSEEN_BEFORE) if work.role == "unknown" else Bar(likely=_UNSEEN_BEFORE)


def _on_topic(trace: Trace, claim: Event) -> list[Event]:
    works = trace.having("start") + trace.having("finish") + trace.having("settled")
    related = (event for event in works if event.topic & claim.topic and not event.has("boot"))
    return sorted(related, key=lambda event: event.index)


def _lives(event: Event) -> bool:
    if event.has("settled") and not event.has("failure"):
        return True
    if event.has("running") and event.has("start") and not event.has("begun"):
        return False
    if event.has("failure", "skipped", "held-back"):
        return event.has("settled", "gave-up")
    return event.has("begun", "finish", "success", "progress")
