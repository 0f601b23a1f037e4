"""Finds the `/ark` commands that somebody typed into a comment.

Each line that starts with `/ark` gets a numbered mark, and the comment is rendered. The marks that
come out as running text, not inside a quote, code or an HTML comment, are the commands.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from classifiers.text.markdown import TooTangled, block_parser

COMMANDS = ("diagnose", "related", "confirm", "dismiss", "set", "digest", "backlog", "help")
MAX_COMMANDS = 5


_MARK = "\ue000"
_COMMAND_LINE = re.compile(r"^([ \t]*+)/ark(?!\S)(.*)", re.IGNORECASE | re.MULTILINE)
_INLINE_HTML = re.compile(r"<!--|</?(?:blockquote|pre|code)>", re.IGNORECASE)
_RENDERED = re.compile(
    rf"<!--.*?(?:-->|\Z)|<(?P<closing>/?)(?:blockquote|pre|code)[\s>]|{_MARK}(?P<mark>\d+)",
    re.IGNORECASE | re.DOTALL,
)
_WORD = re.compile(r"[^\s,，、]+")
_WRAPPING = "`\"'“”‘’"
_PUNCTUATION = ".;:!?…。；：！？"


@dataclass(frozen=True, slots=True)
class Command:
    name: str  # as typed, so not always one of COMMANDS
    arguments: tuple[str, ...] = ()


def parse_commands(text: str) -> tuple[Command, ...]:
    if "/ark" not in text.lower():
        return ()
    commands = dict.fromkeys(map(_command, _typed_lines(text)))
    return tuple(islice(commands, MAX_COMMANDS))


def may_hold_command(text: str) -> bool:
    """Cheap enough for a webhook: it does not yet tell a command from a line of code."""
    return _COMMAND_LINE.search(text) is not None


def without_commands(text: str) -> str:
    """The text with each line that starts with `/ark` left empty, so that it is no symptom."""
    return _COMMAND_LINE.sub("", text)


def _command(line: str) -> Command:
    typed = _WORD.findall(line.partition("<!--")[0].lower())
    trimmed = (word.lstrip(_WRAPPING).rstrip(_WRAPPING + _PUNCTUATION) for word in typed)
    name, *arguments = [word for word in trimmed if word] or ["help"]
    return Command(name, tuple(arguments))


def _typed_lines(text: str) -> Iterator[str]:
    """What follows `/ark` on each line that a reader sees as the writer's own words."""
    lines: list[str] = []

    def mark(match: re.Match[str]) -> str:
        lines.append(match[2])
        return f"{match[1]}{_MARK}{len(lines) - 1} {match[2]}"

    marked = _COMMAND_LINE.sub(mark, re.sub(r"\r\n?", "\n", text).replace(_MARK, "\ufffd"))
    if not lines:
        return
    try:
        html = _markdown().render(marked)
    except TooTangled:
        return
    depth = 0
    for match in _RENDERED.finditer(html):
        if match["closing"] is not None:
            depth = max(depth - 1, 0) if match["closing"] else depth + 1
        elif match["mark"] and depth == 0:
            yield lines[int(match["mark"])]


@cache
def _markdown() -> MarkdownIt:
    """Only the rules that decide where a line ends up. Links and entities hide nothing."""
    markdown = block_parser("html_block", "lheading", "backticks", "escape", "newline")
    markdown.inline.ruler.push("hiding_html", _hiding_html)
    return markdown


def _hiding_html(state: StateInline, silent: bool) -> bool:
    """Stands in for the `html_inline` rule, which takes quadratic time on unclosed tags."""
    opening = _INLINE_HTML.match(state.src, state.pos)
    if opening is None:
        return False
    end = opening.end()
    if opening[0] == "<!--":
        close = state.src.find("-->", state.pos + 2)
        if close < 0:
            return False
        end = close + 3
    if not silent:
        state.push("html_inline", "", 0).content = state.src[state.pos : end]
    state.pos = end
    return True
