"""The last step of an examination: whatever it repeats of a report is masked."""

from collections.abc import Collection
from dataclasses import replace

from classifiers.text.masking import mask, values_in
from classifiers.values import Evidence, Examination, Finding, Related


def for_publication(examination: Examination, signatures: Collection[str] = ()) -> Examination:
    """A project's own error texts stay whole. Titles are masked where they are shown."""
    diagnosis = examination.diagnosis
    return replace(
        examination,
        diagnosis=replace(
            diagnosis, findings=tuple(_finding(one, signatures) for one in diagnosis.findings)
        ),
        related=tuple(map(_related, examination.related)),
    )


def _finding(finding: Finding, signatures: Collection[str]) -> Finding:
    particulars = finding.particulars
    subjects = [one.observation.subject for one in finding.evidence if one.observation]
    ids = values_in(" ".join(filter(None, (*subjects, particulars.item))))
    evidence = tuple(_evidence(one, ids, signatures) for one in finding.evidence)
    chain = tuple(
        replace(step, evidence=_evidence(step.evidence, ids, signatures)) for step in finding.chain
    )
    # An id is named only if no quote had to hide it: a repeated password looks like one.
    before = values_in(" ".join(one.quote for one in finding.evidence))
    hidden = before - values_in(" ".join(one.quote for one in evidence))

    def named(subject: str | None) -> str | None:
        safe = subject and mask(subject, ids) == subject and hidden.isdisjoint(values_in(subject))
        return subject if safe else None

    def observed(one: Evidence) -> Evidence:
        seen = one.observation
        return replace(one, observation=seen and replace(seen, subject=named(seen.subject)))

    return replace(
        finding,
        evidence=tuple(map(observed, evidence)),
        chain=tuple(replace(step, evidence=observed(step.evidence)) for step in chain),
        particulars=replace(particulars, item=named(particulars.item)),
    )


def _evidence(evidence: Evidence, ids: Collection[str], signatures: Collection[str]) -> Evidence:
    quote = evidence.quote
    known = values_in(" ".join(one for one in signatures if one.lower() in quote.lower()).lower())
    return replace(evidence, quote=mask(quote, ids, known=known))


def _related(related: Related) -> Related:
    if related.reason == "same-mechanism" or not related.shared:
        return related
    return replace(related, shared=mask(related.shared))
