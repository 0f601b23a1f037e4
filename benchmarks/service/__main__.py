import argparse
from pathlib import Path

from . import burst, chaos, fairness, latency
from .rig import Options

PARTS = {"burst": burst.run, "latency": latency.run, "fairness": fairness.run, "chaos": chaos.run}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.service")
    parser.add_argument("--only", choices=PARTS, action="append", help="default: all parts")
    parser.add_argument("--postgres", metavar="URL", help="a server where it may create databases")
    parser.add_argument(
        "--beside", metavar="FOLDER", type=Path, help="another checkout, to time side by side"
    )
    parser.add_argument("--issues", type=int, default=1000, help="in the burst and the chaos run")
    given = parser.parse_args()
    for name in given.only or PARTS:
        print(f"\n{name}", flush=True)
        PARTS[name](Options(given.postgres, given.beside, given.issues))
