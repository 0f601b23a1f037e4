"""Durable acknowledgements while jobs run, beside a handler that only checks the signature."""

import hmac
import multiprocessing
import socket
from statistics import median

from aiohttp import web

from tests.app.reports import HARMLESS, STALE_LOCK

from .load import opened_request, send
from .rig import databases, rig

DELIVERIES = 5000
ROUNDS = 3


def run(postgres: str | None) -> None:
    for name, server in databases(postgres):
        rounds = [_round(server) for _ in range(ROUNDS)]
        bare, ark, ratio, p99, jobs = (median(column) for column in zip(*rounds, strict=True))
        print(
            f"  {name}: {ark:.0f}/s against {bare:.0f}/s bare, ratio {ratio:.2f} "
            f"({', '.join(f'{one[2]:.2f}' for one in rounds)}), p99 {p99:.0f} ms, "
            f"{jobs:.0f} jobs ended meanwhile",
            flush=True,
        )


def _round(postgres: str | None) -> tuple[float, float, float, float, float]:
    with rig(postgres, installations=10) as setup:
        github, [ark] = setup.github, setup.replicas
        requests = []
        for n in range(DELIVERIES):
            repo = setup.repos[n % len(setup.repos)]
            number = repo.add_issue(*(STALE_LOCK if n % 33 == 0 else HARMLESS))
            requests.append(opened_request(github, repo, number))

        with socket.create_server(("127.0.0.1", 0)) as listener:
            process = multiprocessing.get_context("spawn").Process(
                target=_serve_bare, args=(listener, github.secret.encode())
            )
            process.start()
            try:
                send(listener.getsockname()[1], requests[:200])  # until it is up and warm
                bare = send(listener.getsockname()[1], requests)
            finally:
                process.kill()

        measured = send(int(ark.url.rpartition(":")[2]), requests)
        if measured.refused or bare.refused:
            raise RuntimeError("a delivery was refused")
        ours = ark.logged("deliveries stored")
        last = next(one["timestamp"] for one in reversed(ours) if len(one["deliveries"]) > 1)
        jobs = sum(
            one["job"] == "issue" and one["timestamp"] <= last for one in ark.logged("job ended")
        )
        ratio = measured.per_second / bare.per_second
        return bare.per_second, measured.per_second, ratio, measured.p99_ms, jobs


def _serve_bare(listener: socket.socket, secret: bytes) -> None:
    async def check(request: web.Request) -> web.Response:
        expected = "sha256=" + hmac.digest(secret, await request.read(), "sha256").hex()
        genuine = hmac.compare_digest(expected, request.headers["X-Hub-Signature-256"])
        return web.Response(status=202 if genuine else 401)

    app = web.Application()
    app.router.add_post("/webhook", check)
    web.run_app(app, sock=listener, access_log=None, print=None)
