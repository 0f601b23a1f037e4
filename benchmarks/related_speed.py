"""CPU time of one related-cases query, and of adding one issue, beside bm25s.

    python benchmarks/related_speed.py DATA [--tracker NAME] [--issues N]

Both index all but the newest issues, and are asked about those. Reading the text is not timed.
bm25s cannot add to an index, so for it adding an issue means indexing them all again.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

import bm25s  # type: ignore[import-untyped]
from related_data import Issue, read_tracker

from classifiers.related import MemoryHistory
from classifiers.related.index import Entry
from classifiers.values import Diagnosis

QUERIES = 300


def milliseconds(action: Callable[[Issue], object], issues: Sequence[Issue]) -> str:
    taken = []
    for issue in issues:
        started = time.process_time()
        action(issue)
        taken.append(time.process_time() - started)
    return f"{1000 * median(taken):.2f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tracker", default="go")
    parser.add_argument("--issues", type=int)
    options = parser.parse_args()
    issues = read_tracker(options.data, options.tracker)[: options.issues]
    past, asked = issues[:-QUERIES], issues[-QUERIES:]

    history, nothing = MemoryHistory(), Diagnosis((), {})
    entries = {issue.number: Entry(issue.case, issue.clues.fingerprint) for issue in issues}
    history.keep([entries[issue.number] for issue in past])
    query = milliseconds(lambda one: history.related(one.clues, nothing, one.case), asked)
    adding = milliseconds(lambda one: history.keep([entries[one.number]]), asked)
    print(f"ARK, {len(past)} issues: a query {query}, adding an issue {adding}")

    texts = [f"{issue.report.title}\n{issue.report.body}" for issue in issues]
    words = bm25s.tokenize(texts, return_ids=False, show_progress=False)
    of = {issue.number: own or [""] for issue, own in zip(issues, words, strict=True)}
    model = bm25s.BM25()
    adding = milliseconds(lambda _: model.index(words[:-QUERIES], show_progress=False), asked[:1])
    query = milliseconds(
        lambda one: model.retrieve([of[one.number]], k=3, show_progress=False), asked
    )
    print(f"bm25s: a query {query}, adding an issue {adding}")


if __name__ == "__main__":
    main()
