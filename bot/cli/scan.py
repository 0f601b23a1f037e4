"""`ark scan`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.terminal import warn

# What a comment may link, and so what every replay needs, however few `--related` prints.
_LINKS_IN_A_COMMENT = 3


def scan(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE",
            help='owner/repo, or an export as JSON or JSON Lines, gzipped or not ("-" for '
            "standard input).",
        ),
    ],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object for each issue.")
    ] = False,
    related: Annotated[
        int, typer.Option(metavar="N", min=0, help="How many earlier issues to list for each.")
    ] = _LINKS_IN_A_COMMENT,
    config_file: Annotated[
        Path | None, typer.Option("--config", metavar="FILE", help="A repository's ark.yml.")
    ] = None,
) -> None:
    """Replay a tracker and show what ARK would have said. Nothing is posted."""
    from bot.analysis.examination import Examiner
    from bot.cli.json_output import scan_line
    from bot.cli.progress import progress
    from bot.cli.scan_text import Summary, describe
    from bot.cli.sources import read_with_progress
    from bot.config.parsing import load_config
    from bot.config.settings import load_settings
    from bot.offline.replay import replay

    settings = load_settings()
    config = load_config(config_file)
    examiner = Examiner.from_settings(settings)
    export = read_with_progress(source, settings)

    summary = Summary(config)
    several = len(export.repositories) > 1
    with progress("Scanning", export.issue_count) as advance:
        for repository in export.repositories:
            for replayed in replay(repository, examiner, config, max(related, _LINKS_IN_A_COMMENT)):
                summary.count(replayed)
                if as_json:
                    print(scan_line(replayed, related))
                elif replayed.action != "none":
                    print(describe(replayed, config, related, name_repository=several))
                advance()

    if as_json:
        warn(summary.text())
    else:
        print(summary.text())
    if count := len(export.bad_records):
        warn(
            f"The scan is incomplete: see the {count:,} bad record{'s' * (count > 1)} named above."
        )
        raise typer.Exit(1)
