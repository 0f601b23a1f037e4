"""Resident memory while 10,000 new issues are delivered, diagnosed and indexed."""

import random
import time

import psutil

from tests.app.reports import HARMLESS, ORPHANED_STATUS, STALE_LOCK

from .load import opened_request, send
from .rig import rig

BATCHES = 10
BATCH = 1000


def run(_postgres: str | None) -> None:
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlucmfw", k=7)) for _ in range(20_000)]
    with rig(None, installations=25) as setup:
        github, [ark] = setup.github, setup.replicas
        process, started = psutil.Process(ark.process.pid), time.monotonic()
        megabytes = [process.memory_info().rss / 1e6]
        for _ in range(BATCHES):
            requests = []
            for _ in range(BATCH):
                title, body = chance.choices((HARMLESS, STALE_LOCK, ORPHANED_STATUS), (97, 2, 1))[0]
                repo = chance.choice(setup.repos)
                number = repo.add_issue(title, f"{body}\n\n{' '.join(chance.sample(words, 80))}")
                requests.append(opened_request(github, repo, number))
            send(int(ark.url.rpartition(":")[2]), requests)
            ark.settle(patience=600, every=1)
            megabytes.append(process.memory_info().rss / 1e6)
        rate = BATCHES * BATCH / (time.monotonic() - started)
        print(f"  MB at the start and after each {BATCH}: {[round(mb) for mb in megabytes]}")
        print(f"  SQLite: {rate:.0f} issues a second", flush=True)
