"""Joins tracker-labels.jsonl with the trackers' text, for `ark train`.

    python data/join_trackers.py DATA trackers.jsonl

DATA holds trackers/, mined.jsonl.gz and stream.jsonl.gz. The reports that a first model ranked
highest were read and labelled; the others are presumed to hold no hazard. Whatever the test
stream or the mined set repeats is left out.
"""

import argparse
import gzip
import json
from pathlib import Path

# Go's tracker is larger than the other three together and holds almost no hazard.
ONE_IN = {"golang/go": 6}


def records(path: Path) -> list[dict]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def keys(record: dict) -> set[object]:
    return {(record["repo"], record["number"]), record["title"].strip().lower()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    labels = {
        (label["repo"], label["number"]): label
        for label in records(Path(__file__).with_name("tracker-labels.jsonl"))
    }
    taken = {
        key
        for name in ("stream.jsonl.gz", "mined.jsonl.gz")
        for record in records(arguments.data / name)
        for key in keys(record)
    }
    with arguments.output.open("w", encoding="utf-8") as output:
        for tracker in sorted((arguments.data / "trackers").glob("*.jsonl.gz")):
            for record in records(tracker):
                label = labels.get((record["repo"], record["number"]))
                sampled = record["number"] % ONE_IN.get(record["repo"], 1) == 0
                if (label or sampled) and taken.isdisjoint(keys(record)):
                    print(json.dumps(record | (label or {"patterns": []})), file=output)


if __name__ == "__main__":
    main()
