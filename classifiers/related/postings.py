"""An inverted index that grows without rebuilding: a few sorted runs, merged as they pile up."""

import numpy as np
from numpy.typing import NDArray

from classifiers.related.fingerprint import Floats, Integers

# A posting is one integer, so that sorting it groups by key: key (27), slot (29), weight (8).
_KEY_SHIFT = 37
_SLOT_SHIFT = 8
_SLOT_MASK = (1 << 29) - 1
_WEIGHT_MASK = 255

MERGE_RATIO = 12
MAX_RUN = 2_000_000  # bounds the time and the spare memory that one merge takes


class Postings:
    def __init__(self) -> None:
        self._runs: list[NDArray[np.uint64]] = []

    @property
    def nbytes(self) -> int:
        return sum(run.nbytes for run in self._runs)

    def add(self, keys: Integers, slots: Integers, weights: Floats) -> None:
        """Weights lie between 0 and 1."""
        levels = np.ceil(weights * _WEIGHT_MASK).astype(np.int64).clip(max=_WEIGHT_MASK)
        run = (keys << _KEY_SHIFT | slots << _SLOT_SHIFT | levels).view(np.uint64)
        run.sort()
        while self._runs and len(self._runs[-1]) <= min(MERGE_RATIO * len(run), MAX_RUN - len(run)):
            run = np.concatenate((self._runs.pop(), run))
            run.sort(kind="stable")  # linear on two sorted halves
        self._runs.append(run)

    def find(self, keys: Integers) -> tuple[Integers, Integers, Floats]:
        """For every posting of these keys: its key's position in `keys`, its slot, its weight."""
        starts = keys.astype(np.uint64) << _KEY_SHIFT
        bounds = np.concatenate((starts, starts | (1 << _KEY_SHIFT) - 1))
        positions = np.arange(len(keys))
        owners, found = [positions[:0]], [starts[:0]]
        for run in self._runs:
            low, high = run.searchsorted(bounds).reshape(2, -1)
            lengths = high - low
            owner = positions.repeat(lengths)
            owners.append(owner)
            found.append(run[np.arange(len(owner)) + (high - lengths.cumsum())[owner]])
        postings = np.concatenate(found).view(np.int64)
        return (
            np.concatenate(owners),
            postings >> _SLOT_SHIFT & _SLOT_MASK,
            (postings & _WEIGHT_MASK) / _WEIGHT_MASK,
        )
