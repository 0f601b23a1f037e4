"""The arguments that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

SOURCE_HELP = (
    'owner/repo, or an export as JSON or JSON Lines, gzipped or not ("-" for standard input).'
)

Source = Annotated[str, typer.Argument(metavar="SOURCE", help=SOURCE_HELP)]
ConfigFile = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="A repository's ark.yml.")
]
