"""Measures reading and log evidence: large logs, and what they say about real trackers.

    python benchmarks/logs.py [--megabytes 25] [--data FOLDER]

Times are CPU times. Memory is the rise of the peak resident size, read from /proc (Linux).
"""

import argparse
import gzip
import json
import multiprocessing
import random
import re
import string
import time
from collections import Counter
from collections.abc import Callable
from io import StringIO
from pathlib import Path

from classifiers.logs import find_in_logs
from classifiers.text.document import read
from classifiers.values import Log, Report

CHANCE = random.Random(0)
LABELLED = ("mined.jsonl.gz", "mined-modern.jsonl.gz", "openclaw.jsonl.gz")
TRACKERS = ("trackers/go.jsonl.gz", "trackers/hdfs.jsonl.gz", "trackers/yarn.jsonl.gz")


def stamp(line: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(1_780_000_000 + line))


def words(count: int) -> str:
    return " ".join("".join(CHANCE.choices(string.ascii_lowercase, k=7)) for _ in range(count))


def busy_service(line: int) -> str:
    if line % 1000 == 0 and line < 50_000:
        return f"{stamp(line)} ERROR update 8841 failed: chat not found, will retry\n"
    said = (
        f"INFO GET /api/items/{line} 200 {line % 97}ms request_id={CHANCE.getrandbits(64):x}",
        f"INFO sync job {line // 5} started",
        f"INFO sync job {line // 5} finished in {line % 89}ms",
        f"INFO receipt sent for order {line} to user{line}@example.com",
        f"ERROR upload {CHANCE.getrandbits(64):x} failed: unsupported media type",
    )
    return f"{stamp(line)} {said[line % 5]}\n"


def json_lines(line: int) -> str:
    fields = {"level": 50, "time": 1_780_000_000_000 + line * 100, "pid": 7, "hostname": "web"}
    return json.dumps(fields | {"msg": "job failed, retrying", "jobId": 12, "attempt": line}) + "\n"


def every_detector(line: int) -> str:
    n = CHANCE.randrange(100, 200)
    said = (
        "WARN server restarted",
        f"WARN lock held by pid {n}",
        f"ERROR session s{n} not found",
        f"WARN job {n} is still running",
        f"WARN circuit open for host {n}, request rejected",
        f"INFO charged order {line // 50}",
        f"INFO sync started for account {n}",
        f"INFO sync finished for account {n}",
        f"ERROR message {n} failed, retrying",
        f"INFO new session s{line} created",
    )
    return f"{stamp(line)} {CHANCE.choice(said)}\n"


LOGS: dict[str, Callable[[int], str]] = {
    "busy service, one early fault": busy_service,
    "one failure, JSON lines": json_lines,
    "colour and CRLF": lambda n: f"\x1b[2m{stamp(n)}\x1b[0m \x1b[33mWARN\x1b[0m retrying\r\n",
    "all lines distinct": lambda n: f"{stamp(n)} INFO {words(5)}\n",
    "all errors distinct": lambda n: f"{stamp(n)} ERROR {words(3)} {n} failed {words(2)} {n}\n",
    "a secret in every line": lambda n: f"{stamp(n)} login password=p{n} from u{n}@example.com\n",
    "every detector at work": every_detector,
    "an emoji and a secret": lambda n: f"{stamp(n)} INFO 🚀 deployed {n} token=a1b2c3{n}\n",
    "short lines": lambda n: f"error {n % 10}\n",
    "one line": lambda n: f"{stamp(n)} job 12 failed, retrying ",
    "one word": lambda n: "a1" * 50,
}


def resident_megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def measure_log(name: str, megabytes: float) -> None:
    with StringIO() as text:
        line = 0
        while text.tell() < megabytes * 1e6:
            text.write(LOGS[name](line))
            line += 1
        report = Report("", logs=(Log("app.log", text.getvalue()),))
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak of writing the log
    before, started = resident_megabytes("VmRSS"), time.process_time()
    redacted = read(report)
    halfway = time.process_time()
    findings = find_in_logs(redacted)
    finished = time.process_time()
    seen = [(f.pattern, e.observation.count) for f in findings for e in f.evidence if e.observation]
    print(
        f"{name:30} read {halfway - started:4.1f} s  detect {finished - halfway:4.1f} s"
        f"  +{resident_megabytes('VmHWM') - before:3.0f} MB  {seen}"
    )


def measure_reports(path: Path) -> None:
    tally: Counter[str] = Counter()
    redacting = detecting = 0.0
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    for record in records:
        started = time.process_time()
        report = read(Report(record["title"], record.get("body") or ""))
        halfway = time.process_time()
        findings = find_in_logs(report)
        redacting += halfway - started
        detecting += time.process_time() - halfway
        for finding in findings:
            verdict = " wrong" if "patterns" in record else ""
            if finding.pattern in record.get("patterns", []) + record.get("maybe", []):
                verdict = " right" if finding.pattern in record["patterns"] else " doubtful"
            tally[finding.level + verdict] += 1
    print(
        f"{path.name:22} {len(records):6} reports  read {redacting / len(records) * 1e3:.2f} ms"
        f"  detect {detecting / len(records) * 1e3:.2f} ms  {dict(tally)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=25)
    parser.add_argument("--data", type=Path, help="a folder with labelled reports and trackers/")
    arguments = parser.parse_args()
    for name in LOGS:
        child = multiprocessing.Process(target=measure_log, args=(name, arguments.megabytes))
        child.start()
        child.join()
    if arguments.data:
        for name in (*LABELLED, *TRACKERS):
            measure_reports(arguments.data / name)


if __name__ == "__main__":
    main()
