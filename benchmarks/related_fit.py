"""Rebuilds the word shares and the weights that related cases are ranked with.

    python benchmarks/related_fit.py DATA

Of the trackers it sees only hdfs and the older half of go.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from related_data import Issue, tuning_trackers
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from classifiers.related.fingerprint import read_report
from classifiers.related.index import Entry, Index
from classifiers.related.likeness import Measures, compare
from classifiers.related.postings import Floats
from classifiers.related.ranking import POOL, WEIGHTS, features
from classifiers.related.rarity import COMMON_WORDS, UNLISTED_SHARE
from classifiers.related.words import stems, tokens
from classifiers.values import Report

PENALTY = 5.0
ORDER_SHARE = 0.5
# Nothing that grows when a repository is small, such as closeness in number or a word's rarity.
STRENGTH_FEATURES = (
    *("text", "body", "lead", "errors", "pairs", "grams"),
    *("our title covered", "their title covered", "shared size", "any", "crowd"),
)


@dataclass(frozen=True, slots=True)
class Query:
    inputs: Measures
    answers: NDArray[np.bool_]

    def matrix(self, names: Iterable[str]) -> Floats:
        return np.column_stack([self.inputs[name] for name in names])


def word_shares(corpora: Sequence[Sequence[Report]]) -> dict[str, list[float]]:
    """Each corpus has an equal say."""
    token_stems = cache(lambda token: stems(token)[0])
    shares: dict[str, Floats] = defaultdict(lambda: np.zeros(2))
    for corpus in corpora:
        for report in corpus:
            for column, text in enumerate((f"{report.title}\n{report.body[:3000]}", report.title)):
                for stem in {stem for token in tokens(text) for stem in token_stems(token)}:
                    shares[stem][column] += 1 / len(corpus) / len(corpora)
    return {
        stem: shares[stem].round(4).tolist()
        for stem in sorted(shares)
        if shares[stem][0] >= UNLISTED_SHARE
    }


def queries(issues: Sequence[Issue]) -> Iterator[Query]:
    index = Index()
    for issue in issues:
        fingerprint = read_report(issue.report).fingerprint
        if pool := index.search(fingerprint, issue.number).best(POOL):
            measures = compare(
                fingerprint, [index[each].fingerprint for each in pool], index.rarity
            )
            inputs = features(measures, issue.number - np.array(pool, np.float64))
            yield Query(inputs, np.isin(pool, list(issue.duplicates)))
        index.add([Entry(issue.number, fingerprint)])


def fit_order(answered: Sequence[Query]) -> dict[str, float]:
    """Maximises the chance that a softmax over a query's candidates picks one of its answers."""
    names = [name for name in answered[0].inputs if name not in ("crowd", "bias")]
    inputs = np.zeros((len(answered), POOL, len(names)))
    real, answers = np.zeros((2, len(answered), POOL), np.bool_)
    for row, query in enumerate(answered):
        size = len(query.answers)
        inputs[row, :size] = query.matrix(names)
        real[row, :size], answers[row, :size] = True, query.answers
    scale = inputs[real].std(axis=0)
    inputs /= scale

    def loss(weights: Floats) -> tuple[float, Floats]:
        picks = softmax(np.where(real, inputs @ weights, -np.inf), axis=1)
        right = (picks * answers).sum(axis=1, keepdims=True)
        gradient = np.tensordot(picks - picks * answers / right, inputs)
        return -np.log(right).sum() + PENALTY * weights @ weights, gradient + 2 * PENALTY * weights

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x / scale
    # Halved and centred, so that scores spread from 0 to 1 with the median duplicate at 0.5.
    middle = np.median((inputs * scale)[answers] @ weights)
    return _named([*names, "bias"], np.append(weights, -middle) / 2)


def fit_strength(asked: Sequence[Query], order: dict[str, float]) -> dict[str, float]:
    """The odds that one of an issue's three best candidates was marked as its duplicate.

    Those odds overrate shared boilerplate, so a share of the order's score is added.
    """
    rows, labels = [], []
    for query in asked:
        best = np.argsort(-query.matrix(order) @ np.array(list(order.values())))[:3]
        rows.append(query.matrix(STRENGTH_FEATURES)[best])
        labels.append(query.answers[best])
    model = LogisticRegression(C=1, max_iter=1000).fit(np.vstack(rows), np.concatenate(labels))
    odds = _named([*STRENGTH_FEATURES, "bias"], np.append(model.coef_, model.intercept_))
    return {
        name: round(odds.get(name, 0) + ORDER_SHARE * order.get(name, 0), 4)
        for name in order | odds
    }


def _named(names: Sequence[str], weights: Floats) -> dict[str, float]:
    return dict(zip(names, weights.round(4).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    trackers = tuning_trackers(data).values()
    examples = [
        Report(record["title"], record["body"])
        for name in ("retold.jsonl", "invented.jsonl")
        for record in map(json.loads, (data / name).read_bytes().splitlines())
    ]
    shares = word_shares([*([issue.report for issue in issues] for issues in trackers), examples])
    lines = (json.dumps({stem: pair}, ensure_ascii=False)[1:-1] for stem, pair in shares.items())
    COMMON_WORDS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")

    asked = [query for issues in trackers for query in queries(issues)]
    order = fit_order([query for query in asked if query.answers.any()])
    models = json.dumps({"order": order, "strength": fit_strength(asked, order)}, indent=2)
    WEIGHTS.write_text(models + "\n", encoding="utf-8")
    print(models)


if __name__ == "__main__":
    main()
