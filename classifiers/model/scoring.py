"""The trained model, and the file that holds it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from classifiers.model.features import CUES, features_of
from classifiers.model.readers import Reader
from classifiers.model.vectors import Floats, Vocabulary
from classifiers.reading import Passage
from classifiers.taxonomy import PATTERNS
from classifiers.values import Level

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.npz")

# Weights that were trained for other patterns or cues cannot be used.
_LAYOUT = ("1", *PATTERNS, *CUES)


@dataclass(frozen=True, slots=True)
class Thresholds:
    likely: float
    possible: float
    review: float

    def level_of(self, score: float) -> Level | None:
        if score >= self.likely:
            return "likely"
        return "possible" if score >= self.possible else None


@dataclass(frozen=True, slots=True)
class Model:
    vocabulary: Vocabulary
    passage_reader: Reader
    report_reader: Reader
    calibration: Floats  # a weight for each of `calibration_inputs`, then a constant
    thresholds: Thresholds

    def score(self, passages: Sequence[Passage]) -> tuple[Floats, Floats]:
        """Each pattern's probability, and how strongly each passage speaks for each pattern."""
        if not passages:
            return np.zeros(len(PATTERNS), np.float32), np.zeros((0, len(PATTERNS)), np.float32)
        features = features_of(passages)
        rows, whole = self.vocabulary.vectors(features)
        by_passages, strengths = self.passage_reader.read(rows, len(passages))
        by_report, _ = self.report_reader.read(whole, 1)
        inputs = calibration_inputs(by_passages, by_report, features.cues)
        return calibrated(inputs, self.calibration), strengths + features.grades / 2

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez_compressed(
                file,
                layout=_LAYOUT,
                names=np.frombuffer("\n".join(self.vocabulary.names).encode(), np.uint8),
                rarity=self.vocabulary.rarity,
                passage_weights=_thousandths(self.passage_reader.weights),
                passage_bias=self.passage_reader.bias,
                report_weights=_thousandths(self.report_reader.weights),
                report_bias=self.report_reader.bias,
                calibration=self.calibration,
                thresholds=[
                    self.thresholds.likely,
                    self.thresholds.possible,
                    self.thresholds.review,
                ],
            )


def calibration_inputs(by_passages: Floats, by_report: Floats, cues: Floats) -> Floats:
    """What the second stage knows of each pattern. It treats all patterns alike."""
    both = (by_passages + by_report) / 2
    behind_the_best = both.max(-1, keepdims=True) - both
    return np.concatenate([np.stack([by_passages, by_report, behind_the_best], -1), cues], -1)


def calibrated(inputs: Floats, calibration: Floats) -> Floats:
    log_odds = inputs @ calibration[:-1] + calibration[-1]
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))


@cache
def load_model(path: Path = SHIPPED_WEIGHTS) -> Model:
    """Raises OSError for a file that cannot be read, and ValueError for one that is no model."""
    try:
        with np.load(path) as stored:
            if tuple(stored["layout"]) != _LAYOUT:
                raise ValueError
            return Model(
                Vocabulary(stored["names"].tobytes().decode().split("\n"), stored["rarity"]),
                Reader(stored["passage_weights"] / np.float32(1000), stored["passage_bias"]),
                Reader(stored["report_weights"] / np.float32(1000), stored["report_bias"]),
                stored["calibration"],
                Thresholds(*stored["thresholds"].tolist()),
            )
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError):
        raise ValueError(f"{path} was not written by this version of `ark train`.") from None


def _thousandths(weights: Floats) -> np.typing.NDArray[np.int16]:
    return np.round(weights * 1000).clip(-30_000, 30_000).astype(np.int16)
