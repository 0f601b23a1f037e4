"""`ark export`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.terminal import warn
from bot.errors import UserError


def export(
    repository: Annotated[
        str | None, typer.Argument(metavar="[OWNER/REPO]", help="Only this repository.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A file instead of standard output.")
    ] = None,
) -> None:
    """Write maintainers' verdicts as the JSON Lines that `ark train` reads."""
    from bot.config.settings import load_settings
    from bot.store.database import reading
    from bot.store.repositories import RepositoryStore
    from bot.store.verdicts import VerdictStore

    with reading(load_settings().database_url.get_secret_value()) as database:
        known = RepositoryStore(database).named(repository) if repository else None
        if repository and known is None:
            raise UserError(f"ARK knows no repository named {repository}.")
        lines = [
            json.dumps(
                {
                    "repo": judged.full_name,
                    "number": judged.number,
                    "title": judged.title,
                    "body": judged.body,
                    "patterns": judged.ruling.upheld,
                    "verdict": judged.ruling.verdict,
                }
            )
            + "\n"
            for judged in VerdictStore(database).judged_reports(known.id if known else None)
        ]
    if output is None:
        print(*lines, sep="", end="")
    else:
        try:
            output.write_text("".join(lines), encoding="utf-8")
        except OSError as error:
            raise UserError(f"Cannot write {output}: {error.strerror}.") from None
    warn(f"Verdicts exported: {len(lines)}.")
