"""`ark report`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.options import SOURCE_HELP, ConfigFile
from bot.cli.output_file import check_writable, write_page

DEFAULT_FILE = Path("ark-report.html")


def report(
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE...", help=SOURCE_HELP)],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help=f'Where to write the page ("-" for standard output). By default {DEFAULT_FILE}.',
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object, and write no page without -o.")
    ] = False,
    language: Annotated[
        Literal["en", "zh"] | None,
        typer.Option(help="By default that of ark.yml, or of most issues with a finding."),
    ] = None,
    config_file: ConfigFile = None,
) -> None:
    """Write a health report on one or more trackers, as one HTML file. Nothing is posted."""
    from bot.analysis.examination import Examiner
    from bot.cli.json_output import health_line
    from bot.cli.progress import progress
    from bot.cli.sources import exit_if_incomplete, read_with_progress
    from bot.config.parsing import load_config
    from bot.config.settings import load_settings
    from bot.offline.surveying import survey
    from templates.pages import render_report

    output = output or (None if as_json else DEFAULT_FILE)
    if output:
        check_writable(output, [*sources, config_file], stdout_is_free=not as_json)
    settings = load_settings()
    config = load_config(config_file)
    examiner = Examiner.from_settings(settings)
    export = read_with_progress(sources, settings)
    with progress("Scanning", export.issue_count, logged=True) as advance:
        health = survey(export, examiner, config, advance)
    if output:
        usual = health.language if config.language == "auto" else config.language
        write_page(output, render_report(health, language or usual))
    if as_json:
        print(health_line(health))
    exit_if_incomplete(export)
