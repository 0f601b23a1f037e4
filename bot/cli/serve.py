"""`ark serve`"""


def serve() -> None:
    """Run the GitHub App. Without credentials, first serve the page that registers it."""
    from bot.credentials import Credentials
    from bot.errors import UserError
    from bot.server import run_server
    from bot.settings import load_settings
    from bot.timing import Timing

    settings = load_settings()
    credentials = Credentials.from_settings(settings)
    if credentials is None:
        raise UserError("Set ARK_APP_ID, ARK_PRIVATE_KEY_PATH and ARK_WEBHOOK_SECRET.")
    run_server(settings, credentials, Timing())
