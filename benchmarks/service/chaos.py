"""1,000 hazards among failed calls, redeliveries and kills. Each must end with one comment."""

import random
import time
from collections import Counter

from tests.app.reports import STALE_LOCK

from .rig import databases, rig

ISSUES = 1000
KILLS = 10
FAILED_CALLS = 0.1
REDELIVERIES = 0.1
SECONDS_BETWEEN_ISSUES = 0.1
PATIENCE_SECONDS = 900


def run(postgres: str | None) -> None:
    for name, server in databases(postgres):
        _run(name, server, replicas=3 if server else 1)


def _run(name: str, postgres: str | None, replicas: int) -> None:
    chance = random.Random(0)
    kill_at = {ISSUES * (2 * n + 1) // (2 * KILLS) for n in range(KILLS)}
    # Enough repositories that none reaches its hourly cap on comments.
    with rig(postgres, installations=25, replicas=replicas) as setup:
        github, started = setup.github, time.monotonic()
        github.faults.rate = FAILED_CALLS
        opened, dead = [], None
        for n in range(ISSUES):
            if n in kill_at:
                dead = chance.choice(setup.replicas)
                dead.kill()
            elif dead and n - 10 in kill_at:  # ten issues are opened while it is down
                dead.start()
            github.webhook_url = f"{chance.choice(setup.replicas).url}/webhook"
            repo = setup.repos[n % len(setup.repos)]
            opened.append((repo, github.open_issue(repo, *STALE_LOCK)))
            if chance.random() < REDELIVERIES:
                github.redeliver(chance.choice(github.deliveries))
            time.sleep(SECONDS_BETWEEN_ISSUES)
        setup.replicas[0].settle(horizon=PATIENCE_SECONDS, patience=PATIENCE_SECONDS, every=1)

        comments = Counter(min(len(github.ark_comments(*issue)), 2) for issue in opened)
        missed = sum(not one["status_code"] for one in github.deliveries)
        print(
            f"  {name} x{replicas}: {comments[1]} with one comment, {comments[0]} lost, "
            f"{comments[2]} with more; {len(github.calls_to('DELETE'))} surplus removed, "
            f"{len(setup.replicas[0].jobs('set-aside'))} jobs set aside, {missed} deliveries "
            f"missed, {time.monotonic() - started:.0f} s",
            flush=True,
        )
        if comments[1] != ISSUES:
            raise SystemExit(1)
