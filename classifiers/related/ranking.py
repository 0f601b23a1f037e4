"""The careful second look at the candidates that the index found."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from classifiers.related.fingerprint import Fingerprint
from classifiers.related.index import Index
from classifiers.related.likeness import Measures, compare
from classifiers.related.postings import Floats

# Two linear models over `features`, written by benchmarks/related_fit.py.
WEIGHTS = Path(__file__).with_name("weights.json")
POOL = 64
CROWD_PLACE = 12
CROWD_RANGE = (0.05, 0.45)


class Match(NamedTuple):
    number: int
    score: float  # orders the candidates
    strength: float  # decides whether a link is worth showing
    wording: float  # the cosine of their words
    titles: float  # how far the titles agree, from 0 to 1
    errors: float  # the cosine of their error signatures
    shared_words: float


def rank(index: Index, report: Fingerprint, number: int, candidates: Sequence[int]) -> list[Match]:
    """Best first. The report has `number`, and the candidates have lower ones."""
    if not candidates:
        return []
    measures = compare(report, [index[other].fingerprint for other in candidates], index.rarity)
    inputs = features(measures, number - np.array(candidates, np.float64))
    scores = _predict(_models()["order"], inputs)
    strengths = _predict(_models()["strength"], inputs)
    covered = np.maximum(measures["our title covered"], measures["their title covered"])
    titles = (covered + measures["grams"]) / 2
    columns = (
        scores,
        strengths,
        measures["text"],
        titles,
        measures["errors"],
        measures["shared words"],
    )
    order = np.argsort(-scores, kind="stable")
    return list(map(Match, *(np.take(column, order).tolist() for column in (candidates, *columns))))


def features(measures: Measures, distances: Floats) -> Measures:
    age = np.log(distances.clip(max=20_000))  # the fit has seen nothing much older
    # How well the also-rans match. A likeness that stands out from them means more.
    crowd = np.sort(measures["text"])[-CROWD_PLACE] if len(age) >= CROWD_PLACE else 0
    return {name: _scaled(name, values) for name, values in measures.items()} | {
        "crowd": np.full(len(age), np.clip(crowd, *CROWD_RANGE)),
        "age": age,
        "age squared": age**2,
        "bias": np.ones(len(age)),
    }


def _scaled(name: str, values: Floats) -> Floats:
    if name.endswith(("size", "words")):
        return np.log1p(values)
    return values if name.startswith("rarest") or name.endswith("covered") else np.sqrt(values)


def _predict(weights: Mapping[str, float], inputs: Measures) -> Floats:
    logits = np.array(list(weights.values())) @ np.array([inputs[name] for name in weights])
    probabilities: Floats = 1 / (1 + np.exp(-logits))
    return probabilities


@cache
def _models() -> dict[str, dict[str, float]]:
    models: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_bytes())
    return models
