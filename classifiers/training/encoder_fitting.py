"""Trains the encoder twice: on some repositories, to learn how far to trust it, and on all."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifiers.encoder.scoring import Encoder, joined, opinions, worth_encoding
from classifiers.model.vectors import Floats
from classifiers.text.passages import language_of, read
from classifiers.training.encoder_tuning import Pretrained
from classifiers.training.evaluation import Judged
from classifiers.training.fitting import Training, calibrate, judged, thresholds_of
from classifiers.training.labelled import BadData
from classifiers.values import Report

_HELD_FOLDS = (0, 1)
# An example's chance of being drawn. Invented ones are easy, and soon learned.
_INVENTED_BY_EPOCH = (1, 0.4, 0.4)
_MEDLEY = 0.07
_PLAIN = 0.2  # on average, of a real report with no hazard; more if it misled the text model
_MISLEADING = 0.03


@dataclass(frozen=True, slots=True)
class EncoderTraining:
    encoder: Encoder
    held_out: list[Judged]  # by an encoder that saw no report of the same repository
    without: list[Judged]  # the same reports, by the text model alone


def train_encoder(trained: Training, pretrained: str) -> EncoderTraining:
    base, examples, scores = Pretrained(pretrained), trained.examples, trained.probabilities
    reports, targets = [each.report for each in examples.reports], examples.targets
    held = np.isin(examples.folds, _HELD_FOLDS)
    scored = np.flatnonzero(held & examples.scored)
    encoded = [index for index in scored if _encodes(trained, reports[index], scores[index])]
    if not targets.labels[encoded].any():
        raise BadData("The encoder needs more English reports with a hazard.")
    abstracts = [base.tokenizer.abstract(read(report)) for report in reports]
    english = np.array([language_of(report) == "en" for report in reports])

    trial = base.tuned(abstracts, targets, _epochs(trained, english & ~held))
    log_odds = np.array([trial.log_odds(abstracts[index]) for index in encoded])
    inputs = opinions(scores[encoded], log_odds)
    counted, weights = targets.weights > 0, trained.weights
    calibration = calibrate(inputs, targets.labels[encoded], (counted * weights[:, None])[encoded])
    rescored = scores.copy()
    for index, by_encoder in zip(encoded, log_odds, strict=True):
        rescored[index] = joined(scores[index], by_encoder, calibration)
    levels = thresholds_of((rescored * counted)[scored], targets.labels[scored], weights[scored])

    network = base.tuned(abstracts, targets, _epochs(trained, english))
    labelled = examples.reports
    return EncoderTraining(
        Encoder(base.tokenizer, network, calibration, levels),
        [judged(labelled[index], rescored[index], levels) for index in scored],
        [judged(labelled[index], scores[index], trained.model.thresholds) for index in scored],
    )


def _encodes(trained: Training, report: Report, by_text_model: Floats) -> bool:
    passages = read(report)
    _, strengths = trained.model.score(passages)
    return worth_encoding(report, passages, by_text_model, strengths)


def _epochs(trained: Training, allowed: NDArray[np.bool_]) -> list[NDArray[np.intp]]:
    examples, random = trained.examples, np.random.default_rng(0)
    plain = examples.scored & ~examples.retold & ~examples.targets.labels.any(1)
    chances = np.ones(len(allowed))
    if plain.any():
        difficulty = np.minimum(trained.probabilities[plain].max(1), _MISLEADING) ** 0.6
        chances[plain] = _PLAIN * difficulty / difficulty.mean()
    epochs = []
    for invented in _INVENTED_BY_EPOCH:
        chances[examples.folds < 0] = invented
        chances[examples.medley] = _MEDLEY
        epochs.append(np.flatnonzero(allowed & (random.random(len(allowed)) < chances)))
    return epochs
