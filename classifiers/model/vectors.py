"""Gives each feature its value, the same way in training and in use."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from classifiers.model.features import (
    CONCEPT,
    CONCEPT_PAIR,
    ROLE,
    SIGNATURE,
    SIGNATURE_NEARBY,
    VIEWS,
    Features,
    Floats,
)

Indices = NDArray[np.int32]
Scope = Literal["passages", "report"]  # a row for each passage, or one for the whole report

# Each kind of feature is scaled to unit length by itself, then weighted. Its slack keeps a
# passage with only one or two features of that kind from giving them all the weight.
_KINDS = {
    # mark: weight, slack
    "": (1.0, 6.0),
    CONCEPT: (0.45, 3.0),
    CONCEPT_PAIR: (0.7, 12.0),
    SIGNATURE: (0.5, 4.0),
    SIGNATURE_NEARBY: (0.4, 6.0),
    ROLE: (0.3, 0.0),
}
_WEIGHTS, _SLACKS = np.array(list(_KINDS.values()), np.float32).T
# A report's row has two columns for each feature: one for its text, one for its title alone.
COLUMNS_EACH: dict[Scope, int] = {"passages": 1, "report": 2}
_IS_TITLE = np.array([view == "title" for view in VIEWS], np.int32)
_VIEW_WEIGHTS = np.array([0.7, 0.25, 0.45, 0.5], np.float32)


@dataclass(frozen=True, slots=True)
class Rows:
    """A sparse matrix, its entries in order of row."""

    count: int
    rows: Indices
    columns: Indices
    values: Floats


class Vocabulary:
    def __init__(self, names: Sequence[str], rarity: Floats) -> None:
        self.names = names
        self.rarity = rarity
        self._columns = {name: column for column, name in enumerate(names)}
        kinds = {mark: kind for kind, mark in enumerate(_KINDS)}
        self._kinds = np.array([kinds.get(name[0], 0) for name in names], np.int32)

    @property
    def words(self) -> NDArray[np.bool_]:
        """Which features are words or pairs of words, and owe nothing to the lexicon."""
        return np.asarray(self._kinds == 0)

    def vectors(self, features: Features) -> dict[Scope, Rows]:
        known = self._columns
        found = [[known[name] for name in each if name in known] for each in features.names]
        columns = np.array([column for each in found for column in each], np.int32)
        rows = np.repeat(np.arange(len(found), dtype=np.int32), [len(each) for each in found])
        distinct, positions = np.unique(columns, return_inverse=True)
        seen = np.zeros((len(VIEWS), len(distinct)), np.bool_)
        for view, chosen in enumerate(features.views):
            seen[view, positions[chosen[rows]]] = True
        views, held = np.array(np.nonzero(seen), np.int32)
        viewed = distinct[held]
        places, slots = np.unique(2 * viewed + _IS_TITLE[views], return_inverse=True)
        values = np.bincount(slots, self._values(views, viewed) * _VIEW_WEIGHTS[views])
        return {
            "passages": Rows(len(found), rows, columns, self._values(rows, columns)),
            "report": Rows(1, np.zeros_like(places), places, values.astype(np.float32)),
        }

    def _values(self, rows: Indices, columns: Indices) -> Floats:
        kinds, rarity = self._kinds[columns], self.rarity[columns]
        groups = rows * len(_KINDS) + kinds
        lengths = np.sqrt(np.bincount(groups, rarity**2)[groups] + _SLACKS[kinds])
        return np.asarray(rarity * _WEIGHTS[kinds] / lengths, np.float32)
