"""Reading trackers for `ark scan`, `ark report` and `ark digest`."""

from collections.abc import Sequence

import typer

from bot.cli.progress import progress
from bot.cli.terminal import one_line, warn
from bot.config.settings import Settings
from bot.offline.exports import Export, read_sources


def read_with_progress(sources: Sequence[str], settings: Settings) -> Export:
    """Names each bad record on standard error."""
    with progress("Reading") as advance:
        export = read_sources(sources, settings, advance)
    for record in export.bad_records:
        warn(one_line(f"Bad {record}"))
    return export


def exit_if_incomplete(export: Export) -> None:
    if count := len(export.bad_records):
        warn(f"This is incomplete: see the {count:,} bad record{'s' * (count > 1)} named above.")
        raise typer.Exit(1)
