"""The trackers that the related-case benchmarks share, and their labelled groups."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from scipy.cluster.hierarchy import DisjointSet

from classifiers.related import Clues, clues_of
from classifiers.text.document import read
from classifiers.values import Case, Report


@dataclass(frozen=True)
class Issue:
    number: int
    report: Report
    # The answers, never an input: its group, one that is neither right nor wrong, and the earlier
    # members of the first.
    group: object
    maybe_group: object
    duplicates: frozenset[int]

    @cached_property
    def clues(self) -> Clues:
        return clues_of(read(self.report))

    @property
    def case(self) -> Case:
        return Case(self.number, self.report.title)


def read_records(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path) as lines:
        return sorted(map(json.loads, lines), key=lambda record: record["number"])


def read_tracker(data: Path, name: str) -> list[Issue]:
    """The groups of openclaw are model-labelled. Elsewhere, maintainers marked the duplicates."""
    folder = data if name == "openclaw" else data / "trackers"
    records = read_records(folder / f"{name}.jsonl.gz")
    groups = DisjointSet(record["number"] for record in records)
    firsts: dict[str, int] = {}
    for record in records:
        number, label = record["number"], record.get("group")
        originals = [firsts.setdefault(label, number)] if label else record.get("duplicate_of")
        for original in originals or ():
            if original in groups:
                groups.merge(number, original)
    return [
        Issue(
            number := record["number"],
            Report(record["title"], record["body"] or ""),
            record.get("group") or (groups[number] if groups.subset_size(number) > 1 else None),
            record.get("maybe_group"),
            frozenset(other for other in groups.subset(number) if other < number),
        )
        for record in records
    ]


def older_half(issues: Sequence[Issue]) -> Sequence[Issue]:
    return issues[: len(issues) // 2]


def newer_half(issues: Sequence[Issue]) -> Sequence[Issue]:
    return issues[len(issues) // 2 :]


def tuning_trackers(data: Path) -> dict[str, Sequence[Issue]]:
    """All that parameters may be chosen on."""
    halves = {name: older_half(read_tracker(data, name)) for name in ("go", "openclaw")}
    return {"hdfs": read_tracker(data, "hdfs"), **halves}
