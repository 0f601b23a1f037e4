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
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    from bot.config.settings import load_settings
    from bot.offline.backfilling import backfill_repository

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True) as progress:
        task = progress.add_task("Asking GitHub")

        def report(message: str) -> None:
            progress.update(task, description=message)
            if not console.is_terminal:
                console.print(message, markup=False)

        count = backfill_repository(repository, load_settings(), again=again, report=report)
    print(f"{repository} is up to date. Issues and pull requests read: {count:,}.")
