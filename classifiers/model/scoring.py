"""The trained model, and the file that holds it. `classifiers.training.estimator` fits it."""

from dataclasses import astuple, dataclass
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from classifiers.model.features import CUES, Features, Floats
from classifiers.model.readers import Reader
from classifiers.model.vectors import Vocabulary
from classifiers.patterns import PATTERNS
from classifiers.values import Level

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.npz")

LEAST_LIKELY = 0.5  # whatever the data says, nothing is likely that is less likely than not
_MOST_IF_VETOED = 0.4
_UNTRAINED_BIAS = -5.0
_STEPS = 50  # in which a weight of 1 is stored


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
    """Its arrays have a column for each of `PATTERNS`."""

    patterns: tuple[str, ...]  # those that it was trained on; any other scores 0
    vocabulary: Vocabulary
    readers: tuple[Reader, ...]  # the first reads passages
    judge: Floats  # a constant, then a weight for each of `CUES` and for each reader
    thresholds: Thresholds

    def score(self, features: Features) -> tuple[Floats, Floats]:
        """Each pattern's probability, and how strongly each passage speaks for each pattern."""
        vectors = self.vocabulary.vectors(features)
        opinions, by_row = zip(*(r.read(vectors[r.scope]) for r in self.readers), strict=True)
        log_odds = self.judge[0] + np.column_stack([features.cues, *opinions]) @ self.judge[1:]
        known = np.array([pattern in self.patterns for pattern in PATTERNS])
        strengths = by_row[0] + features.grades * np.float32(0.5)
        return probabilities(log_odds, features.cues) * known, strengths

    def save(self, path: Path) -> None:
        weights = np.vstack([reader.weights for reader in self.readers])
        with path.open("wb") as file:
            np.savez_compressed(
                file,
                cues=CUES,
                patterns=list(PATTERNS),
                names=np.frombuffer("\n".join(self.vocabulary.names).encode(), np.uint8),
                rarity=self.vocabulary.rarity,
                scopes=[reader.scope for reader in self.readers],
                heights=[len(reader.weights) for reader in self.readers],
                weights=np.round(weights.T * _STEPS).astype(np.int16, order="C"),
                biases=[reader.bias for reader in self.readers],
                judge=self.judge,
                thresholds=astuple(self.thresholds),
            )


def probabilities(log_odds: Floats, cues: Floats) -> Floats:
    most = np.where(cues[..., CUES.index("veto")], _MOST_IF_VETOED, 1)
    return np.asarray(np.minimum(np.exp(-np.logaddexp(0, -log_odds)), most), np.float32)


@cache
def load_model(path: Path = SHIPPED_WEIGHTS) -> Model:
    """Raises OSError for a file that cannot be read, and ValueError for one that is no model."""
    try:
        with path.open("rb") as file, np.load(file) as stored:
            if tuple(stored["cues"]) != CUES:
                raise ValueError
            patterns = stored["patterns"].tolist()
            own = [patterns.index(pattern) if pattern in patterns else 0 for pattern in PATTERNS]
            known = np.isin(list(PATTERNS), patterns)
            weights = np.multiply(stored["weights"][own].T, known / _STEPS, order="C", dtype="f4")
            biases = np.where(known, stored["biases"][..., own], [[_UNTRAINED_BIAS], [0.0]])
            parts = np.split(weights, np.cumsum(stored["heights"])[:-1])
            return Model(
                tuple(patterns),
                Vocabulary(stored["names"].tobytes().decode().split("\n"), stored["rarity"]),
                tuple(map(Reader, stored["scopes"].tolist(), parts, biases.astype(np.float32))),
                stored["judge"],
                Thresholds(*stored["thresholds"].tolist()),
            )
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError):
        raise ValueError(f"{path} was not written by this version of `ark train`.") from None
