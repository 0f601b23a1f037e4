"""Printing that keeps other people's text from steering the terminal."""

import re
import sys

# C0 and C1 controls but tab and line feed, overrides of the writing direction, lone surrogates.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FOLDING_TAGS = re.compile(r"^</?(?:details|summary|sub)>|</(?:summary|sub)>$", re.MULTILINE)


def printable(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def print_markdown(markdown: str) -> None:
    """Drawn for a person, and left as it is for a pipe or a file."""
    markdown = printable(markdown).strip()
    if not sys.stdout.isatty():
        print(markdown)
        return
    from rich.console import Console
    from rich.markdown import Markdown

    # Rich leaves out HTML along with the text inside it.
    Console().print(Markdown(_FOLDING_TAGS.sub("", markdown), hyperlinks=False))


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr)
