"""How much a term says: in this repository, or, while that is small, in reports at large."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from classifiers.related.fingerprint import FLAG_BITS, HASH_BITS, IN_TITLE, Kind, Terms
from classifiers.related.words import hash_text, hashed_words

# For each common stem, the share of reports that have it, and that have it in the title.
COMMON_WORDS = Path(__file__).with_name("common_words.json")
PRIOR_REPORTS = 200  # how many reports those shares count for
UNLISTED_SHARE = 0.002

BUCKETS = 1 << 20
TITLE_BUCKETS = 1 << 17

Weights = NDArray[np.float32]


class Rarity:
    def __init__(self) -> None:
        self.reports = 0
        self._holders, self._titles = (prior.copy() for prior in _priors())

    @property
    def nbytes(self) -> int:
        return self._holders.nbytes + self._titles.nbytes

    def count(self, terms: Terms, reports: int) -> None:
        """Takes in the terms of so many reports, or with a negative number takes them out."""
        self.reports += reports
        step = np.float32(1 if reports > 0 else -1)
        np.add.at(self._holders, _buckets(terms), step)
        in_title = terms[_is_word(terms) & (terms & IN_TITLE > 0)]
        np.add.at(self._titles, _buckets(in_title) & TITLE_BUCKETS - 1, step)

    def holders(self, terms: Terms) -> Weights:
        return self._holders[_buckets(terms)]

    def weigh(self, terms: Terms) -> tuple[Weights, Weights]:
        """Each term's inverse document frequency, from 0 to 1, and its weight.

        The weight also favours words that people put into titles, since those name a subject.
        That silences an issue form's words and a log's, however rare.
        """
        buckets = _buckets(terms)
        holders = self._holders.take(buckets)
        total = np.float32(self.reports + PRIOR_REPORTS + 2)
        rarity = np.maximum(1 - np.log(np.maximum(holders, 1)) / np.log(total), np.float32(0.01))
        titles = self._titles.take(buckets & TITLE_BUCKETS - 1)
        topical = np.sqrt((np.minimum(titles, holders) + 0.6) / (holders + 4))
        return rarity, np.where(_is_word(terms), rarity * topical, rarity)


def information(text: str) -> float:
    """How unlikely it is that two reports have these words by chance, in nats."""
    words, _ = hashed_words(text)
    holders = _priors()[0][[word % BUCKETS for word in set(words)]]
    return float(-np.log(np.maximum(holders / PRIOR_REPORTS, UNLISTED_SHARE)).sum())


def _buckets(terms: Terms) -> NDArray[np.intp]:
    return (terms >> FLAG_BITS & BUCKETS - 1).astype(np.intp)


def _is_word(terms: Terms) -> NDArray[np.bool_]:
    return terms < Kind.ERROR << HASH_BITS + FLAG_BITS


@cache
def _priors() -> tuple[Weights, Weights]:
    holders, titles = np.zeros(BUCKETS, np.float32), np.zeros(TITLE_BUCKETS, np.float32)
    for stem, (share, title_share) in json.loads(COMMON_WORDS.read_bytes()).items():
        holders[hash_text(stem) % BUCKETS] = share * PRIOR_REPORTS
        titles[hash_text(stem) % TITLE_BUCKETS] = title_share * PRIOR_REPORTS
    # In sixteenths, counting up and down is exact, so that replicas agree whatever they saw.
    holders[:], titles[:] = np.round(holders * 16) / 16, np.round(titles * 16) / 16
    return holders, titles
