"""`ark checkup`."""

from typing import Annotated

import typer

from bot.cli.options import ConfigFile


def checkup(
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="By default, any that is free.")
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
    config_file: ConfigFile = None,
) -> None:
    """Open a local page that diagnoses what you paste or drop. Nothing is stored."""
    import asyncio

    from bot.checkup.page import Page
    from bot.checkup.server import serve
    from bot.config.parsing import load_config
    from bot.config.settings import load_settings

    asyncio.run(serve(Page(load_settings(), load_config(config_file)), port, open_browser=browser))
