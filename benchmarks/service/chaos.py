"""Hazards among failed calls, redeliveries and kills. Each must end with one comment."""

import random
import time
from collections import Counter
from dataclasses import replace

from tests.app.reports import STALE_LOCK

from .rig import PATIENCE_SECONDS, Options, Target, rig

ISSUES_A_KILL = 100
FAILED_CALLS = 0.1
REDELIVERIES = 0.1
SECONDS_BETWEEN_ISSUES = 0.1


def run(options: Options) -> None:
    for target in replace(options, beside=None).targets():
        _run(target, options.issues, replicas=3 if target.postgres else 1)


def _run(target: Target, issues: int, replicas: int) -> None:
    chance = random.Random(0)
    kill_at = range(ISSUES_A_KILL // 2, issues - 10, ISSUES_A_KILL)
    # Enough repositories that none reaches its hourly cap on comments.
    with rig(target, installations=25, replicas=replicas) as setup:
        github, started = setup.github, time.monotonic()
        github.faults.rate = FAILED_CALLS
        opened, dead = [], None
        for n in range(issues):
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
            f"  {target.name} x{replicas}: {comments[1]} with one comment, {comments[0]} lost, "
            f"{comments[2]} with more; {len(github.calls_to('DELETE'))} surplus removed, "
            f"{len(setup.replicas[0].jobs('set-aside'))} jobs set aside, {missed} deliveries "
            f"missed, {time.monotonic() - started:.0f} s",
            flush=True,
        )
        if comments[1] != issues:
            raise SystemExit(1)
