"""A background thread that repeats one task and survives its failures."""

import threading
from collections.abc import Callable

import structlog

REST_AFTER_FAILURE = 1.0

log = structlog.get_logger()


class Loop:
    def __init__(self, name: str, task: Callable[[], None], every: float) -> None:
        self._task = task
        self._every = every
        self._failing = False
        self._woken = threading.Event()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._repeat, name=name, daemon=True)

    @property
    def works(self) -> bool:
        return self._thread.is_alive() and not self._failing

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopped.set()
        self._woken.set()
        if self._thread.is_alive():
            self._thread.join(timeout=2)

    def _repeat(self) -> None:
        self._woken.wait(self._every)
        while not self._stopped.is_set():
            self._woken.clear()
            try:
                self._task()
                self._failing = False
            except Exception as error:
                self._failing = True
                log.warning("loop failed", loop=self._thread.name, error=repr(error))
                self._stopped.wait(REST_AFTER_FAILURE)
            self._woken.wait(self._every)
