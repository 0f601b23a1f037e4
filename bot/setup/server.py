"""Serves the set-up page until the App is registered."""

import asyncio
import signal
from contextlib import closing

from bot.analysis.examination import Examiner
from bot.config.settings import Settings
from bot.service.ownership import refuse_other_app
from bot.setup import env_file
from bot.setup.handover import Handover
from bot.setup.pages import Pages
from bot.store.database import open_database
from bot.store.store import Store
from bot.web.listening import listening, stop_signal

INVITATION = """\
ARK has no GitHub App yet. Open this link to register one:

    {link}

Keep it to yourself. It works until the App is registered or ARK stops.
From another machine, put an address that leads to this port in front of /setup.
Already have an App? Set ARK_APP_ID, ARK_PRIVATE_KEY_PATH and ARK_WEBHOOK_SECRET instead."""

FAREWELL = """
The App is registered, and its credentials are in {env_file}.
Install it at {installation_url}, then run `ark doctor`.
"""


def run_setup(settings: Settings) -> int | None:
    """The port on which the App should now listen, or None if ARK was told to stop."""
    _rehearse_start(settings)
    handlers = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGINT)}
    handover = Handover()
    try:
        port = asyncio.run(_serve(settings, handover))
    finally:
        # Or a signal would go unheard while the App starts.
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if new := handover.finished:
        print(FAREWELL.format(env_file=env_file.env_path(), installation_url=new.installation_url))
    return port


def _rehearse_start(settings: Settings) -> None:
    """What would stop the App shows now, before one is registered."""
    env_file.check_writable()
    with closing(open_database(settings.database_url.get_secret_value())) as database:
        refuse_other_app(Store(database), None)
        Examiner.from_settings(settings, database)


async def _serve(settings: Settings, handover: Handover) -> int | None:
    stop, done = stop_signal(), asyncio.Event()
    pages = Pages(settings, handover, done.set)
    async with listening(pages.application(), settings.host, settings.port) as port:
        pages.port = port
        print(INVITATION.format(link=f"http://{_link_host(settings.host)}:{port}{pages.link_path}"))
        endings = [asyncio.create_task(event.wait()) for event in (stop, done)]
        await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
    return None if stop.is_set() else port


def _link_host(host: str) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"[{host}]" if ":" in host else host
