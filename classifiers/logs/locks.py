"""A lock that is held on both sides of a restart."""

import re
from collections.abc import Hashable, Iterator
from functools import partial

from classifiers.logs.events import Event
from classifiers.logs.trace import Sighting, Trace, count, largest_groups, span
from classifiers.values import Observation


def find_stale_locks(trace: Trace) -> Iterator[Sighting]:
    refusals = [
        event
        for event in trace.having("locked")
        if event.cues.isdisjoint(("lock-freed", "lock-taken"))
    ]
    for (_, holder), run in largest_groups(refusals, partial(_holder, trace), at_least=1):
        last = run[-1]
        if any(_same_lock(event, last) for event in _freed_after(trace, last)):
            continue
        sighting = _by_pid(trace, holder, run) if holder else _by_name(trace, run)
        if sighting:
            yield sighting


def _holder(trace: Trace, event: Event) -> list[tuple[Hashable, str | None]]:
    pids = event.all("pid")
    for hint in () if pids else trace.following(event, 1):  # the next line may name the holder
        if hint.cues.isdisjoint(("boot", "death", "lock-taken")):
            pids = hint.all("pid")
    if not pids:
        return [((event.shape, event.all("worker", "unknown", "item")), None)]
    # A line may give the writer's PID as well. The holder's is the one in the sentence.
    spoken = (pid for pid in pids if re.search(f"(?i)(?:pid|process) {re.escape(pid)}", event.text))
    return [(event.shape, next(spoken, pids[-1]) if len(pids) > 1 else pids[0])]


def _freed_after(trace: Trace, event: Event) -> list[Event]:
    freed = trace.between("lock-freed", event)[:50] + trace.between("lock-taken", event)[:50]
    return [each for each in freed if "failure" not in each.cues or "lock-freed" in each.cues]


def _same_lock(one: Event, other: Event) -> bool:
    items = one.all("item"), other.all("item")
    return not all(items) or items[0] == items[1]


def _by_pid(trace: Trace, pid: str, run: list[Event]) -> Sighting | None:
    last = run[-1]
    death = trace.restart(None, last, "death")
    restart = death or trace.restart(None, last, "boot")
    if restart is None:
        return None
    refusals = [event for event in run if event.index > restart.index]
    if any(_same_lock(event, last) for event in trace.between("lock-taken", restart, last)):
        # Taken since the restart, by a live process; unless that was followed by another start.
        taken = trace.between("lock-taken", restart, last)[-1]
        if not (restart := trace.restart(taken, last, "boot")):
            return None
        death, refusals = None, [event for event in run if event.index > restart.index]
    sightings = [
        event
        for event in trace.events
        if event.process == pid or (pid in event.values and pid in event.all("pid"))
    ]
    before = [event for event in sightings if event.index <= restart.index and event is not restart]
    after = [e for e in sightings if e.index >= restart.index and "locked" not in e.cues]
    reused = last.process == pid or any("boot" in event.cues for event in after)
    gone = any("owner-gone" in event.cues for event in (*after, *refusals))
    alive = any(e.process == pid and e.cues.isdisjoint(("death", "owner-gone")) for e in after)
    if count(refusals) == 1 and "failure" not in last.cues and trace.outcome(refusals, "success"):
        return None
    if alive and not reused:
        return None  # a second copy was turned away, as it should be
    if death and pid in death.all("pid"):
        before.append(death)
    seen = Observation("same-pid", count(refusals), pid, span(refusals))
    if gone or (before and (death or reused)) or (reused and (death or last.process == pid)):
        return Sighting("stale-lock", True, seen, refusals, restart)
    if count(refusals) >= 3 and (death or before):
        return Sighting("stale-lock", bool(death), seen, refusals, restart)
    return None


def _by_name(trace: Trace, run: list[Event]) -> Sighting | None:
    """With no PID to compare, only refusals that go on after a death say anything."""
    death = trace.restart(None, run[-1], "death")
    if death is None or trace.between("lock-taken", death, run[-1]):
        return None
    refusals = [event for event in run if event.index > death.index]
    if count(refusals) < 3 or trace.outcome(refusals, "success"):
        return None
    held_before = bool(trace.between("lock-taken", None, death))
    if not held_before and "handle" in refusals[0].cues:
        return None  # a standby, waiting for the leader's lease
    seen = Observation("guard-stays-shut", count(refusals), seconds=span(refusals))
    return Sighting("stale-lock", held_before or count(refusals) >= 6, seen, refusals, death)
