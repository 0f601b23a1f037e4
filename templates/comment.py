"""The diagnostic comment, and what ARK says of related reports."""

from collections.abc import Sequence

from classifiers.explanation.chain import overlap
from classifiers.values import (
    Diagnosis,
    Evidence,
    Examination,
    Finding,
    Language,
    Related,
    Role,
    Tracker,
)
from templates.links import Links
from templates.wording import Wording

_Quote = tuple[Role | None, Evidence]


def render_comment(
    examination: Examination, *, tracker: Tracker | None = None, asked: bool = False
) -> str:
    """The `likely` findings; for someone who `asked`, the `possible` ones too.

    It holds no time and no score, so the same findings always give the same text.
    """
    findings = findings_shown(examination.diagnosis, asked=asked)
    patterns = [examination.taxonomy[finding.pattern] for finding in findings]
    unanswered = any(finding.basis != "maintainer" and not finding.answer for finding in findings)
    return _page(
        "comment",
        examination,
        tracker,
        findings=findings,
        quotes=quotes_shown(findings),
        proof_of_state=any(pattern.breaks_proof_of_state for pattern in patterns),
        next_step="invitation" if unanswered else "dismiss" if findings else "set",
    )


def render_related(examination: Examination, *, tracker: Tracker | None = None) -> str:
    """The answer to `/ark related`."""
    return _page("related", examination, tracker, in_full=True)


def render_new_member(examination: Examination, *, tracker: Tracker | None = None) -> str:
    """For a report with no hazard that joins a recurring fault."""
    return _page("related", examination, tracker, in_full=False)


def render_retraction(language: Language, *, dismissed: bool) -> str:
    """What the comment becomes once it no longer holds, or a maintainer has `dismissed` it."""
    return f"{Wording(language)('retraction.dismissed' if dismissed else 'retraction.withdrawn')}\n"


def _page(layout: str, examination: Examination, tracker: Tracker | None, **values: object) -> str:
    say, group = Wording(examination.language, examination.taxonomy), examination.group
    related = sorted((one for one in examination.related if one.shown), key=_lacks_a_fix)
    return say.page(
        layout,
        examination=examination,
        related=related,
        versioned=_versioned(related),
        group=group if group and group.is_recurring else None,
        link=Links(tracker, say),
        **values,
    )


def _lacks_a_fix(related: Related) -> bool:
    return related.case.kind != "pull" and related.case.fixed_by is None


def _versioned(related: Sequence[Related]) -> Related | None:
    """The case to lead with: a fix that the report's version lacks, or else one that it holds."""
    for standing in ("older", "newer"):
        for one in related:
            if one.release and one.release.reported and one.release.standing == standing:
                return one
    return None


def findings_shown(diagnosis: Diagnosis, *, asked: bool) -> list[Finding]:
    """The likely ones first, and a cause before what it feeds."""
    findings = [finding for finding in diagnosis.findings if asked or finding.level == "likely"]
    shown = {(finding.pattern, finding.level) for finding in findings}
    return sorted(findings, key=lambda f: (f.level != "likely", (f.caused_by, f.level) in shown))


def quotes_shown(findings: Sequence[Finding]) -> dict[str, list[_Quote]]:
    """Each finding's chain, and as much of its other evidence as is new and makes up two quotes."""
    used = [step.evidence.quote for finding in findings for step in finding.chain]
    quotes: dict[str, list[_Quote]] = {}
    for finding in findings:
        lines = quotes[finding.pattern] = [(step.role, step.evidence) for step in finding.chain]
        for place, one in enumerate(finding.evidence):
            # What a log, a signature or the reviewer points to is why there is a finding.
            decisive = place == 0 and finding.basis not in ("text", "maintainer")
            wanted = len(lines) < (1 if one.source == "title" else 2)
            if (decisive or wanted) and not any(overlap(one.quote, quote) for quote in used):
                lines.append((None, one))
                used.append(one.quote)
        if not lines:  # rather a quote twice than a finding with none
            lines += [(None, one) for one in finding.evidence[:1]]
    return quotes
