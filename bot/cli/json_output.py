"""The objects that `--json` prints. Their fields are public: add one, never rename one."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

from classifiers.text.masking import mask_title
from classifiers.values import Evidence, Examination, Finding, Group, Related

if TYPE_CHECKING:
    from bot.offline.replay import Replayed

_DIGITS = 6


def diagnosis_line(examination: Examination) -> str:
    return json.dumps(_examination(examination))


def scan_line(replayed: "Replayed", related: int) -> str:
    return json.dumps(
        {
            "number": replayed.case.number,
            "repo": replayed.tracker.full_name if replayed.tracker else None,
            "title": mask_title(replayed.case.title),
            "action": replayed.action,
            **_examination(replayed.examination),
            "related": [_related(one) for one in replayed.examination.related[:related]],
        }
    )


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
        "score": round(related.score, _DIGITS),
        "shown": related.shown,
        "reason": related.reason,
        "kind": related.case.kind,
        "state": related.case.state,
        "fixed_by": related.case.fixed_by,
        "recurrence": related.recurrence,
        "release": asdict(related.release) if related.release else None,
    }
