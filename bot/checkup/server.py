"""Serves the check-up page on the loopback address until it is told to stop."""

import asyncio
import threading
import webbrowser

from bot.checkup.page import Page
from bot.web.listening import listening, stop_signal


async def serve(page: Page, port: int, *, open_browser: bool) -> None:
    await asyncio.to_thread(page.warm_up)
    stop = stop_signal()
    async with listening(page.application(), "127.0.0.1", port, "Choose another --port.") as port:
        address = f"http://127.0.0.1:{port}/"
        print(f"The check-up page is at {address}\nPress Ctrl-C to stop.")
        if open_browser:  # which blocks, if it is one for the terminal
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        await stop.wait()
