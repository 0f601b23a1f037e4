"""`ark action`"""

import gc
from pathlib import Path
from typing import Annotated

import typer


def action(
    dry_run: Annotated[
        bool,
        typer.Option("--dry-run", envvar="ARK_DRY_RUN", help="Only say what would be written."),
    ] = False,
    app_login: Annotated[
        str,
        typer.Option(
            metavar="NAME", envvar="ARK_APP_LOGIN", help="The App that posts or posted here too."
        ),
    ] = "",
    report: Annotated[
        Path, typer.Option(metavar="FILE", help="Where a run by hand writes the health report.")
    ] = Path("ark-report.html"),
) -> None:
    """Take one event of a GitHub workflow, do the work and exit."""
    gc.set_threshold(100_000)  # imports and models make many objects and no garbage
    from bot.action.running import run
    from bot.action.workflow import read_workflow
    from bot.config.repository import Config
    from bot.service.logging_setup import configure_logs

    workflow = read_workflow(dry_run=dry_run, app_login=app_login)
    key = workflow.settings.reviewer_api_key
    # A runner obeys its old form of command, "##[…]", anywhere in a line of the log.
    configure_logs([workflow.token, "##[", *([key.get_secret_value()] if key else [])])

    def write_report(config: Config) -> None:
        from bot.analysis.examination import Examiner
        from bot.cli.output_file import write_page
        from bot.offline.exports import read_sources
        from bot.offline.surveying import survey
        from templates.pages import render_report

        address = f"{workflow.settings.github_web_url}/{workflow.full_name}"
        export = read_sources([address], workflow.settings)
        # A whole tracker would use up the reviewer's day.
        alone = workflow.settings.model_copy(update={"reviewer_url": None, "reviewer_model": None})
        health = survey(export, Examiner.from_settings(alone), config)
        language = health.language if config.language == "auto" else config.language
        write_page(report, render_report(health, language))

    if not run(workflow, write_report):
        raise typer.Exit(1)
