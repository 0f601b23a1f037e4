"""Keeps untrusted text inert in GitHub's Markdown and in a terminal.

Backslashes cannot do it: GitHub finds mentions, issue numbers and commit ids after it has parsed
the Markdown. It leaves code alone, so whatever is not a plain word goes into a code span.
"""

import re
import unicodedata
from itertools import groupby
from typing import Literal
from urllib.parse import quote

from markupsafe import Markup

_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]{0,32}[A-Za-z]")
# GitHub's parser gives up on a code span whose fence is very long.
_LONG_BACKTICK_RUN = re.compile(r"`{4,}")
_LETTERS = r"(?:[^\W\d_]|[，。、；：！？（）“”‘’])+"
_PLAIN_WORD = re.compile(
    rf"""
    (?!.*(?:www\.|[a-f]{{7}}|/ark))  # an address, a commit id, a command
    [("']?
    (?:{_LETTERS}(?:['/-]{_LETTERS})*|[0-9]{{1,6}}(?:\.[0-9]{{1,6}})*|[-–—&+])
    [)"']?[.,;:?]?…?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_WORD = re.compile(r"`(?P<code>[^`]+)`(?P<punctuation>[.,;:?]?)(?!\S)|\S+")


def code(text: str, limit: int = 100) -> Markup:
    """`text` as one code span of at most `limit` characters."""
    return Markup(_span(one_line(text, limit) or "…"))


def prose(text: str, limit: int = 120) -> Markup:
    """`text` with only its plain words outside code spans. It must not start a line."""
    parts = []
    for kind, run in groupby(_WORD.finditer(one_line(text, limit)), _kind):
        if kind == "code":
            parts += [_span(word["code"]) + word["punctuation"] for word in run]
        else:
            words = " ".join(word[0] for word in run)
            parts.append(words if kind == "plain" else _span(words))
    return Markup(" ".join(parts))


def linked(text: Markup, url: str | None) -> Markup:
    """`text` as a link, if `url` is a web address."""
    if not url or not url.startswith(("https://", "http://")):
        return text
    return Markup(f"[{text}]({quote(url, safe=':/#%?=&+', errors='replace')})")


def _kind(word: re.Match[str]) -> Literal["code", "plain", "other"]:
    if word["code"]:
        return "code"
    return "plain" if _PLAIN_WORD.fullmatch(word[0]) else "other"


def one_line(text: str, limit: int) -> str:
    start = text[: limit * 8]  # leaves room for what is dropped below
    visible = "".join(map(_visible, _TERMINAL_COLOUR.sub("", start)))
    line = _LONG_BACKTICK_RUN.sub("```", " ".join(visible.split()))
    # ARK finds its comments by an HTML comment in their source, where code spans hide nothing.
    line = line.replace("<!--", "<! --").replace("-->", "-- >")
    if len(line) > limit or len(text) > len(start):
        return line[: limit - 1].rstrip() + "…"
    return line


def _visible(character: str) -> str:
    if character.isspace():
        return " "
    category = unicodedata.category(character)
    if category == "Cf":  # bidirectional overrides and characters of no width
        return ""
    return "\N{REPLACEMENT CHARACTER}" if category in ("Cc", "Cs") else character


def _span(line: str) -> str:
    if "`" not in line:
        return f"`{line}`"
    fence = "`" * (max(map(len, re.findall("`+", line))) + 1)
    return f"{fence} {line} {fence}"
