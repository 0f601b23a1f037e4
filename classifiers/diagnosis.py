"""The built-in diagnosis: what a report's words say, joined with what its logs show."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from classifiers.logs import find_in_logs
from classifiers.model.features import Floats, features_of
from classifiers.model.scoring import Model, Thresholds, load_model
from classifiers.patterns import PATTERNS
from classifiers.text.document import Document, read
from classifiers.text.sentences import Passage
from classifiers.values import Diagnosis, Evidence, Finding, Level, Report

MAX_QUOTES = 3
# A passage is quoted when its log-odds come this close to those of the strongest.
_QUOTE_MARGIN = 2.0
# Lines pasted into a story of this many sentences are only possible unless the story bears them
# out with this score: most such reports are about something else.
_STORY_SENTENCES = 6
_BORNE_OUT = 0.25
_ASIDE_CONFIDENCE = 0.3


def diagnose(report: Report, model: Model | None = None) -> Diagnosis:
    return diagnose_all([read(report)], model)[0]


def diagnose_all(documents: Sequence[Document], model: Model | None = None) -> list[Diagnosis]:
    """Step by step, so that each step's code and tables stay in the processor's cache."""
    model = model or load_model()
    features = [features_of(document) for document in documents]
    scored = [model.score(one) for one in features]
    in_logs = [find_in_logs(document) for document in documents]
    return [
        _diagnosis(document, *by_text, by_logs, model.thresholds)
        for document, by_text, by_logs in zip(documents, scored, in_logs, strict=True)
    ]


def _diagnosis(
    document: Document,
    probabilities: Floats,
    strengths: Floats,
    by_logs: Sequence[Finding],
    thresholds: Thresholds,
) -> Diagnosis:
    in_logs = {finding.pattern: finding for finding in by_logs}
    scores, findings = {}, []
    for column, pattern in enumerate(PATTERNS):
        by_text, shown = float(probabilities[column]), in_logs.get(pattern)
        if shown and by_text < _BORNE_OUT and _is_aside(shown, document):
            shown = replace(shown, level="possible", confidence=_ASIDE_CONFIDENCE)
        # Text and log are separate witnesses: the pattern is absent only if both mislead.
        scores[pattern] = 1 - (1 - by_text) * (1 - shown.confidence) if shown else by_text
        level = thresholds.level_of(scores[pattern])
        told = by_text >= thresholds.possible and document.passages
        quotes = _quotes(document.passages, strengths[:, column]) if told else ()
        if shown:
            findings.append(_joined(shown, level, scores[pattern], quotes))
        elif level and quotes:
            findings.append(Finding(pattern, level, by_text, quotes))
    findings.sort(key=lambda finding: (finding.level != "likely", -finding.confidence))
    worth_review = max(scores.values()) >= thresholds.review or not document.readable
    readable = document.readable or bool(findings)
    return Diagnosis(tuple(findings), scores, worth_review or bool(findings), readable=readable)


def _is_aside(shown: Finding, document: Document) -> bool:
    attached = {log.name for log in document.logs}
    story = [one for one in document.passages if (one.role, one.section) == ("prose", "story")]
    return len(story) >= _STORY_SENTENCES and attached.isdisjoint(e.source for e in shown.evidence)


def _joined(
    shown: Finding, level: Level | None, score: float, quotes: Sequence[Evidence]
) -> Finding:
    """A log's finding, with what the text adds."""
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
    """The passages that drove a pattern's score, strongest first.

    A step to reproduce the fault is quoted only if nothing that happened comes close to it.
    """
    strong = np.flatnonzero(strengths >= strengths.max() - _QUOTE_MARGIN).tolist()
    ranked = [passages[row] for row in sorted(strong, key=lambda row: -strengths[row])]
    happened = [passage for passage in ranked if passage.section != "steps"] or ranked
    return tuple(Evidence(one.source, one.text, one.line) for one in happened[:MAX_QUOTES])
