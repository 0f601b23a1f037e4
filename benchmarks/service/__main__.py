import argparse

from . import acknowledgements, chaos, latency, memory

PARTS = {
    "acknowledgements": acknowledgements.run,
    "latency": latency.run,
    "memory": memory.run,
    "chaos": chaos.run,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.service")
    parser.add_argument("--only", choices=PARTS, action="append", help="default: all parts")
    parser.add_argument("--postgres", metavar="URL", help="a server where it may create databases")
    options = parser.parse_args()
    for name in options.only or PARTS:
        print(f"\n{name}", flush=True)
        PARTS[name](options.postgres)
