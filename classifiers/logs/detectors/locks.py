"""A lock that is held on both sides of a restart."""

import re
from collections.abc import Iterator
from dataclasses import replace

from classifiers.logs.detectors.sighting import Sighting, likely_if
from classifiers.logs.parsing.events import Event
from classifiers.logs.parsing.trace import NEARBY, Trace, count, largest_groups, span
from classifiers.values import Observation

_FEWEST_REFUSALS = 3  # where nothing else shows that the holder is gone
_REFUSALS_OF_AN_UNSEEN_LOCK = 6


def find_stale_locks(trace: Trace) -> Iterator[Sighting | None]:
    def lock(event: Event) -> list[str | tuple[str, ...]]:
        return [holder_of(trace, event) or event.all("worker", "unknown", "item")]

    for holder, run in largest_groups(lock_refusals(trace), lock, 1):
        if not is_freed(trace, run[-1]):
            yield _by_pid(trace, holder, run) if isinstance(holder, str) else _by_name(trace, run)


def lock_refusals(trace: Trace) -> list[Event]:
    return trace.having("locked", but=("lock-freed", "lock-taken"))


def holder_of(trace: Trace, event: Event) -> str | None:
    pids = event.all("pid")
    for hint in () if pids else trace.following(event, 1):  # the next line may name the holder
        pids = () if hint.has("boot", "death", "lock-taken") else hint.all("pid")
    # A line may give the writer's PID as well. The holder's is the one in the sentence.
    spoken = (pid for pid in pids if re.search(f"(?i)(?:pid|process) {re.escape(pid)}", event.text))
    return next(spoken, pids[-1]) if len(pids) > 1 else next(iter(pids), None)


def is_freed(trace: Trace, refusal: Event) -> bool:
    taken = [e for e in trace.between("lock-taken", refusal)[:NEARBY] if not e.has("failure")]
    return any(_same(e, refusal) for e in taken + trace.between("lock-freed", refusal)[:NEARBY])


def _same(one: Event, other: Event) -> bool:
    items = one.all("item"), other.all("item")
    return not all(items) or items[0] == items[1]


def _by_pid(trace: Trace, pid: str, run: list[Event]) -> Sighting | None:
    last = run[-1]
    restart = trace.restart(None, last, "death", "boot")
    taken = trace.between("lock-taken", restart, last)
    if restart and any(_same(event, last) for event in taken):
        # Taken since the restart, by a live process; unless that was followed by another start.
        restart = trace.restart(taken[-1], last, "boot")
    if restart is None:
        return None
    run = [event for event in run if event.index > restart.index]
    if count(run) == 1 and not last.has("failure") and trace.outcome(run, "success"):
        return None
    died = restart.has("death")
    own = [e for e in trace.events if e.process == pid or (pid in e.values and pid in e.all("pid"))]
    before = own[0].index < restart.index or (died and pid in restart.all("pid"))
    after = [event for event in own if event.index >= restart.index and not event.has("locked")]
    reused = last.process == pid or any(event.has("boot") for event in after)
    if not reused and any(e.process == pid and not e.has("death", "owner-gone") for e in after):
        return None  # a second copy was turned away, as it should be
    gone = any(event.has("owner-gone") for event in after + run)
    proven = gone or last.process == pid or before + died + reused > 1
    if not proven and not (count(run) >= _FEWEST_REFUSALS and (died or before)):
        return None
    seen = Observation("lock-refused", count(run), pid, span(run))
    if gone or reused:
        seen = replace(seen, kind="dead-holder" if gone else "own-pid")
    elif died and own[0].index < restart.index:
        seen = replace(seen, kind="same-pid")
    return Sighting("stale-lock", likely_if(proven or died), seen, run, restart)


def _by_name(trace: Trace, run: list[Event]) -> Sighting | None:
    """With no PID to compare, only refusals that go on after a death say anything."""
    death = trace.restart(None, run[-1], "death")
    if death is None or trace.between("lock-taken", death, run[-1]):
        return None
    run = [event for event in run if event.index > death.index]
    if count(run) < _FEWEST_REFUSALS or trace.outcome(run, "success"):
        return None
    held_before = trace.between("lock-taken", None, death)
    if not held_before and run[0].has("handle"):
        return None  # a standby, waiting for the leader's lease
    level = likely_if(held_before or count(run) >= _REFUSALS_OF_AN_UNSEEN_LOCK)
    seen = Observation("lock-refused", count(run), seconds=span(run))
    return Sighting("stale-lock", level, seen, run, death)
