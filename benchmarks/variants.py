"""How often a variant is named, and how often it is right.

    python benchmarks/variants.py DATA/{openclaw,mined-modern,mined}.jsonl.gz

variant-labels.jsonl is model-labelled. A row's `variants` are those that fit; with none, naming
any is wrong. Cues are written against the "tune" part alone.
"""

import gzip
import json
import sys
from collections import defaultdict
from pathlib import Path

from classifiers.diagnosis import diagnose
from classifiers.explanation import explain
from classifiers.text.document import read
from classifiers.values import Diagnosis, Finding, Report


def main(paths: list[str]) -> None:
    labels = defaultdict(list)
    for line in Path(__file__).with_name("variant-labels.jsonl").read_text("utf-8").splitlines():
        label = json.loads(line)
        labels[label["repo"], label["number"]].append(label)

    outcomes: dict[tuple[str, str], list[bool | None]] = defaultdict(list)
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            records = [json.loads(line) for line in lines]
        for record in records:
            for label in labels.pop((record["repo"], record["number"]), ()):
                finding = _finding(Report(record["title"], record["body"]), label["pattern"])
                right = finding.variant in label["variants"] if finding.variant else None
                outcomes[label["part"], "all"].append(right)
                if finding.level == "likely":
                    outcomes[label["part"], "likely"].append(right)

    print("part  findings  count  named      right")
    for (part, which), results in sorted(outcomes.items()):
        named = [right for right in results if right is not None]
        print(
            f"{part}  {which:8}  {len(results):5}  {len(named):3} {len(named) / len(results):4.0%}"
            f"   {sum(named):3} {sum(named) / max(1, len(named)):4.0%}"
        )


def _finding(report: Report, pattern: str) -> Finding:
    """ARK's own finding of the pattern, or a bare one, as a maintainer's `/ark set` gives."""
    document = read(report)
    found = (finding for finding in diagnose(document).findings if finding.pattern == pattern)
    finding = next(found, Finding(pattern, "possible", 0.0))
    return explain(document, Diagnosis((finding,), {})).findings[0]


if __name__ == "__main__":
    main(sys.argv[1:])
