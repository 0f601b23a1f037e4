"""What a finding means in this report: its variant, its chain, and its cause among the others."""

from dataclasses import replace

from classifiers.explanation.chain import Story, is_instruction
from classifiers.explanation.particulars import particulars_of
from classifiers.explanation.variants import choose_variant, variants_of
from classifiers.text.document import Document
from classifiers.values import Diagnosis, Finding


def explain(document: Document, diagnosis: Diagnosis) -> Diagnosis:
    """Works on any finding, whatever its basis. A variant that is already named stays."""
    if not diagnosis.findings:
        return diagnosis
    story = Story(document.passages)
    findings = [_explained(finding, document, story) for finding in diagnosis.findings]
    return replace(diagnosis, findings=tuple(_joined(one, findings, story) for one in findings))


def _explained(finding: Finding, document: Document, story: Story) -> Finding:
    pattern, passages = finding.pattern, document.passages
    observations = [evidence.observation for evidence in finding.evidence if evidence.observation]
    instructions = {passage.text for passage in passages if is_instruction(passage)}
    happened = tuple(one for one in finding.evidence if one.quote not in instructions)
    named = finding.variant in variants_of(pattern)
    return replace(
        finding,
        evidence=happened or finding.evidence,
        variant=finding.variant if named else choose_variant(pattern, passages, observations),
        particulars=particulars_of(pattern, passages, observations),
        chain=story.chain(finding),
    )


def _joined(finding: Finding, findings: list[Finding], story: Story) -> Finding:
    """Where the report shows neither that one feeds the other nor that they only met, say neither."""
    pattern = finding.pattern
    others = [other.pattern for other in findings if other is not finding]
    if apart := tuple(other for other in others if story.sets_apart(pattern, other)):
        # With a third finding, nothing says which two the report sets apart.
        return replace(finding, independent_of=apart if len(others) == 1 else ())
    causes = (o for o in others if story.feeds(o, pattern) and not story.feeds(pattern, o))
    return replace(finding, caused_by=next(causes, None))
