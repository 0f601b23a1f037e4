"""The `ark` command. Each subcommand has a module of its name, with its heavy imports inside."""

import io
import os
import sys
from typing import Annotated

import typer

from bot.cli import config, jobs
from bot.cli.action import action
from bot.cli.backfill import backfill
from bot.cli.checkup import checkup
from bot.cli.diagnose import diagnose
from bot.cli.digest import digest
from bot.cli.doctor import doctor
from bot.cli.evaluate import evaluate
from bot.cli.export import export
from bot.cli.move import move
from bot.cli.report import report
from bot.cli.scan import scan
from bot.cli.serve import serve
from bot.cli.terminal import warn
from bot.cli.train import train
from bot.errors import UserError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(serve)
app.command()(action)
app.command()(doctor)
app.command()(diagnose)
app.command()(scan)
app.command()(report)
app.command()(checkup)
app.command()(digest)
app.command()(backfill)
app.command()(export)
app.command()(move)
app.command()(train)
app.command()(evaluate)
app.add_typer(config.app, name="config")
app.add_typer(jobs.app, name="jobs")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"ark {version('ark-triage')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """ARK names the reliability hazard behind an issue and links earlier fixes."""


def main() -> None:
    # ARK's matrices are small: more threads would only spin on cores that jobs and webhooks need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # With each line flushed, a closed pipe shows inside Typer, which exits quietly.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", line_buffering=True)
    try:
        app(prog_name="ark")
    except UserError as error:
        warn(str(error))
        sys.exit(2)
