"""Evidence from the shape of logs: what repeats, how fast, and on which side of a restart."""

from collections.abc import Iterable, Iterator

from classifiers.logs.effects import find_repeated_effects
from classifiers.logs.events import Event, read_events
from classifiers.logs.failures import find_same_failures
from classifiers.logs.guards import find_latched_guards
from classifiers.logs.handles import find_stale_handles
from classifiers.logs.lines import lines_from_the_end, pasted_lines
from classifiers.logs.locks import find_stale_locks
from classifiers.logs.overlaps import find_overlaps
from classifiers.logs.retries import find_retry_loops
from classifiers.logs.statuses import find_orphaned_statuses
from classifiers.logs.trace import Sighting, Trace, count, span
from classifiers.values import Evidence, Finding, Report

__all__ = ["find_in_logs"]

_DETECTORS = (
    find_stale_locks,
    find_stale_handles,
    find_orphaned_statuses,
    find_latched_guards,
    find_repeated_effects,
    find_overlaps,
    find_same_failures,
    find_retry_loops,
)
_TELLING = 0.9
_SUGGESTIVE = 0.4
_LONGEST_QUOTE = 299
_FLOOD_LINES = 50


def find_in_logs(report: Report) -> tuple[Finding, ...]:
    """At most one finding for each pattern, strongest first. The report is already redacted."""
    best: dict[str, tuple[tuple[bool, int], Finding]] = {}
    for source, lines in _sources(report):
        for sighting in _sightings(lines):
            strength = sighting.telling, sighting.observation.count
            if sighting.pattern not in best or strength > best[sighting.pattern][0]:
                best[sighting.pattern] = strength, _finding(source, sighting)
    findings = (finding for _, finding in best.values())
    return tuple(sorted(findings, key=lambda finding: -finding.confidence))


def _sources(report: Report) -> Iterator[tuple[str, Iterable[tuple[int, str]]]]:
    for log in report.logs:
        yield log.name, lines_from_the_end(log.text)
    yield "body", pasted_lines(report.body)
    for comment in report.comments:
        yield "comment", pasted_lines(comment)


def _sightings(lines: Iterable[tuple[int, str]]) -> list[Sighting]:
    events, complete_from = read_events(lines)
    if count(events) < 2:
        return []
    trace = Trace(events, complete_from)
    kept: list[Sighting] = []
    causes: list[Sighting] = []
    for detect in _DETECTORS:
        found = [each for each in detect(trace) if not any(_explains(c, each) for c in causes)]
        kept += found
        causes += [each for each in found if each.telling][:3]
    return kept


def _explains(cause: Sighting, symptom: Sighting) -> bool:
    """A stale lock makes its callers fail and retry. That is one fault, not three."""
    if symptom.pattern not in ("poison-message", "unbounded-retry"):
        return False
    if symptom.pattern == "unbounded-retry":
        lines, seconds = count(symptom.events), span(symptom.events)
        if lines >= _FLOOD_LINES and seconds and seconds / lines < 1:
            return False
    elif (
        cause.pattern == "orphaned-status"
        and symptom.observation.subject != cause.observation.subject
    ):
        return False
    near = {event.index + offset for event in cause.events[-20:] for offset in range(-3, 4)}
    return sum(event.index in near for event in symptom.events[-10:]) >= min(3, len(cause.events))


def _finding(source: str, sighting: Sighting) -> Finding:
    first = sighting.events[0]
    evidence = [Evidence(source, _quote(first), first.line, sighting.observation)]
    if sighting.context and sighting.context is not first:
        evidence.append(Evidence(source, _quote(sighting.context), sighting.context.line))
    return Finding(
        sighting.pattern,
        "likely" if sighting.telling else "possible",
        _TELLING if sighting.telling else _SUGGESTIVE,
        tuple(evidence),
        basis="log",
    )


def _quote(event: Event) -> str:
    text = event.text.strip()
    if len(text) <= _LONGEST_QUOTE:
        return text
    # In a long JSON line, the message may come after many fields.
    start = max(text.find('"msg"'), text.find('"message"'), 0)
    return text[min(start, len(text) - _LONGEST_QUOTE) :][:_LONGEST_QUOTE]
