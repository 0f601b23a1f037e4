"""Evidence from the shape of logs: what repeats, how fast, and on which side of a restart."""

from collections.abc import Iterator
from itertools import groupby

from classifiers.logs.detectors import detect
from classifiers.logs.detectors.sighting import Sighting
from classifiers.logs.parsing.account import Account
from classifiers.logs.parsing.events import read_events, worth_reading
from classifiers.logs.parsing.lines import lines_from_the_end, pasted_lines
from classifiers.logs.parsing.listings import read_rows
from classifiers.logs.parsing.trace import Trace
from classifiers.logs.quotes import quote
from classifiers.text.document import Document
from classifiers.values import Evidence, Finding

__all__ = ["find_in_logs"]

_CONFIDENCE = {"likely": 0.9, "possible": 0.4}


def find_in_logs(document: Document) -> tuple[Finding, ...]:
    """At most one finding for each pattern, strongest first."""
    best: dict[str, tuple[tuple[bool, int], Finding]] = {}
    for source, trace in _traces(document):
        for sighting in detect(trace):
            strength = sighting.level == "likely", sighting.seen.count
            if sighting.pattern not in best or strength > best[sighting.pattern][0]:
                best[sighting.pattern] = strength, _finding(source, sighting)
    findings = (finding for _, finding in best.values())
    return tuple(sorted(findings, key=lambda finding: -finding.confidence))


def _traces(document: Document) -> Iterator[tuple[str, Trace]]:
    account = Account(document.passages)
    for log in document.logs:
        rows = list(read_rows(log.text))
        yield log.name, Trace(*read_events(lines_from_the_end(log.text)), rows, account)
    for (source, _), group in groupby(document.blocks, lambda block: (block.source, block.comment)):
        blocks = [block for block in group if block.kind not in ("quote", "form")]
        rows = [row for block in blocks for row in read_rows(block.text, block.line)]
        lines = list(pasted_lines(blocks))
        if rows or worth_reading(lines):
            yield source, Trace(*read_events(lines), rows, account)


def _finding(source: str, sighting: Sighting) -> Finding:
    first, seen, level = sighting.events[0], sighting.seen, sighting.level
    values = (seen.subject or "").split()[-1:] + [str(seen.count)] * seen.kind.endswith("-count")
    evidence = [Evidence(source, quote(first.text, *values), first.line, seen)]
    if (context := sighting.context) and context is not first:
        text, is_trigger = quote(context.text, *values), seen.trigger is not None
        evidence.append(Evidence(source, text, context.line, is_trigger=is_trigger))
    if told := sighting.told:
        evidence.append(Evidence(told.source, told.text))
    return Finding(sighting.pattern, level, _CONFIDENCE[level], tuple(evidence), basis="log")
