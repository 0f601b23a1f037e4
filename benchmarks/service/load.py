"""Signed deliveries over kept-alive connections, cheaply enough not to be the bottleneck."""

import json
import multiprocessing
import re
import selectors
import socket
import time
import uuid
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any

CONNECTIONS = 16
PAYLOAD_BYTES = 11_600  # a typical `issues` event
PATIENCE_SECONDS = 15


@dataclass(frozen=True)
class Result:
    per_second: float
    p99_ms: float
    refused: int


def opened_request(github: Any, repo: Any, number: int) -> bytes:
    payload = github.payload(repo, "opened", number)
    # Real payloads are mostly short fields, which cost more to parse than one long one.
    spare = (PAYLOAD_BYTES - len(json.dumps(payload))) // 62
    payload["repository"] |= {f"field_{n:03}_url": "u" * 41 for n in range(spare)}
    body = json.dumps(payload).encode()
    head = (
        "POST /webhook HTTP/1.1\r\nHost: ark\r\nContent-Type: application/json\r\n"
        f"X-GitHub-Event: issues\r\nX-GitHub-Delivery: {uuid.uuid4()}\r\n"
        f"X-Hub-Signature-256: {github.sign(body)}\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    return head.encode() + body


def send(port: int, requests: Sequence[bytes]) -> Result:
    """From a process of its own, so that it shares no interpreter with the fake GitHub."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_send, port, requests).result()


def _send(port: int, requests: Sequence[bytes]) -> Result:
    unsent, selector = iter(requests), selectors.DefaultSelector()
    open_calls: dict[socket.socket, tuple[float, bytes]] = {}
    latencies, refused = [], 0

    def send_next(connection: socket.socket) -> None:
        if request := next(unsent, None):
            open_calls[connection] = time.perf_counter(), b""
            connection.sendall(request)

    started = time.perf_counter()
    for _ in range(CONNECTIONS):
        connection = socket.create_connection(("127.0.0.1", port))
        selector.register(connection, selectors.EVENT_READ, connection)
        send_next(connection)
    while open_calls:
        ready = selector.select(PATIENCE_SECONDS)
        if not ready:
            raise TimeoutError("the server stopped answering")
        for key, _ in ready:
            sent_at, answer = open_calls.pop(key.data)
            if not (more := key.data.recv(65536)):
                raise ConnectionError("the server hung up")
            answer += more
            head, _, body = answer.partition(b"\r\n\r\n")
            length = re.search(rb"Content-Length: (\d+)", head)
            if length is None or len(body) < int(length[1]):
                open_calls[key.data] = sent_at, answer
                continue
            latencies.append(time.perf_counter() - sent_at)
            refused += not answer.startswith(b"HTTP/1.1 202")
            send_next(key.data)
    seconds = time.perf_counter() - started
    p99 = sorted(latencies)[int(len(latencies) * 0.99)]
    return Result(len(requests) / seconds, p99 * 1000, refused)
