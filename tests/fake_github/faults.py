"""Ways for a call to go wrong."""

import asyncio
import random
import re
import threading
from dataclasses import dataclass, field

from aiohttp import web


@dataclass
class Fault:
    method: str
    path: str  # a regular expression that the path ends with
    status: int | None = 502  # None for a call that only hangs
    times: float = 1
    commit: bool = False  # whether the call takes effect all the same
    headers: dict = field(default_factory=dict)
    message: str = "Server Error"
    hold: bool = False  # hangs until released
    reached: threading.Event = field(default_factory=threading.Event)
    released: threading.Event = field(default_factory=threading.Event)

    def matches(self, request):
        wanted = self.method in ("*", request.method) and re.search(f"{self.path}$", request.path)
        return self.times > 0 and wanted

    async def strike(self, request, handler):
        self.times -= 1
        response = await handler(request) if self.commit else None
        self.reached.set()
        while self.hold and not self.released.is_set():
            await asyncio.sleep(0.01)
        if self.status is None:
            return response if response is not None else await handler(request)
        return web.json_response(
            {"message": self.message}, status=self.status, headers=self.headers
        )


class Faults:
    def __init__(self):
        self.planned = []
        self.rate = 0.0  # the share of calls that fail, half of them after taking effect
        self._random = random.Random(0)

    def fail(self, method, path, **how):
        self.planned.append(Fault(method, path, **how))
        return self.planned[-1]

    def hold(self, method, path, *, commit=False):
        return self.fail(method, path, status=None, hold=True, commit=commit)

    def retire_api_version(self, message="Gone"):
        """Every call gets a 410. GitHub's wording is not documented, so this one tells nothing."""
        return self.fail("*", "", status=410, message=message, times=float("inf"))

    def clear(self):
        for fault in self.planned:
            fault.released.set()
        self.planned, self.rate = [], 0.0

    def for_request(self, request):
        if self._random.random() < self.rate:
            return Fault("*", "", commit=self._random.random() < 0.5)
        return next((fault for fault in self.planned if fault.matches(request)), None)
