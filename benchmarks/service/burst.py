"""A burst of deliveries, each acknowledged durably while jobs run, and the time to finish them."""

import random
import time

from tests.app.reports import HARMLESS, STALE_LOCK

from .load import opened_request, send
from .rig import Options, rig


def run(options: Options) -> None:
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlucmfw", k=7)) for _ in range(20_000)]
    for target in options.targets():
        with rig(target, installations=10) as setup:
            requests = []
            for n in range(options.issues):
                repo = setup.repos[n % len(setup.repos)]
                title, body = STALE_LOCK if n % 33 == 0 else HARMLESS
                number = repo.add_issue(title, f"{body}\n\n{' '.join(chance.sample(words, 80))}")
                requests.append(opened_request(setup.github, repo, number))
            started, cpu = time.monotonic(), setup.cpu_seconds()
            sent = send(int(setup.replicas[0].url.rpartition(":")[2]), requests)
            if sent.refused:
                raise RuntimeError("a delivery was refused")
            setup.wait_for("issue", options.issues)
            print(
                f"  {target.name}: p99 {sent.p99_ms:.0f} ms, {sent.per_second:.0f} a second; all "
                f"done in {time.monotonic() - started:.1f} s and {setup.cpu_seconds() - cpu:.1f} s "
                f"of processor time, at most {setup.peak_megabytes():.0f} MB",
                flush=True,
            )
