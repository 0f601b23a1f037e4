"""Trains the model, and cross-validates it by repository on the way."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from classifiers.model.descent import Schedule, fit_reader
from classifiers.model.readers import READERS, Reader
from classifiers.model.scoring import Model, Thresholds, calibrated, calibration_inputs
from classifiers.model.vectors import BLOCKS, Floats
from classifiers.patterns import PATTERNS
from classifiers.training.evaluation import Judged
from classifiers.training.examples import FOLDS, Examples, prepare
from classifiers.training.labelled import Labelled
from classifiers.values import Diagnosis, Finding

_SCHEDULES = {
    ("passages", "all"): Schedule(epochs=6, rate=0.35, damping=0.02, dropout=0.4),
    ("passages", "words"): Schedule(epochs=6, rate=0.45, damping=0.01, dropout=0.4),
    ("report", "lexicon"): Schedule(epochs=5, rate=0.4, damping=0.035, dropout=0.4),
    ("report", "words"): Schedule(epochs=5, rate=0.45, damping=0.025, dropout=0.4),
}

PREVALENCE = 0.03
LIKELY_PRECISION = 0.85
POSSIBLE_PRECISION = 0.45
REVIEW_SHARE = 0.2
# There are about three retold hazards for each real one, and both kinds should count alike.
_RETOLD_WEIGHT = 0.35
# A tracker has many more near misses for each hazard than were retold.
_NEAR_MISSES = 5


@dataclass(frozen=True, slots=True)
class Training:
    model: Model
    held_out: list[Judged]  # by readers that saw no report of the same repository
    examples: Examples
    probabilities: Floats  # example by pattern; held out, as far as the example has a fold
    weights: Floats  # by example: how much it counts on a tracker


def train(labelled: Iterable[Labelled]) -> Training:
    examples = prepare(labelled)
    readers, opinions = zip(*(_cross_fit(examples, *kind) for kind in READERS), strict=True)
    held = np.flatnonzero(examples.scored)
    inputs = calibration_inputs(opinions, examples.cues)
    labels, counted = examples.targets.labels[held], examples.targets.weights[held] > 0
    weights = _stream_weights(examples)
    calibration = calibrate(inputs[held], labels, counted * weights[held, None])
    probabilities = calibrated(inputs, calibration)
    thresholds = thresholds_of(probabilities[held] * counted, labels, weights[held])
    return Training(
        Model(tuple(PATTERNS), examples.vocabulary, readers, calibration, thresholds),
        [judged(examples.reports[index], probabilities[index], thresholds) for index in held],
        examples,
        probabilities,
        weights,
    )


def judged(labelled: Labelled, probabilities: Floats, thresholds: Thresholds) -> Judged:
    scores = dict(zip(PATTERNS, probabilities.tolist(), strict=True))
    findings = (
        Finding(pattern, level, score)
        for pattern, score in sorted(scores.items(), key=lambda item: -item[1])
        if (level := thresholds.level_of(score))
    )
    worth_review = max(scores.values()) >= thresholds.review
    return Judged(labelled, Diagnosis(tuple(findings), scores, worth_review))


def _cross_fit(examples: Examples, scope: str, features: str) -> tuple[Reader, Floats]:
    """The mean of the folds' readers, which is steadier than any one, and the held-out scores."""
    targets, plan, words = examples.targets, _SCHEDULES[scope, features], examples.vocabulary.words
    bags = examples.passages if scope == "passages" else examples.wholes
    if features != "all":
        bags = bags.only(np.tile(words if features == "words" else ~words, BLOCKS))
    scores = np.zeros(targets.labels.shape, np.float32)
    readers = []
    for fold in range(FOLDS):
        readers.append(fit_reader(bags, targets, np.flatnonzero(examples.folds != fold), plan))
        if (held := np.flatnonzero(examples.folds == fold)).size:
            scores[held] = bags.scores(readers[-1], held)
    mean = Reader(np.mean([r.weights for r in readers], 0), np.mean([r.bias for r in readers], 0))
    return mean, scores


def _stream_weights(examples: Examples) -> Floats:
    """Weighs the reports so that hazards are as rare among them as they are on a tracker."""
    hazard, retold = examples.targets.labels.any(1), examples.retold
    counted = examples.scored & [not each.unsure for each in examples.reports]
    weights = examples.targets.weights.max(1) * counted
    weights[retold] *= _RETOLD_WEIGHT
    weights[retold & ~hazard] *= _NEAR_MISSES
    wanted = weights[~retold & hazard].sum() * (1 / PREVALENCE - 1)
    present = weights[~retold & ~hazard].sum()
    # A few dismissed reports cannot stand for a whole tracker.
    weights[~retold & ~hazard] *= np.clip(wanted / max(present, 1), 1, _NEAR_MISSES)
    return np.asarray(weights, np.float32)


def calibrate(inputs: Floats, labels: NDArray[np.bool_], weights: Floats) -> Floats:
    stage = LogisticRegression(C=0.1, solver="newton-cholesky")
    stage.fit(inputs.reshape(labels.size, -1).astype(float), labels.ravel(), weights.ravel())
    return np.append(stage.coef_[0], stage.intercept_).astype(np.float32)


def thresholds_of(probabilities: Floats, labels: NDArray[np.bool_], weights: Floats) -> Thresholds:
    order = np.argsort(-probabilities.max(1), kind="stable")
    best, seen = probabilities.max(1)[order], np.cumsum(weights[order])
    right = labels[order, probabilities.argmax(1)[order]]
    precision = np.cumsum(weights[order] * right) / np.maximum(seen, 1e-9)
    # Whatever the data says, nothing is likely that is less likely than not.
    likely = max(float(best[precision >= LIKELY_PRECISION].min(initial=0.95)), 0.5)
    possible = float(best[precision >= POSSIBLE_PRECISION].min(initial=likely))
    review = float(best[seen <= REVIEW_SHARE * seen[-1]].min(initial=possible))
    return Thresholds(likely, possible, review)
