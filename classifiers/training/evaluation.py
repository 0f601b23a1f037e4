"""Measures diagnoses against labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from classifiers.model.features import Floats
from classifiers.model.scoring import Thresholds
from classifiers.patterns import PATTERNS
from classifiers.training.labelled import Labelled
from classifiers.values import Diagnosis, Finding, Level

LEVELS: tuple[Level, ...] = ("likely", "possible")
_RESAMPLES = 1000
_Z_95 = 1.96


@dataclass(frozen=True, slots=True)
class Judged:
    labelled: Labelled
    diagnosis: Diagnosis

    def found(self, level: Level) -> list[str]:
        """The patterns found at a level or above it, strongest first, less the `maybe` ones."""
        return [
            finding.pattern
            for finding in self.diagnosis.findings
            if finding.level in (level, "likely") and finding.pattern not in self.labelled.maybe
        ]

    @property
    def first(self) -> str:
        """The pattern with the highest score, passing over those that are only `maybe`."""
        scores, maybe = self.diagnosis.scores, self.labelled.maybe
        return max(scores, key=lambda pattern: (pattern not in maybe, scores[pattern]))

    def is_right(self, level: Level) -> bool:
        return any(pattern in self.labelled.patterns for pattern in self.found(level)[:1])


def judged(labelled: Labelled, probabilities: Floats, thresholds: Thresholds) -> Judged:
    """A report as the text model alone diagnoses it."""
    scores = dict(zip(PATTERNS, probabilities.tolist(), strict=True))
    findings = (
        Finding(pattern, level, score)
        for pattern, score in sorted(scores.items(), key=lambda item: -item[1])
        if (level := thresholds.level_of(score))
    )
    worth_review = max(scores.values()) >= thresholds.review
    return Judged(labelled, Diagnosis(tuple(findings), scores, worth_review))


@dataclass(frozen=True, slots=True)
class Share:
    count: int
    total: int

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval."""
        if not self.total:
            return 0.0, 1.0
        spread = _Z_95 * math.sqrt(self.count * (1 - self.count / self.total) + _Z_95**2 / 4)
        centre, scale = self.count + _Z_95**2 / 2, self.total + _Z_95**2
        return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)

    def __str__(self) -> str:
        if not self.total:
            return "-"
        low, high = self.interval
        return f"{self.count / self.total:.2f} [{low:.2f}, {high:.2f}] {self.count}/{self.total}"


@dataclass(frozen=True, slots=True)
class Rates:
    precision: Share
    recall: Share


@dataclass(frozen=True, slots=True)
class Evaluation:
    reports: int
    hazards: int
    unsure: int  # left out of every figure
    average_precision: float
    average_precision_interval: tuple[float, float]
    right_pattern_first: Share
    hazards_reviewed: Share
    marked_for_review: Share
    by_level: dict[Level, Rates]
    by_pattern: dict[tuple[str, Level], Rates]
    false_alarms: tuple[Judged, ...]  # the first `likely` finding is wrong
    misses: tuple[Judged, ...]  # a hazard with no `likely` finding


def measure(judged: Sequence[Judged]) -> Evaluation:
    ranked = sorted(
        (one for one in judged if not one.labelled.unsure),
        # Among equal scores the wrong answers come first, so that a tie earns nothing.
        key=lambda one: (-one.diagnosis.scores[one.first], one.first in one.labelled.patterns),
    )
    hazards = np.array([bool(one.labelled.patterns) for one in ranked], dtype=bool)
    hits = np.array([one.first in one.labelled.patterns for one in ranked], dtype=bool)
    reviewed = np.array([one.diagnosis.worth_review for one in ranked], dtype=bool)
    total = int(hazards.sum())
    return Evaluation(
        reports=len(ranked),
        hazards=total,
        unsure=len(judged) - len(ranked),
        average_precision=average_precision(hits, hazards),
        average_precision_interval=_bootstrap(hits, hazards),
        right_pattern_first=Share(int(hits.sum()), total),
        hazards_reviewed=Share(int((hazards & reviewed).sum()), total),
        marked_for_review=Share(int(reviewed.sum()), len(ranked)),
        by_level={level: _level_rates(ranked, level, total) for level in LEVELS},
        by_pattern={
            (pattern, level): _pattern_rates(ranked, pattern, level)
            for pattern in PATTERNS
            for level in LEVELS
        },
        false_alarms=tuple(o for o in ranked if o.found("likely") and not o.is_right("likely")),
        misses=tuple(o for o in ranked if o.labelled.patterns and not o.found("likely")),
    )


def compare(
    before: Sequence[Judged], after: Sequence[Judged]
) -> Literal["better", "worse", "unclear"]:
    """Whether the scores of the same reports came closer to their labels, beyond chance.

    With a lower average precision or more false alarms, they are never better.
    """
    gains = np.array([_error(old) - _error(new) for old, new in zip(before, after, strict=True)])
    if abs(gains.mean()) <= _Z_95 * gains.std(ddof=1) / math.sqrt(len(gains)):
        return "unclear"
    if gains.mean() < 0:
        return "worse"
    old, new = measure(before), measure(after)
    holds = new.average_precision >= old.average_precision
    return "better" if holds and len(new.false_alarms) <= len(old.false_alarms) else "unclear"


def _error(one: Judged) -> float:
    """The Brier score."""
    return sum(
        (score - (pattern in one.labelled.patterns)) ** 2
        for pattern, score in one.diagnosis.scores.items()
        if pattern not in one.labelled.maybe
    )


def average_precision(hits: NDArray[np.bool_], hazards: NDArray[np.bool_]) -> float:
    """Of reports in rank order. A hazard under the wrong pattern is no hit but still counts."""
    precisions = np.cumsum(hits) / np.arange(1, len(hits) + 1)
    return float(precisions[hits].sum() / max(hazards.sum(), 1))


def _bootstrap(hits: NDArray[np.bool_], hazards: NDArray[np.bool_]) -> tuple[float, float]:
    random = np.random.default_rng(0)
    samples = (np.sort(random.choice(len(hits), len(hits))) for _ in range(_RESAMPLES))
    values = [average_precision(hits[sample], hazards[sample]) for sample in samples]
    low, high = np.quantile(values, [0.025, 0.975])
    return float(low), float(high)


def _level_rates(judged: Sequence[Judged], level: Level, hazards: int) -> Rates:
    right = sum(one.is_right(level) for one in judged)
    spoken = sum(bool(one.found(level)) for one in judged)
    return Rates(Share(right, spoken), Share(right, hazards))


def _pattern_rates(judged: Sequence[Judged], pattern: str, level: Level) -> Rates:
    found = [one for one in judged if pattern in one.found(level)]
    right = sum(pattern in one.labelled.patterns for one in found)
    labelled = sum(pattern in one.labelled.patterns for one in judged)
    return Rates(Share(right, len(found)), Share(right, labelled))
