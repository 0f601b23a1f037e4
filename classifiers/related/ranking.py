"""The careful second look at the candidates that the index found."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from classifiers.related.fingerprint import Fingerprint
from classifiers.related.index import Index
from classifiers.related.likeness import Measures, compare
from classifiers.related.postings import Floats

# Two linear models over `features`, written by benchmarks/related_fit.py.
WEIGHTS = Path(__file__).with_name("weights.json")
POOL = 80


@dataclass(frozen=True, slots=True)
class Match:
    number: int
    score: float  # orders the candidates
    strength: float  # from the two texts alone; decides whether a link is worth showing
    wording: float  # the cosine of their words


def rank(index: Index, report: Fingerprint, number: int, candidates: Sequence[int]) -> list[Match]:
    """Best first. The report has `number`, and the candidates have lower ones."""
    if not candidates:
        return []
    measures = compare(report, [index[other].fingerprint for other in candidates], index.rarity)
    inputs = features(measures, number - np.array(candidates, np.float64))
    scores = _predict(_models()["order"], inputs)
    strengths = _predict(_models()["strength"], inputs)
    columns = (candidates, scores.tolist(), strengths.tolist(), measures["text"].tolist())
    matches = list(map(Match, *columns))
    return [matches[place] for place in np.argsort(-scores, kind="stable")]


def features(measures: Measures, distances: Floats) -> Measures:
    age = np.log(distances.clip(max=20_000))  # the fit has seen nothing much older
    return {
        **{
            name: np.log1p(values) if name.endswith("size") else np.sqrt(values)
            for name, values in measures.items()
            if not name.startswith("rarest") and not name.endswith("covered")
        },
        **{
            name: values
            for name, values in measures.items()
            if name.startswith("rarest") or name.endswith("covered")
        },
        "age": age,
        "age squared": age**2,
        "bias": np.ones(len(age)),
    }


def _predict(weights: Mapping[str, float], inputs: Measures) -> Floats:
    logits = np.array(list(weights.values())) @ np.array([inputs[name] for name in weights])
    probabilities: Floats = 1 / (1 + np.exp(-logits))
    return probabilities


@cache
def _models() -> dict[str, dict[str, float]]:
    models: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_bytes())
    return models
