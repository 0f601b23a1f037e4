"""`ark config`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.terminal import one_line

app = typer.Typer(
    help="Check a repository's .github/ark.yml.", no_args_is_help=True, rich_markup_mode=None
)


@app.command()
def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to check.")] = Path(
        ".github/ark.yml"
    ),
) -> None:
    """Check a configuration file and name each problem with its line."""
    from bot.config.repository import load_config

    config = load_config(file)
    print(one_line(f"{file} is valid. Mode: {config.mode}."))
