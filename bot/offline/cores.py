"""A `map` that uses the machine's other cores."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from itertools import chain
from typing import TypeVar

from bot.errors import UserError

LEAST_ITEMS = 500  # fewer are done before a new process has loaded the model
MAX_WORKERS = 4  # more would only wait for the process that takes their results
BATCH = 64
OBJECTS_BETWEEN_COLLECTIONS = 100_000  # each walks the lexicon and the history, which stay
BATCHES_AHEAD = 6  # bounds the results that wait in memory

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_on_cores(
    function: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]
) -> Generator[Result, None, None]:
    """`function` is given batches. Results come in order, and closing them ends the workers."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, MAX_WORKERS)
    batches = (items[start : start + BATCH] for start in range(0, len(items), BATCH))
    if workers == 1 or len(items) < LEAST_ITEMS:
        yield from chain.from_iterable(map(function, batches))
        return
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # Every system can spawn, and a fork would copy the locks of the progress bar's thread.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    ahead: deque[Future[list[Result]]] = deque()
    try:
        # A worker inherits the deafness, so that Ctrl-C interrupts this process alone.
        on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
        for _ in range(workers):
            pool.submit(os.getpid)
        signal.signal(signal.SIGINT, on_interrupt)
        for batch in batches:
            ahead.append(pool.submit(function, batch))
            if len(ahead) == BATCHES_AHEAD:
                yield from ahead.popleft().result()
        while ahead:
            yield from ahead.popleft().result()
    except BrokenExecutor:
        raise UserError("A worker process was killed, perhaps for lack of memory.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    _follow_parent()


def _follow_parent() -> None:
    """A pool's workers would otherwise outlive a parent that was killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
