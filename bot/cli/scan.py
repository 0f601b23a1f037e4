"""`ark scan`."""

from typing import Annotated

import typer

from bot.cli.options import ConfigFile, Source
from bot.cli.terminal import print_markdown, warn

# What a comment may link, and so what every replay needs, however few `--related` prints.
_LINKS_IN_A_COMMENT = 3


def scan(
    source: Source,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object for each issue.")
    ] = False,
    comments: Annotated[
        bool, typer.Option("--comments", help="Print each comment as it would be posted.")
    ] = False,
    related: Annotated[
        int, typer.Option(metavar="N", min=0, help="How many earlier issues to list for each.")
    ] = _LINKS_IN_A_COMMENT,
    config_file: ConfigFile = None,
) -> None:
    """Replay a tracker and show what ARK would have said. Nothing is posted."""
    from bot.analysis.examination import Examiner
    from bot.cli.json_output import scan_line
    from bot.cli.progress import progress
    from bot.cli.scan_text import Summary, describe, heading
    from bot.cli.sources import exit_if_incomplete, read_with_progress
    from bot.config.parsing import load_config
    from bot.config.settings import load_settings
    from bot.offline.replay import replay

    settings = load_settings()
    config = load_config(config_file)
    examiner = Examiner.from_settings(settings)
    export = read_with_progress([source], settings)

    summary = Summary(config)
    several = len(export.repositories) > 1
    with progress("Scanning", export.issue_count) as advance:
        for repository in export.repositories:
            for replayed in replay(repository, examiner, config, max(related, _LINKS_IN_A_COMMENT)):
                summary.count(replayed)
                if as_json:
                    print(scan_line(replayed, related, with_comment=comments))
                elif comments and (comment := replayed.comment):
                    print(f"{'=' * 80}\n{heading(replayed, several)}\n")
                    print_markdown(comment)
                    print()
                elif replayed.action != "none":
                    print(describe(replayed, related, several))
                advance()

    (warn if as_json else print)(summary.text())
    exit_if_incomplete(export)
