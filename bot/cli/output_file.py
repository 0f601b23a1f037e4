"""The file that `-o` names."""

import os
from collections.abc import Iterable
from pathlib import Path

from bot.cli.terminal import warn
from bot.errors import UserError

STANDARD_OUTPUT = Path("-")


def check_writable(
    path: Path, inputs: Iterable[str | Path | None], *, stdout_is_free: bool = True
) -> None:
    """Before the work, which may take minutes and an hour's API calls."""
    if path == STANDARD_OUTPUT:
        if not stdout_is_free:
            raise UserError("--json takes standard output, so the page needs -o FILE.")
    elif os.path.realpath(path) in map(os.path.realpath, filter(None, inputs)):
        raise UserError(f"{path} is an input, and would be overwritten. Give -o another file.")
    elif os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
        raise UserError(f"{path} is a folder. Give -o a file, such as {path / 'report.html'}.")
    elif not os.access(path if os.access(path, os.F_OK) else path.parent, os.W_OK):
        raise UserError(f"Cannot write {path}: its folder is missing, or permission is denied.")


def write_page(path: Path, html: str) -> None:
    if path == STANDARD_OUTPUT:
        print(html)
        return
    try:
        path.write_text(html, encoding="utf-8", errors="replace")
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from None
    warn(f"Wrote {path}.")
