"""The patterns that a pull request seems to mend.

A fix tells of a remedy, not of a symptom, so the classifier often finds nothing in it. What gives
it away is the words of that remedy.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from classifiers.patterns import DEFINITIONS
from classifiers.related.fingerprint import FLAG_BITS, IN_TITLE, Fingerprint, Kind, Terms, term_key
from classifiers.related.words import hashed_words

MIN_WORDS = 2  # one of them in the title
# A pattern without a `remedy` is linked only to fixes in which the classifier finds it.
REMEDY_WORDS = {pattern: file.get("remedy", "") for pattern, file in DEFINITIONS.items()}


def mended_patterns(fingerprint: Fingerprint) -> list[str]:
    terms = fingerprint.term_array()
    if not len(terms):
        return []
    keys, uses = _vocabulary()
    nearest = terms.take(terms.searchsorted(keys << FLAG_BITS), mode="clip")
    found = nearest >> FLAG_BITS == keys
    in_title = found & (nearest & IN_TITLE > 0)
    mended = (uses @ found >= MIN_WORDS) & (uses @ in_title > 0)
    return [pattern for pattern, seems in zip(REMEDY_WORDS, mended, strict=True) if seems]


@cache
def _vocabulary() -> tuple[Terms, NDArray[np.int64]]:
    """The words' keys, and for each pattern a row that says which are its own."""
    by_pattern = [
        {term_key(Kind.WORD, hashed) for hashed in hashed_words(words)[0]}
        for words in REMEDY_WORDS.values()
    ]
    keys = sorted(set().union(*by_pattern))
    uses = [[key in own for key in keys] for own in by_pattern]
    return np.array(keys, np.uint32), np.array(uses, np.int64)
