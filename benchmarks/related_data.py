"""The trackers that the related-case benchmarks share, and their duplicate groups."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from scipy.cluster.hierarchy import DisjointSet

from classifiers.values import Report


@dataclass(frozen=True, slots=True)
class Issue:
    number: int
    report: Report
    duplicates: frozenset[int]  # the earlier members of its group: the answers, never an input


def read_tracker(data: Path, name: str) -> list[Issue]:
    with gzip.open(data / "trackers" / f"{name}.jsonl.gz") as lines:
        records = sorted(map(json.loads, lines), key=lambda record: record["number"])
    groups = DisjointSet(record["number"] for record in records)
    for record in records:
        for original in record["duplicate_of"] or ():
            if original in groups:
                groups.merge(record["number"], original)
    return [
        Issue(
            number := record["number"],
            Report(record["title"], record["body"] or ""),
            frozenset(other for other in groups.subset(number) if other < number),
        )
        for record in records
    ]


def older_half(issues: Sequence[Issue]) -> Sequence[Issue]:
    return issues[: len(issues) // 2]


def tuning_trackers(data: Path) -> dict[str, Sequence[Issue]]:
    """All that parameters may be chosen on."""
    return {"hdfs": read_tracker(data, "hdfs"), "go": older_half(read_tracker(data, "go"))}
