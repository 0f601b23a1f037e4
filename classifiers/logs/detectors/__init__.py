"""One module for each thing that a log can show. Causes run before their symptoms."""

from dataclasses import replace

from classifiers.logs.detectors.attempts import NO_REAL_LIMIT
from classifiers.logs.detectors.counters import find_high_counters
from classifiers.logs.detectors.effects import find_repeated_effects
from classifiers.logs.detectors.excerpts import find_told_loops
from classifiers.logs.detectors.failures import find_same_failures
from classifiers.logs.detectors.guards import find_latched_guards
from classifiers.logs.detectors.handles import find_stale_handles
from classifiers.logs.detectors.histories import find_poisoned_histories
from classifiers.logs.detectors.known_errors import find_known_errors
from classifiers.logs.detectors.locks import find_stale_locks
from classifiers.logs.detectors.losses import find_lost_work
from classifiers.logs.detectors.overlaps import find_overlaps
from classifiers.logs.detectors.particulars import with_particulars
from classifiers.logs.detectors.processes import find_orphan_processes
from classifiers.logs.detectors.retries import find_retry_loops
from classifiers.logs.detectors.sighting import Sighting
from classifiers.logs.detectors.stalls import find_stalls
from classifiers.logs.detectors.statuses import find_orphaned_statuses
from classifiers.logs.parsing.trace import Trace, count, span

_DETECTORS = (
    find_stale_locks,
    find_stale_handles,
    find_orphaned_statuses,
    find_latched_guards,
    find_repeated_effects,
    find_overlaps,
    find_known_errors,
    find_poisoned_histories,
    find_orphan_processes,
    find_stalls,
    find_lost_work,
    find_same_failures,
    find_retry_loops,
    find_high_counters,
    find_told_loops,
)
_FLOOD_LINES = 50  # at more than one a second
_BESIDE = 3  # a symptom has this many lines, each this close to one of its cause


def detect(trace: Trace) -> list[Sighting]:
    kept: list[Sighting] = []
    for find in _DETECTORS:
        causes = [each for each in kept if each.level == "likely"]
        found = (each for each in find(trace) if each and not _is_ruled_out(trace, each))
        kept += [each for each in found if not any(_explains(cause, each) for cause in causes)]
    if kept and any("test-run" in shape.cues for shape in trace.by_shape):
        kept = [each if each.told else replace(each, level="possible") for each in kept]
    return [with_particulars(trace, each) for each in kept]


def _is_ruled_out(trace: Trace, sighting: Sighting) -> bool:
    """The reporter knows better, and the log does not prove them wrong."""
    says, kind = trace.account.says, sighting.seen.kind
    if (sighting.told or kind == "restart-count") and says("as-designed"):
        return True
    if sighting.pattern in ("stale-handle", "poisoned-state"):
        return bool(says("fresh-fails"))
    if sighting.pattern == "unbounded-retry" and sighting.seen.count < NO_REAL_LIMIT:
        return bool(says("ends") and not says("endless"))
    return kind in ("lock-refused", "same-pid", "still-running") and bool(says("holder-alive"))


def _explains(cause: Sighting, symptom: Sighting) -> bool:
    """A stale lock makes its callers fail and retry. That is one fault, not three."""
    if symptom.pattern == cause.pattern:
        return False
    if symptom.pattern == "unbounded-retry":
        lines, seconds = count(symptom.events), span(symptom.events)
        if lines >= _FLOOD_LINES and seconds and seconds < lines:
            return False
    elif symptom.pattern != "poison-message" or (
        cause.pattern == "orphaned-status" and symptom.seen.subject != cause.seen.subject
    ):
        return False
    beside = sum(
        any(abs(event.index - other.index) <= _BESIDE for other in cause.events[-20:])
        for event in symptom.events[-10:]
    )
    return beside >= min(_BESIDE, len(cause.events), len(symptom.events))
