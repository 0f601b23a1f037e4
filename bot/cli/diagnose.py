"""`ark diagnose`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import ConfigFile
from bot.cli.output_file import STANDARD_OUTPUT, check_writable, write_page
from bot.cli.terminal import print_markdown


def diagnose(
    source: Annotated[
        str,
        typer.Argument(
            metavar="REPORT",
            help='A Markdown or text file whose first line is the title, "-" for standard input, '
            "or an issue's URL.",
        ),
    ],
    log_files: Annotated[
        list[Path] | None,
        typer.Option("--log", metavar="FILE", help="A log: plain, .gz or .zip. May be repeated."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    as_html: Annotated[bool, typer.Option("--html", help="Print a page to share.")] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write that page to a file."),
    ] = None,
    config_file: ConfigFile = None,
) -> None:
    """Print what /ark diagnose would answer. Nothing is posted."""
    from bot.analysis.examination import Examiner, assess
    from bot.cli.json_output import diagnosis_line
    from bot.config.parsing import load_config
    from bot.config.settings import load_settings
    from bot.downloads.unpacking import read_log_file
    from bot.offline.report_file import read_report

    output = output or (STANDARD_OUTPUT if as_html else None)
    if output:
        check_writable(
            output, [source, config_file, *(log_files or ())], stdout_is_free=not as_json
        )
    settings = load_settings()
    config = load_config(config_file)
    files = [read_log_file(path) for path in dict.fromkeys(log_files or ())]
    logs = tuple(log for logs, _ in files for log in logs)
    log_problems = tuple(problem for _, problems in files for problem in problems)

    gathered = None
    if source.startswith(("https://", "http://")):
        from bot.offline.from_github import read_issue, with_code_links

        gathered = read_issue(source, settings)
        assessment = gathered.assess(logs, log_problems)
    else:
        assessment = assess(replace(read_report(source), logs=logs), log_problems)

    examination = Examiner.from_settings(settings).examine(assessment, config=config, asked=True)
    tracker = gathered.tracker if gathered else None
    if gathered and config.read_code:
        examination = with_code_links(examination, assessment.document, gathered, settings)
    if output:
        from templates.pages import render_incident

        title = assessment.document.title
        write_page(output, render_incident(title, examination, examination.language))
    if as_json:
        print(diagnosis_line(examination))
    elif not output:
        from templates.comment import render_comment

        print_markdown(render_comment(examination, tracker=tracker, asked=True))
