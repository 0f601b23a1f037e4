"""Keeps other people's text from steering the terminal."""

import re
import sys

# C0 and C1 controls but tab and line feed, overrides of the writing direction, lone surrogates.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr)
