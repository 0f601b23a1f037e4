"""From delivery to comment on an idle App, and the calls that a silent issue costs."""

import time
from statistics import median

from tests.app.reports import HARMLESS, STALE_LOCK

from .rig import databases, rig

ISSUES = 11
WRITE_GAP_SECONDS = 1


def run(postgres: str | None) -> None:
    for name, server in databases(postgres):
        with rig(server, installations=1) as setup:
            github, [repo], [ark] = setup.github, setup.repos, setup.replicas
            seconds = []
            for _ in range(ISSUES):
                delivered_at = time.time()
                number = github.open_issue(repo, *STALE_LOCK)
                ark.settle()
                seconds.append(github.ark_comments(repo, number)[0]["posted_at"] - delivered_at)
                time.sleep(WRITE_GAP_SECONDS)
            github.calls.clear()
            github.open_issue(repo, *HARMLESS)
            ark.settle()
            calls = [call for call in github.calls if not call.path.startswith("/app/hook")]
            print(
                f"  {name}: median {median(seconds) * 1000:.0f} ms, slowest "
                f"{max(seconds) * 1000:.0f} ms; {len(calls)} calls for an issue with no comment",
                flush=True,
            )
