"""For commands that look into the App's database."""

from contextlib import AbstractContextManager, closing

from bot.config.settings import load_settings
from bot.store.database import Database, open_database


def existing_database() -> AbstractContextManager[Database]:
    """Creates none: an empty answer from the wrong folder would look like good news."""
    return closing(open_database(load_settings().database_url.get_secret_value(), create=False))
