"""Measures the text classifier's speed, and its time and memory on hostile input.

    python benchmarks/classifier.py [--megabytes 25] [TRACKER.jsonl.gz ...]

Times are CPU times. The search of logs is left out: benchmarks/logs.py measures it.
"""

import argparse
import gzip
import json
import random
import statistics
import time
import tracemalloc
from collections.abc import Iterator
from pathlib import Path

from classifiers.model.features import features_of
from classifiers.model.scoring import load_model
from classifiers.text.document import read
from classifiers.values import Log, Report

REPEATED = ("a", " ", "\n", "<!--", "```", "## ", "not lock stuck retry ", "重试锁", "error 1\n")
SYMPTOMS = "重试 锁 没有 释放 一直 消息 重复 队列 崩溃 重启 任务 状态 旧 连接 定时器"
PIECES = {repr(piece): piece for piece in REPEATED} | {
    "shuffled symptoms": "".join(random.Random(0).choices(SYMPTOMS.split(), k=300_000))
}


def seconds(report: Report) -> float:
    start = time.process_time()
    load_model().score(features_of(read(report)))
    return time.process_time() - start


def reports_in(path: Path) -> Iterator[Report]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            yield Report(record["title"], record.get("body") or "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("trackers", nargs="*", type=Path)
    parser.add_argument("--megabytes", type=int, default=25)
    arguments = parser.parse_args()
    print(f"Loading and first report: {seconds(Report('Stale lock after a crash')):.2f} s")
    for path in arguments.trackers:
        times = [1000 * seconds(report) for report in reports_in(path)]
        print(
            f"{path.name}: {len(times):,} reports, median {statistics.median(times):.1f} ms, "
            f"mean {statistics.mean(times):.1f} ms, slowest {max(times):.0f} ms"
        )
    for name, piece in PIECES.items():
        text = piece * (arguments.megabytes * 2**20 // len(piece.encode()))
        report = Report(text, text, (text,), (Log("large.log", text),))
        taken = seconds(report)
        tracemalloc.start()
        seconds(report)
        peak = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        print(f"{arguments.megabytes} MB of {name} in every field: {taken:.2f} s, {peak:.0f} MB")


if __name__ == "__main__":
    main()
