"""Gathers the real reports that the shipped weights are trained on, for `ark train`.

    python data/join_real.py DATA real.jsonl

Of the reports that came without labels, those that a model ranked highest were read, and their
labels are in tracker-labels.jsonl. The others are presumed to hold no hazard. Whatever repeats the
test stream is left out.
"""

import argparse
import gzip
import json
from collections.abc import Iterator
from pathlib import Path

LABELLED = ("mined", "mined-modern", "openclaw")
# Go's tracker is larger than the other three together and holds almost no hazard.
ONE_IN = {"golang/go": 12}


def records(path: Path) -> list[dict]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def keys(record: dict) -> set[object]:
    return {(record["repo"], record["number"]), record["title"].strip().lower()}


def real_reports(data: Path) -> Iterator[dict]:
    labels = {
        (label["repo"], label["number"]): label
        for label in records(Path(__file__).with_name("tracker-labels.jsonl"))
    }
    taken = {key for record in records(data / "stream.jsonl.gz") for key in keys(record)}
    labelled = [record for name in LABELLED for record in records(data / f"{name}.jsonl.gz")]
    yield from (record for record in labelled if taken.isdisjoint(keys(record)))
    taken.update(*map(keys, labelled))
    for path in (data / "unread-modern.jsonl.gz", *sorted(data.glob("trackers/*.jsonl.gz"))):
        for record in records(path):
            label = labels.get((record["repo"], record["number"]))
            sampled = record["number"] % ONE_IN.get(record["repo"], 1) == 0
            if (label or sampled) and taken.isdisjoint(keys(record)):
                yield record | (label or {"patterns": [], "presumed": True})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    with arguments.output.open("w", encoding="utf-8") as output:
        for record in real_reports(arguments.data):
            print(json.dumps(record), file=output)


if __name__ == "__main__":
    main()
