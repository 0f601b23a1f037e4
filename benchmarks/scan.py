"""How long `ark diagnose` takes from a cold start, and `ark scan` and `ark report` over an export.

python benchmarks/scan.py DATA/trackers/go.jsonl.gz [--beside OTHER_CHECKOUT]
"""

import argparse
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

PROJECT = Path(__file__).parents[1]
STARTS = 7


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_seconds: float
    peak_bytes: int  # of all its processes together

    def __str__(self) -> str:
        processor, mebibytes = self.processor_seconds, self.peak_bytes / 1024**2
        return f"{self.seconds:.1f} s ({processor:.1f} s of processor time), {mebibytes:.0f} MiB"


def run_ark(checkout: Path, *arguments: str | Path) -> Cost:
    command = [sys.executable, "-m", "bot", *arguments]
    before, started, peak = os.times(), time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=checkout, stdout=quiet, stderr=quiet) as ark:
        while ark.poll() is None:
            with suppress(psutil.NoSuchProcess, subprocess.TimeoutExpired):
                parent = psutil.Process(ark.pid)
                peak = max(peak, sum(one.memory_info().rss for one in (parent, *parent.children())))
                ark.wait(0.5)
    if ark.returncode:
        sys.exit(f"ark {arguments[0]} in {checkout} ended with status {ark.returncode}.")
    after = os.times()
    processor = after.children_user + after.children_system
    processor -= before.children_user + before.children_system
    return Cost(time.perf_counter() - started, processor, peak)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path)
    parser.add_argument("--beside", type=Path, help="a checkout of another version, to compare")
    options = parser.parse_args()
    export = options.export.resolve()

    example = PROJECT / "examples" / "stale-lock.md"
    starts = [run_ark(PROJECT, "diagnose", example) for _ in range(STARTS)]
    median = sorted(starts, key=lambda cost: cost.seconds)[STARTS // 2]
    print(f"diagnose, median of {STARTS}: {median}")
    print(f"report: {run_ark(PROJECT, 'report', export, '-o', '-')}")
    print(f"scan: {(scan := run_ark(PROJECT, 'scan', export, '--json'))}")
    if options.beside:
        other = run_ark(options.beside, "scan", export, "--json")
        print(
            f"scan in {options.beside}: {other}; {other.seconds / scan.seconds:.2f} times as long"
        )


if __name__ == "__main__":
    main()
