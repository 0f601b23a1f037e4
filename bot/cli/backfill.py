"""`ark backfill`"""

from typing import Annotated

import typer


def backfill(
    repository: Annotated[str, typer.Argument(metavar="OWNER/REPO")],
    again: Annotated[
        bool, typer.Option("--again", help="Start from the first issue, not from where it ended.")
    ] = False,
) -> None:
    """Index a repository's issues and merged pull requests. Resumes, and posts nothing."""
    from rich.console import Console
    from rich.text import Text

    from bot.config.settings import load_settings
    from bot.offline.backfilling import backfill_repository

    console = Console(stderr=True)
    with console.status("Asking GitHub") as status:

        def report(message: str) -> None:
            status.update(Text(message))
            if not console.is_terminal:
                console.print(message, markup=False)

        count = backfill_repository(repository, load_settings(), again=again, report=report)
    print(f"{repository} is up to date. Issues and pull requests read: {count:,}.")
