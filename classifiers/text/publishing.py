"""The last step of an examination: whatever it repeats of a report is masked."""

from collections.abc import Collection
from dataclasses import replace

from classifiers.text.masking import LOOK_BACK, mask, values_in
from classifiers.values import Evidence, Examination, Finding, Related, Report

_NAMED_WITHIN = 5_000  # characters


def for_publication(
    examination: Examination, report: Report, signatures: Collection[str] = ()
) -> Examination:
    """A project's own error texts stay whole. Titles are masked where they are shown."""
    diagnosis = examination.diagnosis
    findings = tuple(_finding(one, report, signatures) for one in diagnosis.findings)
    return replace(
        examination,
        diagnosis=replace(diagnosis, findings=findings),
        related=tuple(_related(one, report) for one in examination.related),
    )


def _finding(finding: Finding, report: Report, signatures: Collection[str]) -> Finding:
    particulars = finding.particulars
    quoted = (*finding.evidence, *(step.evidence for step in finding.chain))
    subjects = [one.observation.subject for one in quoted if one.observation]
    ids = values_in(" ".join(filter(None, (*subjects, particulars.item))))
    # What both title and description call by name is a product, and no password.
    names = values_in(report.title.lower()) & values_in(report.body[:_NAMED_WITHIN].lower())
    masked = {}
    for quote in {one.quote for one in quoted}:
        known = values_in(
            " ".join(one for one in map(str.lower, signatures) if one in quote.lower())
        )
        masked[quote] = mask(quote, ids, after=_before(quote, report), known=known, names=names)
    # An id is named only if no quote had to hide it: a repeated password looks like one.
    hidden = values_in(" ".join(masked)) - values_in(" ".join(masked.values()))

    def named(subject: str | None) -> str | None:
        safe = subject and mask(subject, ids) == subject and hidden.isdisjoint(values_in(subject))
        return subject if safe else None

    def shown(pid: int | None) -> int | None:
        return None if str(pid) in hidden else pid

    def published(one: Evidence) -> Evidence:
        if seen := one.observation:
            seen = replace(seen, subject=named(seen.subject), pid=shown(seen.pid))
        return replace(one, quote=masked[one.quote], observation=seen)

    return replace(
        finding,
        evidence=tuple(map(published, finding.evidence)),
        chain=tuple(replace(step, evidence=published(step.evidence)) for step in finding.chain),
        particulars=replace(particulars, item=named(particulars.item), pid=shown(particulars.pid)),
    )


def _related(related: Related, report: Report) -> Related:
    if related.reason == "same-mechanism" or not related.shared:
        return related
    return replace(related, shared=mask(related.shared, after=_before(related.shared, report)))


def _before(quote: str, report: Report) -> str:
    """What a short quote has lost of its line, such as the name of the value that opens it."""
    for text in (report.title, report.body, *report.comments, *(log.text for log in report.logs)):
        if (at := text.find(quote)) >= 0:
            return text[max(0, at - LOOK_BACK) : at].rpartition("\n")[2]
    return ""
