"""A report in a Markdown or text file whose first line is its title."""

import re
import sys
from pathlib import Path

import webencodings  # type: ignore[import-untyped]

from bot.errors import UserError
from classifiers.values import Report

MAX_REPORT_BYTES = 32 * 1024 * 1024

_HEADING = re.compile(r"\A#{1,6}(?:\s+|$)")
_UNDERLINE = re.compile(r"\A(?:(?:={3,}+|-{3,}+)[ \t]*+(?:\n|\Z))?(?:\s*\n)?")


def read_report(source: str) -> Report:
    """`source` is a path, or "-" for standard input. The report is not yet redacted."""
    name = "standard input" if source == "-" else source
    try:
        with sys.stdin.buffer if source == "-" else Path(source).open("rb") as file:
            data = file.read(MAX_REPORT_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {name}: {error.strerror}.") from None
    if len(data) > MAX_REPORT_BYTES:
        raise UserError(f"{name} holds more than 32 MiB. Pass its logs with --log instead.")
    try:
        text, _encoding = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(
            f"{name} is not UTF-8 text (line {line}). "
            "Save a report as UTF-8, and pass a log or an archive with --log."
        ) from None
    if not text.strip():
        raise UserError(f"There is nothing in {name}. A report's first line is its title.")
    return parse_report(text)


def parse_report(text: str) -> Report:
    first_line, _, rest = text.replace("\r\n", "\n").replace("\r", "\n").lstrip().partition("\n")
    return Report(_HEADING.sub("", first_line).strip(), _UNDERLINE.sub("", rest).rstrip())
