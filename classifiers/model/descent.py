"""Fits a reader by stochastic gradient descent. scikit-learn has no model that pools rows."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.special import expit

from classifiers.model.readers import Reader, pool
from classifiers.model.vectors import Floats, Rows

_BATCH = 64
_SHARED = 0.7  # how much a head that all patterns share ("is it a hazard?") adds to each
_PRIOR = -5.0


@dataclass(frozen=True, slots=True)
class Schedule:
    epochs: int
    rate: float
    damping: float  # AdaGrad's starting sum: the higher, the less a rare feature can move
    dropout: float


@dataclass(frozen=True, slots=True)
class Targets:
    labels: NDArray[np.bool_]  # report by pattern
    weights: Floats  # report by pattern
    # Report by source. Retold and invented reports hold far more hazards than a tracker does.
    # Each source has an offset, dropped after training, so that its style does not take the blame.
    sources: NDArray[np.bool_]
    chances: Floats  # by report: of being drawn in one epoch


class Bags:
    """The rows of many reports in one matrix."""

    def __init__(self, reports: Sequence[Rows], counts: Sequence[int], width: int) -> None:
        self.counts = np.array(counts, np.int32)
        self._starts = np.cumsum(self.counts) - self.counts
        sizes = [np.bincount(r.rows, minlength=n) for r, n in zip(reports, counts, strict=True)]
        self.matrix = csr_matrix(
            (
                np.concatenate([report.values for report in reports]),
                np.concatenate([report.columns for report in reports]),
                np.concatenate([[0], *sizes]).cumsum(),
            ),
            shape=(self.counts.sum(), width),
        )

    def only(self, columns: NDArray[np.bool_]) -> Self:
        """The same rows with every other feature taken out."""
        kept = copy(self)
        kept.matrix = self.matrix.copy()
        kept.matrix.data *= columns[self.matrix.indices]
        kept.matrix.eliminate_zeros()
        return kept

    def rows_of(self, reports: NDArray[np.intp]) -> csr_matrix:
        counts = self.counts[reports]
        shifts = self._starts[reports] - (np.cumsum(counts) - counts)
        return self.matrix[np.repeat(shifts, counts) + np.arange(counts.sum())]

    def scores(self, reader: Reader, reports: NDArray[np.intp]) -> Floats:
        counts = self.counts[reports]
        pooled, _ = pool(self.rows_of(reports) @ reader.weights, counts)
        return np.asarray(pooled + reader.bias[0] + reader.bias[1] * np.log(counts)[:, None])


def fit_reader(bags: Bags, targets: Targets, reports: NDArray[np.intp], plan: Schedule) -> Reader:
    random = np.random.default_rng(0)
    patterns = targets.labels.shape[1]
    mix = np.vstack([np.eye(patterns), np.full(patterns, _SHARED)]).astype(np.float32)
    context = np.column_stack([np.ones(len(bags.counts)), np.log(bags.counts), targets.sources])
    weights = np.zeros((bags.matrix.shape[1], len(mix)), np.float32)
    squares = np.full_like(weights, plan.damping)
    bias = np.zeros((context.shape[1], len(mix)))
    bias[0, :patterns] = _PRIOR
    bias_squares = np.ones_like(bias)
    slots = np.zeros(len(weights), np.int32)
    for _ in range(plan.epochs):
        drawn = reports[random.random(len(reports)) < targets.chances[reports]]
        for batch in np.array_split(random.permutation(drawn), len(drawn) // _BATCH + 1):
            rows, counts = bags.rows_of(batch), bags.counts[batch]
            rows.data *= (random.random(rows.nnz, np.float32) > plan.dropout) / np.float32(
                1 - plan.dropout
            )
            # Only the features in this batch are touched.
            used = np.flatnonzero(np.bincount(rows.indices))
            slots[used] = np.arange(len(used))
            rows = csr_matrix(
                (rows.data, slots[rows.indices], rows.indptr), (counts.sum(), len(used))
            )
            current = weights.take(used, 0)
            pooled, shares = pool(rows @ current @ mix, counts)
            errors = expit(pooled + context[batch] @ bias @ mix) - targets.labels[batch]
            errors = (errors * targets.weights[batch]).astype(np.float32)
            gradient = rows.T @ (shares * np.repeat(errors, counts, 0) @ mix.T)
            summed = squares.take(used, 0) + gradient**2
            squares[used] = summed
            weights[used] = current - plan.rate * gradient / np.sqrt(summed)
            gradient = context[batch].T @ errors @ mix.T
            bias_squares += gradient**2
            bias -= 0.5 * gradient / np.sqrt(bias_squares)
    return Reader(weights @ mix, (bias[:2] @ mix).astype(np.float32))
