"""Fits a reader by stochastic gradient descent.

scikit-learn has no model that pools rows, or that lets its outputs share a head.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.special import expit
from sklearn.base import BaseEstimator

from classifiers.model.features import Floats
from classifiers.model.lexicon import Flags
from classifiers.model.readers import pool
from classifiers.model.vectors import Indices, Rows

_BATCH = 64
_PRIOR = -5.0
_BIAS_RATE = 0.5


@dataclass(frozen=True, slots=True)
class Bags:
    """The rows of many reports in one matrix. scikit-learn indexes it by report."""

    matrix: csr_matrix
    counts: Indices

    @classmethod
    def of(cls, reports: Sequence[Rows], width: int) -> Self:
        sizes = [np.bincount(rows.rows, minlength=rows.count) for rows in reports]
        values = np.concatenate([rows.values for rows in reports])
        columns = np.concatenate([rows.columns for rows in reports])
        ends = np.concatenate([[0], *sizes]).cumsum()
        counts = np.array([rows.count for rows in reports], np.int32)
        return cls(csr_matrix((values, columns, ends), (counts.sum(), width)), counts)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.counts), self.matrix.shape[1]

    def __getitem__(self, reports: Any) -> "Bags":
        counts, ends = self.counts[reports], np.cumsum(self.counts)[reports]
        rows = np.repeat(ends - np.cumsum(counts), counts) + np.arange(counts.sum())
        return Bags(self.matrix[rows], counts)

    def only(self, columns: Flags) -> "Bags":
        """The same rows with every other feature taken out."""
        matrix = self.matrix.copy()
        matrix.data *= columns[matrix.indices]
        matrix.eliminate_zeros()
        return Bags(matrix, self.counts)

    def log_odds(self, weights: Floats, bias: Floats) -> Floats:
        pooled, _ = pool(self.matrix @ weights, self.counts)
        return np.asarray(pooled + _context(self) @ bias, np.float32)


@dataclass
class PooledLogistic(BaseEstimator):  # type: ignore[misc]
    """A logistic regression for each pattern, on the soft maximum of a report's rows."""

    epochs: int = 6
    rate: float = 0.4
    damping: float = 0.02  # AdaGrad's starting sum: the higher, the less a rare feature can move
    dropout: float = 0.4
    shared: float = 0.7  # how much a head that all patterns share ("is it a hazard?") adds to each

    def fit(
        self,
        bags: Bags,
        y: Floats,
        chances: Floats,
        styles: Flags | None = None,
        offsets: Floats | None = None,
    ) -> Self:
        """`y` is NaN where unsure. `chances` are a report's of being drawn in one epoch.

        Written reports hold far more hazards than a tracker does, so each of their `styles` has a
        bias, dropped afterwards, that takes the blame. With `offsets`, another model's log-odds,
        it learns only what that model gets wrong, and no bias.
        """
        random = np.random.default_rng(0)
        patterns = y.shape[1]
        mix = np.vstack([np.eye(patterns), np.full(patterns, self.shared)]).astype(np.float32)
        context = _context(bags) if styles is None else np.column_stack([_context(bags), styles])
        weights = np.zeros((bags.shape[1], len(mix)), np.float32)
        squares = np.full_like(weights, self.damping)
        bias = np.zeros((context.shape[1], len(mix)))
        bias_squares = np.ones_like(bias)
        if offsets is None:
            bias[0, :patterns], offsets = _PRIOR, np.zeros_like(y)
        else:
            context[:] = 0
        slots = np.zeros(len(weights), np.int32)
        for _ in range(self.epochs):
            drawn = random.permutation(np.flatnonzero(random.random(len(y)) < chances))
            for batch in np.array_split(drawn, len(drawn) // _BATCH + 1):
                bag = bags[batch]
                kept = random.random(bag.matrix.nnz, np.float32) > self.dropout
                values = bag.matrix.data * kept / np.float32(1 - self.dropout)
                # Only the features in this batch are touched.
                used = np.flatnonzero(np.bincount(bag.matrix.indices))
                slots[used] = np.arange(len(used))
                shape = bag.counts.sum(), len(used)
                rows = csr_matrix((values, slots[bag.matrix.indices], bag.matrix.indptr), shape)
                current = weights.take(used, 0)
                pooled, shares = pool(rows @ current @ mix, bag.counts)
                log_odds = pooled + offsets[batch] + context[batch] @ bias @ mix
                errors = np.nan_to_num(expit(log_odds) - y[batch]).astype(np.float32)
                gradient = rows.T @ (shares * np.repeat(errors, bag.counts, 0) @ mix.T)
                squares[used] = summed = squares.take(used, 0) + gradient**2
                weights[used] = current - self.rate * gradient / np.sqrt(summed)
                gradient = context[batch].T @ errors @ mix.T
                bias_squares += gradient**2
                bias -= _BIAS_RATE * gradient / np.sqrt(bias_squares)
        self.coef_: Floats = weights @ mix
        self.intercept_: Floats = (bias[:2] @ mix).astype(np.float32)
        return self

    def decision_function(self, bags: Bags) -> Floats:
        return bags.log_odds(self.coef_, self.intercept_)

    def score(self, bags: Bags, y: Floats) -> float:
        """The mean log-likelihood."""
        log_odds = self.decision_function(bags)
        return float(np.nanmean(y * log_odds - np.logaddexp(0, log_odds)))


def _context(bags: Bags) -> NDArray[np.float64]:
    return np.column_stack([np.ones(len(bags.counts)), np.log(bags.counts)])
