"""The careful second look at the candidates that the index found."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from classifiers.related.clues import Clues
from classifiers.related.complaints import complaint
from classifiers.related.fingerprint import Floats
from classifiers.related.index import Entry
from classifiers.related.likeness import COLUMN, MEASURES, compare
from classifiers.related.rarity import Rarity

# Three linear models over `FEATURES`, written by benchmarks/related_fit.py.
WEIGHTS = Path(__file__).with_name("weights.json")
MODELS = ("order", "strength", "same fault")
FEATURES = (*MEASURES, "crowd", "age", "age squared", "complaint", "bias")
POOL = 40
CROWD_PLACE = 12
CROWD_RANGE = (0.05, 0.45)
OLDEST = 20_000  # in numbers: the fit has seen nothing much older

_SIZES = [COLUMN[name] for name in MEASURES if name.endswith(("size", "words"))]
_COSINES = slice(COLUMN["our title covered"])


class Match(NamedTuple):
    entry: Entry
    score: float  # orders the candidates
    strength: float  # decides whether a link is worth showing
    same_fault: float  # the chance that one fix would close both
    wording: float  # the cosine of their words
    openings: float  # the same, of their titles and first sentences
    titles: float  # how far the titles agree, from 0 to 1
    errors: float  # the cosine of their error messages
    shared_words: float

    @property
    def number(self) -> int:
        return self.entry.case.number


def rank(clues: Clues, number: int, candidates: Sequence[Entry], rarity: Rarity) -> list[Match]:
    """Best first. The report has `number`, and the candidates have lower ones."""
    if not candidates:
        return []
    measures = compare(clues, [entry.fingerprint for entry in candidates], rarity)
    chances = 1 / (1 + np.exp(-features(clues, number, candidates, measures) @ _weights()))
    of = dict(zip(MEASURES, measures.T, strict=True))
    titles = (np.maximum(of["our title covered"], of["their title covered"]) + of["grams"]) / 2
    columns = (*chances.T, of["text"], of["lead"], titles, of["errors"], of["shared words"])
    order = (-chances[:, 0]).argsort(kind="stable")
    ranked = [candidates[place] for place in order.tolist()]
    return list(map(Match._make, zip(ranked, *np.array(columns)[:, order].tolist(), strict=True)))


def features(clues: Clues, number: int, candidates: Sequence[Entry], measures: Floats) -> Floats:
    inputs = np.ones((len(candidates), len(FEATURES)))
    inputs[:, : len(MEASURES)] = measures
    inputs[:, _COSINES] **= 0.5
    inputs[:, _SIZES] = np.log1p(measures[:, _SIZES])
    crowd, age, age_squared, complaints, _ = inputs[:, len(MEASURES) :].T
    # How well the also-rans match. A likeness that stands out from them means more.
    also_rans = sorted(measures[:, COLUMN["text"]].tolist())[: 1 - CROWD_PLACE]
    crowd[:] = min(max([*also_rans[-1:], CROWD_RANGE[0]]), CROWD_RANGE[1])
    age[:] = np.log([min(number - entry.case.number, OLDEST) for entry in candidates])
    age_squared[:] = age * age
    complaints[:] = [complaint(entry.case.title) for entry in candidates]
    complaints[:] = np.minimum(complaints, complaint(clues.title))
    return inputs


@cache
def _weights() -> Floats:
    models = json.loads(WEIGHTS.read_bytes())
    return np.array([[models[model].get(name, 0.0) for model in MODELS] for name in FEATURES])
