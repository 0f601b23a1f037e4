"""The built-in diagnosis: what a report's words say, joined with what its logs show."""

from classifiers.logs import find_in_logs
from classifiers.model.scoring import Model, load_model
from classifiers.reading import read
from classifiers.taxonomy import PATTERNS
from classifiers.values import Diagnosis, Evidence, Finding, Level, Report


def diagnose(report: Report, model: Model | None = None) -> Diagnosis:
    """Diagnoses a report that is already redacted."""
    passages = read(report)
    probabilities, strengths = (model or load_model()).score(passages)
    scores = dict(zip(PATTERNS, map(float, probabilities), strict=True))
    findings = {}
    for column, (pattern, score) in enumerate(scores.items()):
        if score >= 0.25:
            best = passages[int(strengths[:, column].argmax())]
            level: Level = "likely" if score >= 0.5 else "possible"
            evidence = (Evidence(best.source, best.text, best.line),)
            findings[pattern] = Finding(pattern, level, score, evidence)
    for finding in find_in_logs(report):
        if finding.confidence > scores[finding.pattern]:
            scores[finding.pattern] = finding.confidence
            findings[finding.pattern] = finding
    ranked = sorted(findings.values(), key=lambda finding: -finding.confidence)
    return Diagnosis(tuple(ranked), scores, max(scores.values()) >= 0.03)
