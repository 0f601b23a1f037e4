"""How alike a report and each of its candidates are, seen through several views of their terms."""

from collections.abc import Sequence

import numpy as np

from classifiers.related.fingerprint import (
    FLAG_BITS,
    HASH_BITS,
    IN_LEAD,
    IN_TITLE,
    MAX_COUNT,
    Fingerprint,
    Kind,
    Terms,
)
from classifiers.related.index import EMPHASIS, stack
from classifiers.related.postings import Floats, Integers
from classifiers.related.rarity import Rarity

# A term's class is its kind and its flags. A view gives each class a weight.
_CLASSES = 8 << FLAG_BITS
_KIND, _FLAGS = np.divmod(np.arange(_CLASSES), 1 << FLAG_BITS)
_WORDS = _KIND <= Kind.NAME
_TITLE = _FLAGS & IN_TITLE > 0
_VIEWS = {
    "text": _WORDS * EMPHASIS[_FLAGS],
    "title": _WORDS * _TITLE,
    "body": _WORDS * np.log2(1 + (_FLAGS & MAX_COUNT)),
    "lead": _WORDS * (_FLAGS & (IN_TITLE | IN_LEAD) > 0),
    "names": (_KIND == Kind.NAME) * EMPHASIS[_FLAGS],
    "errors": _KIND == Kind.ERROR,
    "frames": _KIND == Kind.FRAME,
    "pairs": (_KIND == Kind.PAIR) * EMPHASIS[_FLAGS],
    "grams": _KIND == Kind.GRAM,
    "topic": _KIND == Kind.TOPIC,
}
# The report's view, and the candidate's.
_COMPARED = [*((view, view) for view in _VIEWS), ("title", "body"), ("body", "title")]
_OURS = np.array([_VIEWS[ours] for ours, _ in _COMPARED], np.float64).T
_THEIRS = np.array([_VIEWS[theirs] for _, theirs in _COMPARED], np.float64).T

VIEWS = tuple(ours if ours == theirs else f"{ours}-{theirs}" for ours, theirs in _COMPARED)


class Likeness:
    """Arrays with a row for each candidate and a column for each of `VIEWS`."""

    def __init__(
        self, report: Fingerprint, candidates: Sequence[Fingerprint], rarity: Rarity, counted: bool
    ) -> None:
        """`counted` says whether `rarity` already holds the report itself."""
        ours = report.term_array()
        theirs, owners = stack(candidates)
        keys = np.append(ours >> FLAG_BITS, np.uint32(0xFFFFFFFF))
        their_keys = theirs >> FLAG_BITS
        places = keys.searchsorted(their_keys)
        shared = keys[places] == their_keys

        our_views = _OURS[_classes(ours)]
        our_weights = rarity.weights(ours, not counted) ** 2
        their_weights = rarity.weights(theirs, False if counted else shared) ** 2
        their_classes = _classes(theirs)
        by_class = np.bincount(
            owners * _CLASSES + their_classes, their_weights, len(candidates) * _CLASSES
        )
        self.our_size: Floats = our_weights @ our_views**2
        self.their_size: Floats = by_class.reshape(-1, _CLASSES) @ _THEIRS**2

        hits = np.flatnonzero(shared)
        products = (our_views * our_weights[:, None])[places[hits]] * _THEIRS[their_classes[hits]]
        self.overlap: Floats = np.zeros((len(candidates), len(VIEWS)))
        if len(hits):
            starts = np.flatnonzero(np.diff(owners[hits], prepend=-1))
            self.overlap[owners[hits[starts]]] = np.add.reduceat(products, starts)
        self.cosine: Floats = self.overlap / (np.sqrt(self.our_size * self.their_size) + 1e-9)

    def of(self, view: str) -> Floats:
        return self.cosine[:, VIEWS.index(view)]


def _classes(terms: Terms) -> Integers:
    kinds = terms >> HASH_BITS + FLAG_BITS
    return (kinds << FLAG_BITS | terms & (1 << FLAG_BITS) - 1).astype(np.int64)
