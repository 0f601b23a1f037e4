"""A loop that has stopped inside a process that lives on."""

from collections.abc import Iterator

from classifiers.logs.detectors.attempts import is_even, usual
from classifiers.logs.detectors.sighting import Sighting
from classifiers.logs.parsing.events import Event
from classifiers.logs.parsing.trace import NEARBY, Trace, count, gaps, largest_groups, span
from classifiers.text.sentences import Passage
from classifiers.values import Observation

_FEWEST = 3
_LONG_SECONDS = 300
_MISSED_ROUNDS = 10


def find_stalls(trace: Trace) -> Iterator[Sighting | None]:
    for _, run in largest_groups(trace.having("no-progress"), lambda e: [e.all("worker")], 1):
        yield _no_progress(trace, run)
    for event in trace.having("loop-ended", but=("retry",))[-1:]:
        yield _dead_loop(trace, event)
    if len(trace.having("probe")) >= _FEWEST:
        rounds = trace.having("scheduled", but=("probe",)) + trace.having("taken-up")
        yield from (_quiet(trace, run) for _, run in largest_groups(rounds, lambda _: [0], _FEWEST))


def _told(trace: Trace) -> Passage | None:
    return trace.account.says("still-up") and trace.account.says("silent")


def _lives_on(trace: Trace, after: Event) -> float:
    """For how long the process answers probes, with no restart."""
    probes = [event for event in trace.between("probe", after) if not event.has("failure")]
    if len(probes) < _FEWEST or trace.restart(after, probes[-1], "death", "boot"):
        return 0
    return span([after, probes[-1]]) or 0


def _resumes(trace: Trace, last: Event) -> bool:
    return any(
        event.has("recovered")
        or (event.topic & last.topic and event.has("start", "success", "retry"))
        for event in trace.following(last, NEARBY)
        if not event.has("probe")
    )


def _no_progress(trace: Trace, run: list[Event]) -> Sighting | None:
    if _resumes(trace, run[-1]) or trace.restart(None, run[-1], "death"):
        return None  # after a restart it is a status that was left behind
    waited = [seconds for event in run if (seconds := event.seconds("duration"))]
    grows = len(set(waited)) >= _FEWEST and waited == sorted(waited) and waited[-1] >= _LONG_SECONDS
    if not ((told := _told(trace)) or grows):
        return None
    seen = Observation("no-progress", count(run), seconds=span(run))
    return Sighting("stalled-worker", "likely", seen, run[-1:], told=told)


def _dead_loop(trace: Trace, end: Event) -> Sighting | None:
    if not end.has("failure") or _resumes(trace, end) or trace.between("boot", end):
        return None
    if not ((told := _told(trace)) or _lives_on(trace, end) >= _LONG_SECONDS):
        return None
    return Sighting("stalled-worker", "likely", Observation("dead-loop", 1), [end], told=told)


def _quiet(trace: Trace, run: list[Event]) -> Sighting | None:
    """A line that came by the clock comes no more."""
    silence, gap = _lives_on(trace, run[-1]), usual(gaps(run))
    if not gap or not is_even(gaps(run)) or silence < max(_LONG_SECONDS, _MISSED_ROUNDS * gap):
        return None
    if _resumes(trace, run[-1]):
        return None
    told = trace.account.says("silent")
    seen = Observation("gone-quiet", count(run), None, silence, gap)
    return Sighting("stalled-worker", "likely" if told else "possible", seen, run[-1:], told=told)
