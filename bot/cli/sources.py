"""Reading a tracker for `ark scan` and `ark digest`."""

from bot.cli.progress import progress
from bot.cli.terminal import one_line, warn
from bot.config.settings import Settings
from bot.offline.exports import Export, read_source


def read_with_progress(source: str, settings: Settings) -> Export:
    """Names each bad record on standard error."""
    with progress("Reading") as advance:
        export = read_source(source, settings, advance)
    for record in export.bad_records:
        warn(one_line(f"Bad {record}"))
    return export
