"""The built-in diagnosis: what a report's words say, joined with what its logs show."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from classifiers.logs import find_in_logs
from classifiers.model.scoring import Model, load_model
from classifiers.model.vectors import Floats
from classifiers.patterns import PATTERNS
from classifiers.text.passages import Passage, read
from classifiers.values import Diagnosis, Evidence, Finding, Level, Report

MAX_QUOTES = 3
# A passage is quoted when its log-odds come this close to those of the strongest.
_QUOTE_MARGIN = 2.0


def diagnose(report: Report, model: Model | None = None) -> Diagnosis:
    """Diagnoses a report that is already redacted, with the shipped weights or `model`."""
    passages, text_model = read(report), model or load_model()
    probabilities, strengths = text_model.score(passages)
    thresholds = text_model.thresholds
    worth_review = bool(probabilities.max() >= thresholds.review)
    in_logs = {finding.pattern: finding for finding in find_in_logs(report)}
    scores, findings = {}, []
    for column, pattern in enumerate(PATTERNS):
        by_text, shown = float(probabilities[column]), in_logs.get(pattern)
        # Text and log are separate witnesses: the pattern is absent only if both mislead.
        scores[pattern] = 1 - (1 - by_text) * (1 - shown.confidence) if shown else by_text
        level = thresholds.level_of(scores[pattern])
        told = by_text >= thresholds.possible
        quotes = _quotes(passages, strengths[:, column]) if told else ()
        if shown:
            findings.append(_joined(shown, level, scores[pattern], quotes))
        elif level and quotes:
            findings.append(Finding(pattern, level, by_text, quotes))
    findings.sort(key=lambda finding: (finding.level != "likely", -finding.confidence))
    return Diagnosis(tuple(findings), scores, worth_review or bool(findings))


def _joined(
    shown: Finding, level: Level | None, score: float, quotes: Sequence[Evidence]
) -> Finding:
    """A log's finding, with what the text adds. The text never lowers it."""
    fresh = [
        quote
        for quote in quotes
        if not any(quote.quote in e.quote or e.quote in quote.quote for e in shown.evidence)
    ]
    return replace(
        shown,
        level="likely" if level == "likely" else shown.level,
        confidence=score,
        evidence=(*shown.evidence, *fresh[:1])[:MAX_QUOTES],
    )


def _quotes(passages: Sequence[Passage], strengths: Floats) -> tuple[Evidence, ...]:
    """The passages that drove a pattern's score, strongest first."""
    strongest = np.argsort(-strengths, kind="stable")[:MAX_QUOTES]
    return tuple(
        Evidence(passages[row].source, passages[row].text, passages[row].line)
        for row in strongest
        if strengths[row] >= strengths.max() - _QUOTE_MARGIN
    )
