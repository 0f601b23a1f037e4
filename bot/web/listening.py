"""Serving an aiohttp application, and the signal to stop."""

import asyncio
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from bot.errors import UserError

FINISH_REQUESTS_SECONDS = 10


@asynccontextmanager
async def listening(
    app: web.Application, host: str, port: int, remedy: str = "Check ARK_HOST and ARK_PORT."
) -> AsyncIterator[int]:
    """Yields the port, which the system chooses if `port` is 0."""
    runner = web.AppRunner(
        app, access_log=None, shutdown_timeout=FINISH_REQUESTS_SECONDS, auto_decompress=False
    )
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise UserError(f"Cannot listen on {host}:{port}: {error.strerror}. {remedy}") from None
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()


def stop_signal() -> asyncio.Event:
    """An event that SIGTERM or Ctrl-C sets."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def on_signal(_number: int, _frame: object) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(stop.set)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, on_signal)
    return stop
