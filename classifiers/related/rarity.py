"""How rare a term is: in this repository, or, while that says little, in reports at large."""

import json
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from classifiers.related.fingerprint import FLAG_BITS, Kind, Terms, term_key
from classifiers.related.words import hash_text, hashed_words

BUCKETS = 1 << 20
PRIOR_REPORTS = 200  # the weight of the shipped shares, in reports
UNLISTED_SHARE = 0.002


class Rarity:
    def __init__(self) -> None:
        self.reports = 0
        self._counts = np.zeros(BUCKETS, np.int32)

    @property
    def nbytes(self) -> int:
        return self._counts.nbytes

    def count(self, terms: Terms, reports: int) -> None:
        """Takes in the terms of so many reports, or with a negative number takes them out."""
        self.reports += reports
        np.add.at(self._counts, _buckets(terms), np.int32(1 if reports > 0 else -1))

    def holders(self, terms: Terms) -> NDArray[np.int32]:
        return self._counts[_buckets(terms)]

    def weights(self, terms: Terms, own: NDArray[np.bool_] | bool) -> NDArray[np.float32]:
        """Inverse document frequency, from 0 to 1. `own` adds a report that is not counted yet."""
        buckets = _buckets(terms)
        holders = (self._counts.take(buckets) + own).astype(np.float32)
        holders += _prior_holders().take(buckets)
        total = np.float32(self.reports + PRIOR_REPORTS + 2)
        weights: NDArray[np.float32] = 1 - np.log(np.maximum(holders, 1)) / np.log(total)
        return weights


def information(text: str) -> float:
    """How unlikely it is that two reports have these words by chance, in nats."""
    words, _ = hashed_words(text)
    holders = _prior_holders()[[word % BUCKETS for word in set(words)]]
    return float(-np.log(np.maximum(holders / PRIOR_REPORTS, UNLISTED_SHARE)).sum())


def _buckets(terms: Terms) -> NDArray[np.intp]:
    return (terms >> FLAG_BITS & BUCKETS - 1).astype(np.intp)


@cache
def _prior_holders() -> NDArray[np.float32]:
    shares = json.loads(files(__package__).joinpath("common_words.json").read_bytes())
    holders = np.zeros(BUCKETS, np.float32)
    for stem, share in shares.items():
        holders[term_key(Kind.WORD, hash_text(stem)) % BUCKETS] = share * PRIOR_REPORTS
    return holders
