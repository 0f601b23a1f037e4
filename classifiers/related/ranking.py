"""The careful second look at the candidates that the index found."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from classifiers.related.fingerprint import Fingerprint
from classifiers.related.index import Index
from classifiers.related.likeness import Likeness

POOL = 60


@dataclass(frozen=True, slots=True)
class Match:
    number: int
    score: float  # orders the candidates
    strength: float  # from the two texts alone; decides whether a link is worth showing
    wording: float  # the cosine of their words


def rank(
    index: Index, report: Fingerprint, number: int | None, candidates: Sequence[int]
) -> list[Match]:
    """Best first."""
    if not candidates:
        return []
    fingerprints = [index[candidate].fingerprint for candidate in candidates]
    likeness = Likeness(report, fingerprints, index.rarity, number in index)
    scores = (3 * likeness.of("text") + likeness.of("grams")) / 4
    rows = zip(
        candidates, scores.tolist(), scores.tolist(), likeness.of("text").tolist(), strict=True
    )
    matches = [Match(*row) for row in rows]
    return [matches[place] for place in np.argsort(-scores, kind="stable")]
