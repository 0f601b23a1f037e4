"""What a repository's maintainers know, laid over the model's diagnosis."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from classifiers.patterns import Pattern
from classifiers.text.document import Document
from classifiers.values import Diagnosis, Evidence, Finding, Precedent, Verdict

INHERITED_CONFIDENCE = 0.9
SIGNATURE_CONFIDENCE = 0.99
QUOTE_MARGIN = 100


@dataclass(frozen=True, slots=True)
class Ruling:
    """A person's yes or no on this very issue, and the patterns that it was about."""

    verdict: Verdict
    patterns: tuple[str, ...]
    comment_id: int = field(default=0, compare=False)  # where it was given

    @property
    def upheld(self) -> tuple[str, ...]:
        return self.patterns if self.verdict == "confirmed" else ()


def follow_precedents(diagnosis: Diagnosis, precedents: Sequence[Precedent]) -> Diagnosis:
    """Inherit what was confirmed; hold back what was dismissed. Where both match, stay quiet."""
    dismissed = {
        pattern for case in precedents if case.verdict == "dismissed" for pattern in case.patterns
    }
    inherited = [
        Finding(pattern, "likely", INHERITED_CONFIDENCE, (case.evidence,), "precedent", case.number)
        for case in precedents
        if case.verdict == "confirmed"
        for pattern in case.patterns
    ]
    diagnosis = _add(diagnosis, inherited)
    held_back = [
        replace(finding, level="possible") if finding.pattern in dismissed else finding
        for finding in diagnosis.findings
    ]
    return replace(diagnosis, findings=_strongest_first(held_back))


def match_signatures(
    diagnosis: Diagnosis, report: Document, signatures: Mapping[str, str]
) -> Diagnosis:
    """Add the pattern of each of the project's own error texts that the report holds."""
    if not signatures:
        return diagnosis
    found = [
        Finding(pattern, "likely", SIGNATURE_CONFIDENCE, (evidence,), "signature")
        for source, line, text in _texts(report)
        for pattern, evidence in _find_signatures(source, line, text, signatures)
    ]
    return _add(diagnosis, found)


def ignore_patterns(diagnosis: Diagnosis, ignored: Collection[str]) -> Diagnosis:
    kept = tuple(finding for finding in diagnosis.findings if finding.pattern not in ignored)
    return replace(diagnosis, findings=kept)


def obey_ruling(diagnosis: Diagnosis, ruling: Ruling) -> Diagnosis:
    patterns = ruling.upheld
    evidence = {finding.pattern: finding.evidence for finding in diagnosis.findings}
    return Diagnosis(
        findings=tuple(
            Finding(pattern, "likely", 1.0, evidence.get(pattern, ()), "maintainer")
            for pattern in patterns
        ),
        scores={pattern: float(pattern in patterns) for pattern in (*diagnosis.scores, *patterns)},
        decided_by="maintainer",
    )


def note_answer(diagnosis: Diagnosis, answer: Ruling) -> Diagnosis:
    """What the reporter says that the check showed. A "no" lowers a finding; a "yes" lifts none."""

    def noted(finding: Finding) -> Finding:
        if finding.pattern not in answer.patterns:
            return finding
        level = "possible" if answer.verdict == "dismissed" else finding.level
        return replace(finding, level=level, answer=answer.verdict)

    return replace(diagnosis, findings=_strongest_first([noted(f) for f in diagnosis.findings]))


def within(diagnosis: Diagnosis, taxonomy: Mapping[str, Pattern]) -> Diagnosis:
    """A stored verdict can name a team's pattern that is no longer defined."""
    findings = tuple(
        replace(finding, team_pattern=pattern if pattern.team else None)
        for finding in diagnosis.findings
        if (pattern := taxonomy.get(finding.pattern))
    )
    scores = {pattern: diagnosis.scores.get(pattern, 0.0) for pattern in taxonomy}
    undefined = tuple(f.pattern for f in diagnosis.findings if f.pattern not in taxonomy)
    return replace(diagnosis, findings=findings, scores=scores, undefined=undefined)


def _add(diagnosis: Diagnosis, additions: Sequence[Finding]) -> Diagnosis:
    findings = {finding.pattern: finding for finding in diagnosis.findings}
    scores = dict(diagnosis.scores)
    # Backwards, so that the first addition for a pattern is the one that stays.
    for addition in reversed(additions):
        pattern = addition.pattern
        earlier = next((f.evidence for f in diagnosis.findings if f.pattern == pattern), ())
        quoted = addition.evidence[0].quote
        others = tuple(e for e in earlier if e.observation or e.quote not in quoted)
        scores[pattern] = max(scores.get(pattern, 0.0), addition.confidence)
        findings[pattern] = replace(
            addition, confidence=scores[pattern], evidence=addition.evidence + others[:2]
        )
    return replace(diagnosis, findings=_strongest_first(list(findings.values())), scores=scores)


def _strongest_first(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda f: (f.level != "likely", -f.confidence)))


def _texts(report: Document) -> Iterator[tuple[str, int, str]]:
    """A signature is an error text, so it counts in a quote too, but not in a form's checklist."""
    yield "title", 1, report.title
    yield from (
        (b.source, b.line, b.text) for b in report.blocks if b.kind != "form" and not b.is_echo
    )
    yield from ((log.name, 1, log.text) for log in report.logs)


def _find_signatures(
    source: str, line: int, text: str, signatures: Mapping[str, str]
) -> Iterator[tuple[str, Evidence]]:
    lowered = _lower(text)
    for signature, pattern in signatures.items():
        at = lowered.find(_lower(signature))
        if at < 0:
            continue
        end = at + len(signature)
        before = text[max(0, at - QUOTE_MARGIN) : at].rpartition("\n")[2]
        after = text[end : end + QUOTE_MARGIN].partition("\n")[0]
        quote = (before + text[at:end] + after).strip()
        yield pattern, Evidence(source, quote, line=line + text.count("\n", 0, at))


def _lower(text: str) -> str:
    # The dotted capital I is the one letter that grows when lowered, which would shift offsets.
    return text.replace("İ", "I").lower()
