"""Of all the jobs in a process, one at a time may hold large logs. The others wait their turn."""

import ctypes
import platform
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

SMALL_CHARS = 1024 * 1024  # of log text, which any job may hold

_M_MMAP_THRESHOLD = -3
_LARGE_LOGS = threading.Lock()


class _Holding(threading.local):
    bounded = False
    chars = 0
    waited = 0.0


_holding = _Holding()


@contextmanager
def bounded_logs() -> Iterator[None]:
    """Around all that a thread does with the logs that it unpacks."""
    _holding.bounded, _holding.chars = True, 0
    try:
        yield
    finally:
        _holding.bounded = False
        if _holding.chars > SMALL_CHARS:
            _LARGE_LOGS.release()


def hold(text: str) -> str:
    """Returns `text` once there is room for it."""
    if _holding.bounded:
        if _holding.chars <= SMALL_CHARS < _holding.chars + len(text):
            since = time.monotonic()
            _LARGE_LOGS.acquire()
            _holding.waited += time.monotonic() - since
        _holding.chars += len(text)
    return text


def clock() -> float:
    """Stands still while this thread waits its turn, which is no download's fault."""
    return time.monotonic() - _holding.waited


def return_freed_logs() -> None:
    """Otherwise glibc keeps a freed log's room in the heap of each thread that has held one."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, SMALL_CHARS)
