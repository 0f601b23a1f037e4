"""Precision and recall of the groups of three or more, against labelled groups.

    python benchmarks/recurring_faults.py DATA [--tracker NAME] [--half older|newer] [--sample N]

Each group is matched to the labelled one that most of its members, and at least two, belong to.
ARK is told no label, duplicate link, state or date, and sees only the chosen half.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from related_data import Issue, newer_half, older_half, read_tracker

from classifiers.related import MemoryHistory

HALVES = {"older": older_half, "newer": newer_half, "both": None}


def recurring(issues: Sequence[Issue]) -> list[tuple[int, ...]]:
    history = MemoryHistory()
    for issue in issues:
        history.add(issue.case, issue.clues)
    return [group.numbers for group in history.groups() if group.is_recurring]


def measure(groups: Iterable[Sequence[int]], issues: Sequence[Issue]) -> dict[str, float]:
    by_number = {issue.number: issue for issue in issues}
    sizes = Counter(issue.group for issue in issues if issue.group)
    placed, members = Counter[object](), 0
    for numbers in groups:
        found = [by_number[number] for number in numbers]
        labels = Counter(issue.group for issue in found if issue.group).most_common(1)
        members += len(found)
        for label, count in labels:
            if count >= 2:
                placed[label] += count
                members -= sum(issue.maybe_group == label for issue in found)
    large = [label for label, size in sizes.items() if size >= 3]
    return {
        "precision": placed.total() / max(members, 1),
        "recall": placed.total() / sizes.total(),
        "recall in groups of three or more here": sum(placed[label] for label in large)
        / sum(sizes[label] for label in large),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tracker", default="openclaw")
    parser.add_argument("--half", choices=HALVES, default="older")
    parser.add_argument("--sample", type=int, default=0, help="print N groups to read")
    options = parser.parse_args()
    issues: Sequence[Issue] = read_tracker(options.data, options.tracker)
    if half := HALVES[options.half]:
        issues = half(issues)
    groups = recurring(issues)
    print(f"{len(groups)} groups hold {sum(map(len, groups))} of {len(issues)} issues")
    for name, figure in measure(groups, issues).items():
        print(f"{name}: {figure:.2f}")
    titles = {issue.number: issue.report.title for issue in issues}
    for numbers in random.Random(0).sample(groups, min(options.sample, len(groups))):
        print("", *(f"{number} {titles[number]!r}" for number in numbers), sep="\n")


if __name__ == "__main__":
    main()
