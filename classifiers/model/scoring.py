"""The trained model, and the file that holds it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from classifiers.model.features import CUES, features_of
from classifiers.model.readers import READERS, Reader
from classifiers.model.vectors import Floats, Vocabulary
from classifiers.patterns import PATTERNS
from classifiers.text.passages import Passage
from classifiers.values import Level

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.npz")

# Weights that were trained for other readers or cues cannot be used.
_LAYOUT = (*map(" ".join, READERS), *CUES)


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
    patterns: tuple[str, ...]  # those that it was trained on; any other scores 0
    vocabulary: Vocabulary
    readers: tuple[Reader, ...]  # as in `READERS`
    calibration: Floats  # a weight for each of `calibration_inputs`, then a constant
    thresholds: Thresholds

    def score(self, passages: Sequence[Passage]) -> tuple[Floats, Floats]:
        """Each pattern's probability, and how strongly each passage speaks for each pattern."""
        if not passages:
            return np.zeros(len(PATTERNS), np.float32), np.zeros((0, len(PATTERNS)), np.float32)
        features = features_of(passages)
        rows, whole = self.vocabulary.vectors(features)
        opinions, by_row = zip(
            *(
                reader.read(rows, len(passages)) if scope == "passages" else reader.read(whole, 1)
                for reader, (scope, _) in zip(self.readers, READERS, strict=True)
            ),
            strict=True,
        )
        known = [column for column, pattern in enumerate(PATTERNS) if pattern in self.patterns]
        own = [self.patterns.index(pattern) for pattern in PATTERNS if pattern in self.patterns]
        inputs = calibration_inputs([each[own] for each in opinions], features.cues[known])
        probabilities, strengths = np.zeros(len(PATTERNS), np.float32), features.grades / 2
        probabilities[known] = calibrated(inputs, self.calibration)
        strengths[:, known] += by_row[0][:, own]
        return probabilities, strengths.astype(np.float32)

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez_compressed(
                file,
                layout=("1", *self.patterns, *_LAYOUT),
                names=np.frombuffer("\n".join(self.vocabulary.names).encode(), np.uint8),
                rarity=self.vocabulary.rarity,
                weights=_hundredths(np.vstack([reader.weights for reader in self.readers])).T,
                widths=[len(reader.weights) for reader in self.readers],
                biases=[reader.bias for reader in self.readers],
                calibration=self.calibration,
                thresholds=[
                    self.thresholds.likely,
                    self.thresholds.possible,
                    self.thresholds.review,
                ],
            )


def calibration_inputs(opinions: Sequence[Floats], cues: Floats) -> Floats:
    """What the second stage knows of each pattern. It treats all patterns alike."""
    return np.concatenate([np.stack(opinions, -1), cues], -1)


def calibrated(inputs: Floats, calibration: Floats) -> Floats:
    log_odds = inputs @ calibration[:-1] + calibration[-1]
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))


@cache
def load_model(path: Path = SHIPPED_WEIGHTS) -> Model:
    """Raises OSError for a file that cannot be read, and ValueError for one that is no model."""
    try:
        with np.load(path) as stored:
            layout = tuple(stored["layout"].tolist())
            if layout[-len(_LAYOUT) :] != _LAYOUT:
                raise ValueError
            stacked = np.ascontiguousarray(stored["weights"].T) / np.float32(100)
            weights = np.split(stacked, np.cumsum(stored["widths"])[:-1])
            return Model(
                layout[1 : -len(_LAYOUT)],
                Vocabulary(stored["names"].tobytes().decode().split("\n"), stored["rarity"]),
                tuple(map(Reader, weights, stored["biases"])),
                stored["calibration"],
                Thresholds(*stored["thresholds"].tolist()),
            )
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError):
        raise ValueError(f"{path} was not written by this version of `ark train`.") from None


def _hundredths(weights: Floats) -> NDArray[np.int16]:
    return np.round(weights * 100).astype(np.int16)
