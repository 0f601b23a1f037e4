"""Scores passages with trained weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from classifiers.model.words import words_of
from classifiers.reading import Passage

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.npz")


def terms_of(passage: Passage) -> set[str]:
    words = words_of(passage.text)
    return {*words, *map(" ".join, pairwise(words))}


@dataclass(frozen=True)
class Model:
    columns: dict[str, int]
    weights: NDArray[np.float32]
    bias: NDArray[np.float32]

    def score(self, passages: Sequence[Passage]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        rows = [[self.columns[t] for t in terms_of(p) if t in self.columns] for p in passages]
        every = sorted({column for row in rows for column in row})
        logits = self.weights[every].sum(0) / max(len(every), 1) ** 0.5 + self.bias
        return 1 / (1 + np.exp(-logits)), np.array([self.weights[row].sum(0) for row in rows])


@cache
def load_model(path: Path = SHIPPED_WEIGHTS) -> Model:
    with np.load(path) as stored:
        terms = stored["terms"].tobytes().decode().split("\n")
        columns = {term: column for column, term in enumerate(terms)}
        return Model(columns, stored["weights"].astype(np.float32), stored["bias"])
