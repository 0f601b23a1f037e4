"""Evidence from the shape of logs: what repeats, how fast, and on which side of a restart."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from classifiers.logs.detectors import detect
from classifiers.logs.detectors.sighting import Sighting
from classifiers.logs.parsing.events import Event, read_events
from classifiers.logs.parsing.lines import lines_from_the_end, pasted_lines
from classifiers.logs.parsing.trace import Trace, count
from classifiers.text.document import Document, read
from classifiers.values import Evidence, Finding, Report

__all__ = ["find_in_logs"]

_CONFIDENCE = {"likely": 0.9, "possible": 0.4}
_LONGEST_QUOTE = 299


def find_in_logs(report: Report) -> tuple[Finding, ...]:
    """At most one finding for each pattern, strongest first."""
    best: dict[str, tuple[tuple[bool, int], Finding]] = {}
    for source, lines in _sources(read(report)):
        trace = Trace(*read_events(lines))
        for sighting in detect(trace) if count(trace.events) > 1 else ():
            strength = sighting.level == "likely", sighting.seen.count
            if sighting.pattern not in best or strength > best[sighting.pattern][0]:
                best[sighting.pattern] = strength, _finding(source, sighting)
    findings = (finding for _, finding in best.values())
    return tuple(sorted(findings, key=lambda finding: -finding.confidence))


def _sources(document: Document) -> Iterator[tuple[str, Iterable[tuple[int, str]]]]:
    for log in document.logs:
        yield log.name, lines_from_the_end(log.text)
    for (source, _), blocks in groupby(document.blocks, lambda b: (b.source, b.comment)):
        yield source, pasted_lines(list(blocks))


def _finding(source: str, sighting: Sighting) -> Finding:
    first, level = sighting.events[0], sighting.level
    evidence = [Evidence(source, _quote(first), first.line, sighting.seen)]
    if sighting.context and sighting.context is not first:
        evidence.append(Evidence(source, _quote(sighting.context), sighting.context.line))
    return Finding(sighting.pattern, level, _CONFIDENCE[level], tuple(evidence), basis="log")


def _quote(event: Event) -> str:
    text = event.text.strip()
    if len(text) <= _LONGEST_QUOTE:
        return text
    # In a long JSON line, the message may come after many fields.
    start = max(text.find('"msg"'), text.find('"message"'), 0)
    return text[min(start, len(text) - _LONGEST_QUOTE) :][:_LONGEST_QUOTE]
