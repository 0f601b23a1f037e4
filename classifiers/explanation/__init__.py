"""What a finding means in this report: its variant, its chain, and its cause among the others."""

from collections.abc import Collection
from dataclasses import replace

from classifiers.explanation.chain import Story
from classifiers.explanation.particulars import particulars_of
from classifiers.explanation.variants import choose_variant, variants_of
from classifiers.text.document import Document
from classifiers.values import Diagnosis, Finding

_LEADS = 0.015  # well below `possible`: the least score that is worth asking for a log about


def explain(document: Document, diagnosis: Diagnosis, ignored: Collection[str] = ()) -> Diagnosis:
    """Works on any finding, whatever its basis. A variant that is already named stays."""
    if not diagnosis.findings:
        return _undecided(diagnosis, ignored)
    story = Story(document.passages)
    findings = [_explained(finding, document, story) for finding in diagnosis.findings]
    return replace(diagnosis, findings=tuple(_joined(one, findings, story) for one in findings))


def _undecided(diagnosis: Diagnosis, ignored: Collection[str]) -> Diagnosis:
    if diagnosis.decided_by != "built-in" or not diagnosis.readable:
        return diagnosis
    scores = {name: score for name, score in diagnosis.scores.items() if name not in ignored}
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    return replace(diagnosis, leading=tuple(name for name in best if scores[name] >= _LEADS))


def _explained(finding: Finding, document: Document, story: Story) -> Finding:
    pattern, passages = finding.pattern, document.passages
    observations = [evidence.observation for evidence in finding.evidence if evidence.observation]
    # A signature, a precedent and the reviewer each rest on the very quote that they give.
    scored = finding.basis in ("text", "log", "maintainer")
    happened = tuple(one for one in finding.evidence if not scored or story.tells(one))
    chain = story.chain(finding)
    named = finding.variant in variants_of(pattern)
    return replace(
        finding,
        evidence=happened or tuple(step.evidence for step in chain[-1:]) or finding.evidence[:1],
        variant=finding.variant if named else choose_variant(pattern, passages, observations),
        particulars=particulars_of(pattern, passages, observations),
        chain=chain,
    )


def _joined(finding: Finding, findings: list[Finding], story: Story) -> Finding:
    """One feeds the other, or they only met; where the report shows neither, say neither."""
    pattern = finding.pattern
    # With a third finding as strong as the second, nothing says which two the report sets apart.
    first, *rest = findings
    pair = [first.pattern, *(one.pattern for one in rest if one.level == rest[0].level)]
    if len(pair) == 2 and pattern in pair and story.sets_apart(*pair):
        return replace(finding, independent_of=tuple(other for other in pair if other != pattern))
    # What is only possible explains nothing that is likely.
    others = [o.pattern for o in findings if o.level in ("likely", finding.level)]
    causes = (o for o in others if story.feeds(o, pattern) and not story.feeds(pattern, o))
    return replace(finding, caused_by=next(causes, None))
