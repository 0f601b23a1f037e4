"""A job's way to GitHub: within the rate limits, paced, and only while the job is still its own."""

import threading
import time
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Protocol

import httpx

from bot.config.timing import Timing
from bot.github.connection import Api
from bot.jobs.interruptions import Paused, Superseded
from bot.store.jobs import Job
from bot.store.store import Store


class Account(Protocol):
    """Who ARK is on GitHub: the App, or the owner of one fixed token."""

    @property
    def login(self) -> str: ...

    def installation(self, installation_id: int) -> Api: ...


@dataclass(frozen=True)
class Quota:
    remaining: int
    limit: int
    resets_at: float


class Access:
    def __init__(self, account: Account, store: Store, timing: Timing) -> None:
        self._account = account
        self._installations = store.installations
        self._jobs = store.jobs
        self._timing = timing
        self._quotas: dict[int, Quota] = {}
        self._lines: dict[object, threading.Lock] = defaultdict(threading.Lock)
        owner = store.owner.get()
        # What the Apps from before an `ark move` posted is ARK's too.
        self.former_logins = frozenset(
            f"{slug}[bot]" for slug in (owner.former_slugs if owner else ())
        )

    @property
    def login(self) -> str:
        return self._account.login

    def api(self, job: Job) -> Api:
        return replace(
            self._account.installation(job.installation_id),
            before_call=lambda: self._respect_pause(job),
            before_write=lambda: self._wait_for_turn(job),
            after_call=lambda response: self._note_quota(job.installation_id, response),
        )

    def quota(self, installation_id: int) -> Quota | None:
        """As of this process's last call, if that still says something."""
        quota = self._quotas.get(installation_id)
        return quota if quota and quota.resets_at > time.time() else None

    def least_headroom(self) -> float:
        quotas = filter(None, map(self.quota, list(self._quotas)))
        return min((quota.remaining / max(quota.limit, 1) for quota in quotas), default=1.0)

    def _respect_pause(self, job: Job) -> None:
        if self._installations.paused_until(job.installation_id) > time.time():
            raise Paused

    def _wait_for_turn(self, job: Job) -> None:
        # A backlog reserves one write at a time, so a command or another repository comes next.
        with self._lines[job.queue, job.repository_id]:
            turn = self._installations.reserve_write(job.installation_id, self._timing.write_gap)
            time.sleep(max(0.0, turn - time.time()))
        if not self._jobs.still_runs(job):
            raise Superseded

    def _note_quota(self, installation_id: int, response: httpx.Response) -> None:
        headers = response.headers
        figures = [headers.get(f"x-ratelimit-{n}", "") for n in ("remaining", "limit", "reset")]
        if headers.get("x-ratelimit-resource", "core") == "core" and all(
            map(str.isdecimal, figures)
        ):
            quota = self._quotas[installation_id] = Quota(*map(int, figures))
            if quota.remaining == 0:
                self._installations.pause(installation_id, quota.resets_at)
