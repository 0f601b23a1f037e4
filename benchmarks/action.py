"""The Action, by its own steps: the install, and the way from an issue to its comment.

    python -m benchmarks.action EXPORT [--issues 5000] [--runs 5]

EXPORT is a tracker as JSON Lines, gzipped or not; its issues are repeated if it has too few.
The install is a real one, from the package index that pip is set to.
"""

import argparse
import gzip
import json
import os
import resource
import shutil
import statistics
import sys
import tempfile
import venv
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from tests.app.reports import STALE_LOCK
from tests.fake_github import FakeGitHub
from tests.workflow_runner import PROJECT, Runner

ISSUES_SINCE_THE_SWEEP = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path)
    parser.add_argument("--issues", type=int, default=5000)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    opener: Any = gzip.open if arguments.export.suffix == ".gz" else open
    with opener(arguments.export, "rt", encoding="utf-8") as lines:
        records = cycle([json.loads(line) for line in islice(lines, arguments.issues)])

    os.environ["PIP_NO_CACHE_DIR"] = "1"
    with FakeGitHub() as github, tempfile.TemporaryDirectory() as folder:
        github.hourly_quota = 1000
        repo, now = github.add_repository(), datetime.now(UTC)
        for age, record in enumerate(islice(records, arguments.issues)):
            at = now - timedelta(days=30, hours=arguments.issues - age)
            number = repo.add_issue(record["title"], record.get("body"), author=f"u{age}", at=at)
            if age % 2:
                repo.close(number, at=at)
        runner = Runner(github, repo, folder, _bare_python(Path(folder)))

        sweep = _run(runner, "schedule", {})
        sizes = {key.split("-")[1]: file.stat().st_size / 1e6 for key, file in runner.cache.items()}
        print(f"cold install: {sweep.seconds['install']:.1f} s, {sizes['packages']:.0f} MB")
        print(
            f"first sweep, {arguments.issues:,} issues: {sweep.seconds['ark']:.0f} s, "
            f"{len(github.calls)} calls, an index of {sizes['index']:.0f} MB"
        )
        for record in islice(records, ISSUES_SINCE_THE_SWEEP):
            repo.add_issue(record["title"], record.get("body"), author="another")
        _new_issues(runner, arguments.runs)


def _new_issues(runner: Any, runs: int) -> None:
    github, repo = runner.github, runner.repo
    restores, waits, calls, used = [], [], [], []
    for _ in range(runs):
        number = repo.add_issue(*STALE_LOCK)
        github.calls.clear()
        before = _cpu_seconds()
        job = _run(runner, "issues", github.payload(repo, "opened", number))
        [comment] = repo.comments[number]
        used.append(_cpu_seconds() - before)
        restores.append(job.seconds["packages"])
        waits.append(comment["posted_at"] - job.started["ark"])
        calls.append(len(github.calls))
    print(f"cached install (unpacking, no download): {statistics.median(restores):.1f} s")
    print(
        f"start of `ark action` to the comment: median {statistics.median(waits):.1f} s, "
        f"at most {max(waits):.1f} s and {max(calls)} calls; "
        f"all steps {statistics.median(used):.1f} s of CPU"
    )


def _run(runner: Any, event: str, payload: object) -> Any:
    """Each job gets ARK's source anew, with nothing compiled."""
    runner.action_path = runner.folder / "action"
    shutil.rmtree(runner.action_path, ignore_errors=True)
    for package in ("bot", "classifiers", "templates"):
        uncompiled = shutil.ignore_patterns("__pycache__")
        shutil.copytree(PROJECT / package, runner.action_path / package, ignore=uncompiled)
    job = runner.run(event, payload)
    if job.failed:
        sys.exit(job.log)
    return job


def _bare_python(folder: Path) -> Path:
    """With pip and nothing else, as on a runner."""
    venv.create(folder / "python", with_pip=True, symlinks=True)
    return folder / "python" / "bin" / "python"


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
