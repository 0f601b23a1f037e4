"""How long `ark diagnose` takes from a cold start, and `ark scan` over a whole export.

python benchmarks/scan.py DATA/trackers/go.jsonl.gz
"""

import argparse
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from bot.config.settings import Settings
from bot.offline.exports import read_source
from classifiers.diagnosis import diagnose
from classifiers.text.redaction import redact_report

EXAMPLE = Path(__file__).parents[1] / "examples" / "stale-lock.md"
STARTS = 7

Result = TypeVar("Result")


def run_ark(*arguments: str) -> tuple[float, float]:
    """Seconds on the clock, and of processor time."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([sys.executable, "-m", "bot", *arguments], capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    processor = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return time.perf_counter() - started, processor


def timed(stage: Callable[[], Result]) -> tuple[Result, float]:
    started = time.process_time()
    return stage(), time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export")
    source = parser.parse_args().export

    starts = [run_ark("diagnose", str(EXAMPLE)) for _ in range(STARTS)]
    clock, processor = map(statistics.median, zip(*starts, strict=True))
    print(f"diagnose, median of {STARTS}: {clock:.2f} s ({processor:.2f} s of processor time)")

    clock, processor = run_ark("scan", source, "--json")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024  # Linux counts KiB
    print(f"scan: {clock:.0f} s ({processor:.0f} s of processor time), {peak:.0f} MiB at most")

    export, reading = timed(lambda: read_source(source, Settings()))
    issues = [issue for one in export.repositories for issue in one.issues if not issue.is_pull]
    reports, redacting = timed(lambda: [redact_report(issue.report()) for issue in issues])
    _, diagnosing = timed(lambda: [diagnose(report) for report in reports])
    print(f"its stages over {len(issues):,} issues, each timed alone:")
    for stage, seconds in (
        ("reading the export", reading),
        ("redacting", redacting),
        ("diagnosing", diagnosing),
        (
            "the rest: related and public cases, output",
            processor - reading - redacting - diagnosing,
        ),
    ):
        print(f"  {stage:44}{seconds:6.1f} s {seconds / processor:4.0%}")


if __name__ == "__main__":
    main()
