"""The first stage: logistic models that score the rows of a report and pool them.

Some readers have a row for each passage, so that a single telling sentence counts wherever it
stands. Others have one row for the whole report.
"""

from dataclasses import dataclass

import numpy as np

from classifiers.model.features import Floats
from classifiers.model.vectors import Indices, Rows, Scope

# How softly the best row wins: at 0 it alone would count.
SOFTNESS = 2.0


@dataclass(frozen=True, slots=True)
class Reader:
    scope: Scope
    weights: Floats  # column by pattern
    bias: Floats  # by pattern: a constant, and the weight of the log of the number of rows

    def read(self, rows: Rows) -> tuple[Floats, Floats]:
        """The log-odds of each pattern, and what each row gives to them."""
        terms = self.weights.take(rows.columns, 0)
        terms *= rows.values[:, None]
        if rows.count == 1:
            by_row = np.einsum("ij->j", terms)[None]  # several times faster than `sum`
            return by_row[0] + self.bias[0], by_row
        by_row = np.zeros((rows.count, self.weights.shape[1]), np.float32)
        lengths = np.bincount(rows.rows)
        filled = lengths.nonzero()[0]
        by_row[filled] = np.add.reduceat(terms, (lengths.cumsum() - lengths)[filled])
        pooled, _ = pool(by_row, np.array([rows.count], np.int32))
        return pooled[0] + self.bias[0] + self.bias[1] * np.log(rows.count), by_row


def pool(scores: Floats, counts: Indices) -> tuple[Floats, Floats]:
    """The soft maximum of each run of `counts` rows, and each row's share in it."""
    starts = np.cumsum(counts) - counts
    best = np.maximum.reduceat(scores, starts)
    odds = np.exp((scores - np.repeat(best, counts, 0)) / SOFTNESS)
    total = np.add.reduceat(odds, starts)
    pooled = np.asarray(best + SOFTNESS * np.log(total), np.float32)
    return pooled, odds / np.repeat(total, counts, 0)
