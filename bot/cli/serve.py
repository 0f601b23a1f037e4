"""`ark serve`"""


def serve() -> None:
    """Run the GitHub App. Without credentials, first serve the page that registers it."""
    from bot.config.credentials import Credentials
    from bot.config.settings import load_settings
    from bot.config.timing import Timing
    from bot.service.server import run_server
    from bot.setup.server import run_setup

    settings = load_settings()
    while (credentials := Credentials.from_settings(settings)) is None:
        port = run_setup(settings)
        if port is None:
            return
        # Read back as the next start will read them.
        settings = load_settings().model_copy(update={"port": port})
    run_server(settings, credentials, Timing())
