"""Rebuilds the word shares and the weights that related cases are ranked with.

    python benchmarks/related_fit.py DATA

Of the trackers it sees only hdfs and the older halves of go and openclaw, and the titles of
unread-modern.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from related_data import Issue, read_records, tuning_trackers
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from classifiers.related.complaints import COMPLAINT_WORDS, is_wish
from classifiers.related.fingerprint import Floats
from classifiers.related.index import Entry, Index
from classifiers.related.likeness import compare
from classifiers.related.ranking import FEATURES, POOL, WEIGHTS, features
from classifiers.related.rarity import COMMON_WORDS, UNLISTED_SHARE
from classifiers.related.words import stems, title_stems, tokens
from classifiers.values import Report

PENALTY = 5.0
ORDER_SHARE = 0.5
# Nothing that grows when a repository is small, such as closeness in number or a word's rarity.
STRENGTH_FEATURES = (
    *("text", "body", "lead", "errors", "pairs", "grams"),
    *("our title covered", "their title covered", "shared size", "any", "crowd"),
)
FAULT_FEATURES = ("complaint",)
FAULT_CANDIDATES = 8
TAG = re.compile(r"(?:[\w.]+: )?\W{0,3}(?:\w+\.? )?(\w+)(?: report| request)?\W{0,2}[\]:]")
FAULT_TAGS = ("bug", "crash")
OTHER_TAGS = ("feature", "feat", "enhancement", "rfc", "proposal", "doc", "docs", "question")
MAX_TITLES = 200  # of each kind from one repository
MIN_OWNERS = 4  # a word of fewer projects names a subject, and no complaint
MIN_WEIGHT = 0.1


@dataclass(frozen=True, slots=True)
class Query:
    inputs: Floats
    answers: NDArray[np.bool_]
    counted: NDArray[np.bool_]  # neither a wish nor a doubtful member of the other's group

    def matrix(self, names: Iterable[str]) -> Floats:
        return self.inputs[:, [FEATURES.index(name) for name in names]]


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


def complaint_words(data: Path) -> dict[str, float]:
    """From the titles that their authors tagged as a bug, or as a wish or question."""
    titles, labels, taken = [], [], Counter[tuple[str, bool]]()
    owners: dict[str, set[str]] = defaultdict(set)
    for record in reversed(read_records(data / "unread-modern.jsonl.gz")):
        tag = TAG.match(record["title"])
        if tag and tag[1].lower() in FAULT_TAGS + OTHER_TAGS:
            is_fault = tag[1].lower() in FAULT_TAGS
            taken[record["repo"], is_fault] += 1
            if taken[record["repo"], is_fault] <= MAX_TITLES:
                titles.append(title_stems(record["title"][tag.end() :]))
                labels.append(is_fault)
                for stem in titles[-1]:
                    owners[stem].add(record["repo"].partition("/")[0])
    words = DictVectorizer()
    rows = ({stem: 1 for stem in title if len(owners[stem]) >= MIN_OWNERS} for title in titles)
    model = LogisticRegression(C=0.7, fit_intercept=False).fit(words.fit_transform(rows), labels)
    weights = zip(words.feature_names_, model.coef_[0].round(2).tolist(), strict=True)
    return {stem: weight for stem, weight in weights if abs(weight) >= MIN_WEIGHT}


def queries(issues: Sequence[Issue]) -> Iterator[Query]:
    index, by_number = Index(), {issue.number: issue for issue in issues}
    for issue in issues:
        clues = issue.clues
        if pool := sorted(index.search(clues.fingerprint, issue.number).best(POOL)):
            entries = [index.entries[number] for number in pool]
            measures = compare(clues, [entry.fingerprint for entry in entries], index.rarity)
            yield Query(
                features(clues, issue.number, entries, measures),
                np.isin(pool, list(issue.duplicates)),
                np.array([_is_counted(issue, by_number[number]) for number in pool]),
            )
        index.add([Entry(issue.case, clues.fingerprint)])


def _is_counted(first: Issue, second: Issue) -> bool:
    doubtful = first.maybe_group or second.maybe_group
    if doubtful and (first.group or first.maybe_group) == (second.group or second.maybe_group):
        return False
    return not (is_wish(first.report.title) or is_wish(second.report.title))


def fit_order(answered: Sequence[Query]) -> dict[str, float]:
    """Maximises the chance that a softmax over a query's candidates picks one of its answers."""
    names = [name for name in FEATURES if name not in ("crowd", "complaint", "bias")]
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
    return _blend(odds, _without(order, "copied output"), ORDER_SHARE)  # it may be a template's


def fit_same_fault(asked: Sequence[Query], order: dict[str, float]) -> dict[str, float]:
    """The odds that one of an issue's best candidates is in its group.

    There are few groups to learn from, so the measures enter only through the order's score.
    """
    likeness = _without(order, "age", "age squared", "copied output")
    rows, labels = [], []
    for query in asked:
        scores = query.matrix(likeness) @ np.array(list(likeness.values()))
        best = [place for place in np.argsort(-scores)[:FAULT_CANDIDATES] if query.counted[place]]
        rows.append(np.column_stack((scores, query.matrix(FAULT_FEATURES)))[best])
        labels.append(query.answers[best])
    inputs = np.vstack(rows)
    scale = inputs.std(axis=0)
    model = LogisticRegression(C=0.1, max_iter=1000).fit(inputs / scale, np.concatenate(labels))
    share, *weights = model.coef_[0] / scale
    odds = _named([*FAULT_FEATURES, "bias"], np.append(weights, model.intercept_))
    return _blend(odds, likeness, share)


def _without(weights: dict[str, float], *names: str) -> dict[str, float]:
    return {name: weight for name, weight in weights.items() if name not in names}


def _blend(odds: dict[str, float], order: dict[str, float], share: float) -> dict[str, float]:
    share = float(share)
    return {name: round(odds.get(name, 0) + share * order.get(name, 0), 4) for name in order | odds}


def _named(names: Sequence[str], weights: Floats) -> dict[str, float]:
    return dict(zip(names, weights.round(4).tolist(), strict=True))


def write_words(path: Path, words: Mapping[str, object]) -> None:
    lines = (json.dumps({stem: value}, ensure_ascii=False)[1:-1] for stem, value in words.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    trackers = tuning_trackers(data)
    examples = [
        Report(record["title"], record["body"])
        for name in ("retold.jsonl", "invented.jsonl")
        for record in map(json.loads, (data / name).read_bytes().splitlines())
    ]
    corpora = [[issue.report for issue in trackers[name]] for name in ("hdfs", "go")]
    write_words(COMMON_WORDS, word_shares([*corpora, examples]))
    write_words(COMPLAINT_WORDS, complaint_words(data))

    asked = {name: list(queries(issues)) for name, issues in trackers.items()}
    marked = asked["hdfs"] + asked["go"]
    order = fit_order([query for query in marked if query.answers.any()])
    models = {
        "order": order,
        "strength": fit_strength(marked, order),
        "same fault": fit_same_fault(asked["openclaw"], order),
    }
    WEIGHTS.write_text(json.dumps(models, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
