"""The structure of a Markdown text, by markdown-it: its paragraphs, headings and code."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.token import Token

# Quotes can be arranged so that the parser visits each line once for every other line.
_MAX_LINE_VISITS = 140_000
# At its own limit of 20 levels, markdown-it drops the rest of the text.
_DEEPEST = 16

_LOOSE_FENCE = r"```+|\{(?:code|noformat)(?::[^}\n]{0,80})?\}|\{\{\{|\}\}\}$|</?pre>"
# What markdown-it would misread: JIRA's markup, and text that has lost its line breaks.
_TO_MEND = re.compile(
    rf"""
    (?: ^ | (?=[`{{}}<!#]|[ ](?<![ ][ ])[ ]*+[-#*\d]) )  # where any of these can start
    (?: (?P<opening>^[ \t>]*+(?:[-*][ ]|\d\.[ ])?(?P<fence>```++|~~~++)[ ]?[\w+#.-]*+[ \t]*+\n)
      (?P<fenced>(?s:.*?)) (?P<closing>(?<![`~])(?P=fence)[`~]*+[ \t]*+$|\Z)
    | (?P<sound>^[ \t]*+>.{{0,1000}}+$ | ```[^`\n]{{1,60}}+``` | (?<!`)`[^`\n]{{1,200}}+`(?!`))
    | (?:{_LOOSE_FENCE})(?:(?<=`)[a-z]{{1,12}}(?=\s))? (?P<loose>(?s:.*?)) (?:{_LOOSE_FENCE})
    | <!--(?s:(?!<!--|-->).){{0,2000}}+--> | </?(?:img|details|summary)\b[^<>]{{0,500}}+>
    | !\[[^\[\]]{{0,200}}+\]\([^()]{{0,500}}+\)
    | (?<=[^\s#])(?=\#{{2,4}}[ ][A-Z])
    | (?<=[^\s*+-])(?<!\d\.)[ ]++(?=\#{{2,4}}[ ]|[-*][ ]\[[ xX]\][ ]|\*\*[A-Z][\w /]{{2,30}}:?\*\*)
    | (?<=[.:`)])[ ]++(?=(?:[-*]|\d\.)[ ][A-Z`*]) | (?<=\S)[ ]{{2,}}+(?=(?:[-*]|\d\.)[ ][A-Z`*])
    )""",
    re.MULTILINE | re.VERBOSE,
)
_FORM_GOES_ON = re.compile(r"\n(?=\n#{2,4} [A-Z])")
# A break that `_mend` adds. It starts a line for the parser, and has no number of its own.
_BREAK = "\r"
_FENCE = "~" * 8


class Leaf(NamedTuple):
    kind: Literal["paragraph", "heading", "code"]
    line: int
    text: str  # without the marks of the lists and quotes around it
    level: int = 0  # of a heading
    quoted: int = 0  # how many block quotes hold it


class TooTangled(Exception):
    """Parsing the text would take too long."""


def parse(text: str) -> Iterator[list[Leaf]]:
    """The leaves of each top-level element of a text whose lines end in a line feed."""
    mended = _TO_MEND.sub(_mend, text)
    numbered = [
        (number, piece)
        for number, line in enumerate(mended.split("\n"), 1)
        for piece in line.split(_BREAK)
    ]
    try:
        tokens = _parser().parse(mended.replace(_BREAK, "\n"), {})
    except TooTangled:
        yield [Leaf("paragraph", 1, text, quoted=1)]
        return
    leaves: list[Leaf] = []
    quoted = 0
    for position, token in enumerate(tokens):
        quoted += token.nesting * (token.tag == "blockquote")
        if token.content.strip():
            leaves.append(_leaf(token, tokens[position - 1], numbered, quoted))
        if token.level == 0 and token.nesting <= 0 and leaves:
            yield leaves
            leaves = []


def block_parser(*more_rules: str) -> MarkdownIt:
    """A parser of block structure that takes bounded time. It raises `TooTangled`."""
    parser = MarkdownIt("zero", {"html": True})
    parser.enable(["blockquote", "code", "fence", "heading", "hr", "list", *more_rules])
    parser.block.ruler.before(
        "code", "bounds", _within_bounds, {"alt": ["blockquote", "paragraph"]}
    )
    return parser


@cache
def _parser() -> MarkdownIt:
    return block_parser().disable(["normalize", "inline", "text_join"])


def _within_bounds(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    state.env["visits"] = state.env.get("visits", 0) + 1
    if state.env["visits"] > _MAX_LINE_VISITS:
        raise TooTangled
    return not silent and state.level >= _DEEPEST and paragraph(state, start, end, silent)


def _leaf(token: Token, before: Token, numbered: list[tuple[int, str]], quoted: int) -> Leaf:
    start, end = token.map or (0, 0)
    if token.type != "inline":
        code = token.content.lstrip("\n")
        start += (token.type == "fence") + len(token.content) - len(code)
        return Leaf("code", numbered[start][0], code.rstrip(), quoted=quoted)
    if before.type == "heading_open":
        return Leaf("heading", numbered[start][0], token.content, len(before.markup), quoted)
    text = token.content
    if not quoted:  # as written, so that a sentence of several lines can be quoted word for word
        following = (line for _, line in numbered[start + 1 : end])
        text = "\n".join((text.partition("\n")[0], *following))
    return Leaf("paragraph", numbered[start][0], text, quoted=quoted)


def _mend(found: re.Match[str]) -> str:
    gap = 2 * _BREAK
    if found["sound"]:
        return found[0]
    if found["loose"] is not None:
        return f"{gap}{_FENCE}{_BREAK}{found['loose']}{_BREAK}{_FENCE}{gap}"
    if not found["fence"]:
        return gap + "\n" * found[0].count("\n")
    code = found["fenced"]
    if not found["closing"]:  # a slip in one field of a form must not swallow the others
        return found["opening"] + _FORM_GOES_ON.sub(f"\n{found['fence']}{_BREAK}", code, count=1)
    closes_a_line = code.rpartition("\n")[2].strip(" \t>")
    return found["opening"] + code + _BREAK * bool(closes_a_line) + found["closing"]
