"""Recall of maintainers' duplicates by ARK, BM25 and TF-IDF, and what ARK would have linked.

    python benchmarks/related_recall.py DATA [--tracker NAME]... [--sample N]

Every method knows only the earlier reports at each query, for its term weights too. ARK is told
no duplicate link, state or date, and no finding, so its links here are those by symptom.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from related_data import Issue, newer_half, read_tracker
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from classifiers.related import MemoryHistory
from classifiers.related.fingerprint import Floats
from classifiers.values import Diagnosis, Related

TRACKERS = ("hdfs", "go", "yarn", "activemq")
DEPTHS = (1, 3, 10)
K1, B = 1.5, 0.75

Rankings = dict[int, list[int]]


def replay(issues: Sequence[Issue]) -> dict[int, tuple[Related, ...]]:
    history, nothing = MemoryHistory(), Diagnosis((), {})
    found = {}
    for issue in issues:
        found[issue.number] = history.related(issue.clues, nothing, issue.case, max(DEPTHS))
        history.add(issue.case, issue.clues)
    return found


def bm25(earlier: csr_matrix, query: csr_matrix) -> Floats:
    lengths = np.asarray(earlier.sum(axis=1)).ravel()
    counts = earlier[:, query.indices].tocoo()
    holders = np.bincount(counts.col, minlength=query.nnz)
    weights = query.data * np.log1p((len(lengths) - holders + 0.5) / (holders + 0.5))
    damped = counts.data / (counts.data + K1 * (1 - B + B * lengths[counts.row] / lengths.mean()))
    return np.bincount(counts.row, weights[counts.col] * damped, len(lengths)).astype(float)


def tf_idf(earlier: csr_matrix, query: csr_matrix) -> Floats:
    weigher = TfidfTransformer(sublinear_tf=True).fit(earlier)
    scores: Floats = weigher.transform(earlier) @ weigher.transform(query).toarray().ravel()
    return scores


def baseline(
    issues: Sequence[Issue], score: Callable[[csr_matrix, csr_matrix], Floats]
) -> Rankings:
    texts = (f"{issue.report.title}\n{issue.report.body}" for issue in issues)
    counts = CountVectorizer(stop_words="english", dtype=np.float64).fit_transform(texts)
    return {
        issue.number: [
            issues[other].number
            for other in np.argsort(-score(counts[:place], counts[place]))[: max(DEPTHS)]
        ]
        for place, issue in enumerate(issues)
        if issue.duplicates
    }


def print_recall(name: str, issues: Sequence[Issue], methods: dict[str, Rankings]) -> None:
    queries = [issue for issue in issues if issue.duplicates]
    print(f"{name}: {len(queries)} queries, recall at {DEPTHS}")
    for method, rankings in methods.items():
        recalls = (
            np.mean([not q.duplicates.isdisjoint(rankings[q.number][:depth]) for q in queries])
            for depth in DEPTHS
        )
        print(f"  {method:7}", " / ".join(f"{recall:.3f}" for recall in recalls))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tracker", action="append", choices=TRACKERS)
    parser.add_argument("--sample", type=int, default=0, help="print N held-out links to read")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    held_out_links = []
    for name in options.tracker or TRACKERS:
        issues = read_tracker(options.data, name)
        found = replay(issues)
        methods = {
            "BM25": baseline(issues, bm25),
            "TF-IDF": baseline(issues, tf_idf),
            "ARK": {number: [one.case.number for one in found[number]] for number in found},
        }
        print_recall(name, issues, methods)
        held_out: Sequence[Issue] = [] if name == "hdfs" else issues
        if name == "go":
            held_out = newer_half(issues)
            print_recall("go, newer half", held_out, methods)

        shown = {number: [one for one in found[number] if one.shown] for number in found}
        caught = sum(
            any(one.case.number in i.duplicates for one in shown[i.number]) for i in issues
        )
        print(
            f"{name}: {sum(map(bool, shown.values()))} of {len(issues)} issues get a link, "
            f"{caught} of them to a marked duplicate\n"
        )
        by_number = {issue.number: issue for issue in issues}
        held_out_links += [
            (name, one.shared or one.reason, issue, by_number[one.case.number])
            for issue in held_out
            for one in shown[issue.number]
        ]

    count = min(options.sample, len(held_out_links))
    for name, reason, *pair in random.Random(options.seed).sample(held_out_links, count):
        print(f"\n{name}: {reason!r}")
        for issue in pair:
            opening = " ".join(issue.report.body.split())[:300]
            print(f"  {issue.number} {issue.report.title!r} {opening!r}")


if __name__ == "__main__":
    main()
