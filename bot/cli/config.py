"""`ark config`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.terminal import one_line

DEFAULT_FILE = Path(".github/ark.yml")

app = typer.Typer(
    help="Check a repository's .github/ark.yml.", no_args_is_help=True, rich_markup_mode=None
)


@app.command()
def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to check.")] = DEFAULT_FILE,
    defaults: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The owner's file, which FILE overrides.")
    ] = None,
) -> None:
    """Check a configuration file and name each problem with its line."""
    from bot.config.parsing import combine, read_file

    if file == DEFAULT_FILE and not file.exists() and file.with_suffix(".yaml").exists():
        file = file.with_suffix(".yaml")
    config = combine(*(read_file(path) for path in (defaults, file) if path))
    print(one_line(f"{file} is valid. Mode: {config.mode}."))


@app.command()
def schema() -> None:
    """Print the JSON Schema of ark.yml, for editors."""
    from bot.config.repository import Config

    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    print(json.dumps(dialect | Config.model_json_schema(), indent=2))
