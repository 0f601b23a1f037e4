"""The action's first step: is the event worth installing ARK for? Prints the step's outputs.

It runs as a script before anything is installed, so it imports only the standard library.
A test holds it to what the handlers take.
"""

import hashlib
import json
import os
import re
import sys
from pathlib import Path
from typing import Any

SWEEPS = ("schedule", "workflow_dispatch")
PACKAGES = ("bot", "classifiers", "templates")

_COMMAND_LINE = re.compile(r"^[ \t]*/ark(?!\S)", re.IGNORECASE | re.MULTILINE)


def has_work(event: str, payload: dict[str, Any]) -> bool:
    """Indexing alone is no work: only a sweep's index is kept."""
    if event in SWEEPS:
        return True
    issue, comment = payload.get("issue") or {}, payload.get("comment") or {}
    if issue.get("pull_request") is not None or _is_bot(payload.get("sender")):
        return False
    if event == "issues":
        return payload.get("action") in ("opened", "edited", "reopened")
    if event != "issue_comment" or _is_bot(comment.get("user")):
        return False
    by_reporter = _login(comment.get("user")) == _login(issue.get("user"))
    return by_reporter or bool(_COMMAND_LINE.search(comment.get("body") or ""))


def _login(user: dict[str, str] | None) -> str:
    return (user or {}).get("login", "ghost")


def _is_bot(user: dict[str, str] | None) -> bool:
    return (user or {}).get("type") == "Bot" or _login(user).endswith("[bot]")


def _version() -> str:
    """Of all that gets installed. A branch's name would stay the same when its code changes."""
    digest = hashlib.sha256(sys.version.encode())
    for package in PACKAGES:
        for file in sorted((Path(__file__).parents[2] / package).rglob("*")):
            if file.is_file() and file.suffix != ".pyc":
                digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()[:16]


def main() -> None:
    payload = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    work = has_work(os.environ["GITHUB_EVENT_NAME"], payload)
    print(f"work={str(work).lower()}")
    if work:
        print(f"packages={_version()}")
    elif summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        Path(summary).write_text("## ARK\n\nNothing to do.\n", encoding="utf-8")


if __name__ == "__main__":
    main()
