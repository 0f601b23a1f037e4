"""The objects that `--json` prints. Their fields are public: add one, never rename one."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

from classifiers.digest.health import Diagnosed, Health
from classifiers.text.masking import mask_title
from classifiers.values import Case, Evidence, Examination, Finding, Group, Related

if TYPE_CHECKING:
    from bot.offline.replay import Replayed

_DIGITS = 6


def diagnosis_line(examination: Examination) -> str:
    return json.dumps(_examination(examination))


def scan_line(replayed: "Replayed", related: int, *, with_comment: bool = False) -> str:
    return json.dumps(
        {
            "number": replayed.case.number,
            "repo": replayed.repository.name or None,
            "title": mask_title(replayed.case.title),
            "action": replayed.action,
            **_examination(replayed.examination),
            "related": [_related(one) for one in replayed.examination.related[:related]],
            **({"comment": replayed.comment} if with_comment else {}),
        }
    )


def health_line(health: Health) -> str:
    calendar = health.calendar
    families = {
        family.id: {
            "hazards": len(family.cases),
            "open": family.open,
            "patterns": family.patterns,
            "counts": calendar.count(family.cases) if calendar else None,
        }
        for family in health.families
    }
    return json.dumps(
        {
            "repositories": [name for name in health.trackers if name],
            "issues": health.issues,
            "bad_records": health.unread,
            "fix_first": [_fault(group, health) for group in health.to_fix],
            "periods": {"unit": calendar.unit, "starts": calendar.starts} if calendar else None,
            "families": families,
            "recurring": [_fault(group, health) for group in health.recurring],
            "hazards": [_diagnosed(one) for one in health.hazards],
            "possible": [_diagnosed(one) for one in health.possible],
        },
        default=lambda moment: moment.isoformat(),
    )


def _case(case: Case) -> dict[str, object]:
    return {
        "number": case.number,
        "repo": case.repository,
        "title": mask_title(case.title),
        "state": case.state,
        "created_at": case.created_at,
        "fixed_by": case.fixed_by,
    }


def _diagnosed(one: Diagnosed) -> dict[str, object]:
    related = [_related(related) for related in one.examination.related if related.shown]
    return _case(one.case) | _examination(one.examination) | {"related": related}


def _fault(group: Group, health: Health) -> dict[str, object]:
    return _group(group) | {
        "variant": health.variant_of(group),
        "open": len(group.open),
        "first_seen": group.first_seen,
        "last_seen": group.last_seen,
        "members": [_case(case) for case in group.cases],
    }


def _examination(examination: Examination) -> dict[str, object]:
    diagnosis = examination.diagnosis
    return {
        "findings": [_finding(finding) for finding in diagnosis.findings],
        "scores": {pattern: round(score, _DIGITS) for pattern, score in diagnosis.scores.items()},
        "decided_by": diagnosis.decided_by,
        "cases": [
            {"url": case.url, "patterns": case.patterns, "fixes": case.fixes}
            for case in examination.cases
        ],
        "log_problems": [
            {"name": problem.name, "reason": problem.reason} for problem in examination.log_problems
        ],
        "truncated": examination.truncated,
        "readable": diagnosis.readable,
        "leading": diagnosis.leading,
        "code": [asdict(place) for place in examination.code],
        "group": _group(examination.group) if examination.group else None,
    }


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "family": finding.family,
        "pattern": finding.pattern,
        "level": finding.level,
        "confidence": round(finding.confidence, _DIGITS),
        "basis": finding.basis,
        "evidence": [_evidence(evidence) for evidence in finding.evidence],
        "variant": finding.variant,
        "particulars": asdict(finding.particulars),
        "chain": [{"role": step.role, **_evidence(step.evidence)} for step in finding.chain],
        "caused_by": finding.caused_by,
        "independent_of": finding.independent_of,
        "answer": finding.answer,
    }


def _evidence(evidence: Evidence) -> dict[str, object]:
    return {
        "source": evidence.source,
        "quote": evidence.quote,
        "line": evidence.line,
        "observation": asdict(evidence.observation) if evidence.observation else None,
        "url": evidence.url,
    }


def _group(group: Group) -> dict[str, object]:
    return {
        "title": mask_title(group.title),
        "count": group.count,
        "numbers": group.numbers,
        "pattern": group.pattern,
        "fixed_by": group.fixed.fixed_by if group.fixed else None,
        "outbreak": bool(group.outbreak),
        "came_back": bool(group.came_back),
    }


def _related(related: Related) -> dict[str, object]:
    return {
        "number": related.case.number,
        "repo": related.case.repository,
        "score": round(related.score, _DIGITS),
        "shown": related.shown,
        "reason": related.reason,
        "kind": related.case.kind,
        "state": related.case.state,
        "fixed_by": related.case.fixed_by,
        "recurrence": related.recurrence,
        "release": asdict(related.release) if related.release else None,
    }
