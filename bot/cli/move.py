"""`ark move`"""

from typing import Annotated

import typer

from bot.errors import UserError


def move(
    former: Annotated[
        str | None,
        typer.Option("--from", metavar="NAME", help="The old App, if the database does not say."),
    ] = None,
) -> None:
    """Hand the database, with its verdicts, to the App in the settings. Stop ARK first."""
    from bot.cli.stored import existing_database
    from bot.config.credentials import Credentials
    from bot.config.settings import load_settings
    from bot.service import ownership
    from bot.store.store import Store

    settings = load_settings()
    if (credentials := Credentials.from_settings(settings)) is None:
        raise UserError("Set the new App's ARK_APP_ID, private key and webhook secret first.")
    with existing_database() as database:
        owner = ownership.move(Store(database), settings, credentials, former)
    print(
        f"The database now belongs to {owner.slug}. Install that App on the same repositories "
        "within a week of starting ARK, or what is stored about them is purged."
    )
