"""`ark digest`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import ConfigFile, Source
from bot.cli.terminal import one_line, print_markdown, warn
from bot.errors import UserError


def digest(
    source: Source,
    week_name: Annotated[
        str | None,
        typer.Option(
            "--week",
            metavar="2026-W30",
            help="An ISO week. By default the export's latest week in which a hazard was opened or "
            "closed, and last week for owner/repo.",
        ),
    ] = None,
    config_file: ConfigFile = None,
) -> None:
    """Print a week's digest. Nothing is posted."""
    from datetime import UTC, datetime

    from bot.analysis.examination import Examiner
    from bot.cli.progress import progress
    from bot.cli.sources import exit_if_incomplete, read_with_progress
    from bot.config.parsing import load_config
    from bot.config.settings import load_settings
    from bot.offline.digest_replay import replay_digest
    from classifiers.digest.week import Week
    from templates.digest import render_digest
    from templates.escaping import code

    try:
        week = None if week_name is None else Week.parse(week_name)
    except ValueError as error:
        raise UserError(f"--week: {error}.") from None
    settings = load_settings()
    config = load_config(config_file)
    examiner = Examiner.from_settings(settings)
    export = read_with_progress([source], settings)
    if week is None and not _is_export(source):
        week = Week.containing(datetime.now(UTC), config.digest.zone).shifted(-1)

    printed = False
    for repository in export.repositories:
        tracker = repository.tracker
        with progress("Scanning", sum(not issue.is_pull for issue in repository.issues)) as advance:
            found = replay_digest(repository, examiner, config, week, advance)
        if found is None:
            if len(export.repositories) > 1:
                warn(one_line(f"No issue of {tracker.full_name if tracker else source} is dated."))
            continue
        language = "en" if config.language == "auto" else config.language
        title, body = render_digest(found, tracker=tracker, language=language)
        if tracker and len(export.repositories) > 1:
            title += f" · {code(tracker.full_name)}"
        if printed:
            print()
        print_markdown(f"# {title}\n\n{body}")
        printed = True
        if found.is_empty:
            warn(f"Nothing happened in {found.week}, so the App would post no digest.")
    if not printed:
        raise UserError(
            f"A digest needs issues with the date on which they were opened, and {source} has "
            "none. Export them with:\n"
            "  gh issue list --state all --limit 1000 "
            "--json number,title,body,url,state,stateReason,createdAt,closedAt"
        )
    exit_if_incomplete(export)


def _is_export(source: str) -> bool:
    return source == "-" or (Path(source).exists() and not Path(source).is_dir())
