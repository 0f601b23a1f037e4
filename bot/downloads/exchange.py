"""One HTTP request and its answer, bounded in bytes and in total time."""

import contextlib
import functools
import socket
import ssl
import threading
from collections.abc import Iterator, Mapping
from typing import IO, Any

import httpx

CONNECT_SECONDS = 10

# What `exchange` raises. Name look-up raises ValueError for a host that no name could be.
FAILURES = (httpx.HTTPError, httpx.InvalidURL, ValueError, OverflowError, OSError)


def exchange(
    method: str,
    url: httpx.URL,
    body: IO[bytes],
    *,
    seconds: float,
    max_bytes: int,
    headers: Mapping[str, str] | None = None,
    content: bytes | None = None,
) -> httpx.Response:
    """Follows no redirect, and shares no cookie or connection with another request.

    The answer goes into `body` as it was sent, and passes `max_bytes` if there was too much.
    """
    with (
        httpx.Client(
            verify=_tls_context(),
            timeout=httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)),
            headers={"User-Agent": "ark-triage", "Accept-Encoding": "identity"},
        ) as client,
        _deadline(seconds) as extensions,
        client.stream(method, url, headers=headers, content=content, extensions=extensions) as got,
    ):
        for chunk in () if got.has_redirect_location else got.iter_raw():
            body.write(chunk)
            if body.tell() > max_bytes:
                break
    return got


@functools.cache
def _tls_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()


@contextlib.contextmanager
def _deadline(seconds: float) -> Iterator[dict[str, Any]]:
    """Cuts the connection when time is up. httpx times each read alone, so a drip never ends."""
    expired = threading.Event()
    sockets: list[socket.socket] = []

    def cut() -> None:
        expired.set()
        for connection in sockets:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def trace(event: str, details: dict[str, Any]) -> None:
        if event.endswith(".connect_tcp.complete"):
            # A duplicate, because starting TLS takes the original away.
            sockets.append(details["return_value"].get_extra_info("socket").dup())
            if expired.is_set():
                cut()

    timer = threading.Timer(seconds, cut)
    timer.daemon = True
    timer.start()
    try:
        yield {"trace": trace}
    except httpx.TransportError:
        if not expired.is_set():
            raise
    finally:
        timer.cancel()
        timer.join()
        for connection in sockets:
            connection.close()
    if expired.is_set():
        raise httpx.ReadTimeout("The answer was not complete in time.")
