"""Sorts a text into what its author says, what they quote, and what a machine printed."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from classifiers.text.markdown import Leaf, parse
from classifiers.text.sections import Outline, Section

# "code" is fenced or indented, and may hold a log. "log" is output pasted bare or as a quote.
# "quote" is somebody else's words. "form" is a template's checklist or unanswered field.
Kind = Literal["prose", "heading", "quote", "code", "log", "form"]

STACK_FRAME = re.compile(
    r"at (?:async |new )?[\w$.<>/@:\[\]-]+(?: ?\(|:\d|$)|File \"|\.\.\. \d+ more|goroutine \d"
    r"|#\d+ +0x|/\S+:\d+|[\w./*()-]+\(0x|created by \S+$|- (?:locked|waiting (?:on|to lock)) <"
)
_LONGEST_HEADING = 80  # a longer one has lost the line break before its text
_FORM = re.compile(r"\[[ xX]\] |_No response_")
_LOG_LINE = re.compile(
    r"\[?\d{2,4}[-/:]\d\d[-/:]\d\d|\[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b|\{\"|\$ "
    r"|[A-Z][a-z]{2} +\d\d? \d\d:\d\d:\d\d|[IWEF]\d{4} \d\d:|(?:time|ts|level)="
)
_PRINTED = re.compile(
    r"\d\d:\d\d:\d\d|\b(?:DEBUG|INFO|WARN|ERROR|FATAL)\b|^\[[^\]]{2,40}\] "
    r"|^\W{0,3}[\w. ]{0,60}(?i:error|exception|fatal|panic|warning|failed|错误)\S{0,20}[:：]"
)
_INTRODUCES_OUTPUT = re.compile(
    r"(?i)(?:\b(?:errors?|logs?|output|exception|warning|prints|console|(?:fails?|exits?) with)\b"
    r"|报错|错误|日志|输出|提示)(?![^.。]*\b(?:wrote|said|docs?)\b)[^.。]{0,40}$"
)
_ARK_SPEAKS = re.compile(
    r"<!-- ark:|/ark \w|` — \S"
    r"|^\W{0,4}(?:Likely|Possible|Confirmed|To confirm|[很有]可能|已确认|如何确认)\W{0,2}[:：]",
    re.MULTILINE,
)
_ALERT = re.compile(r"\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]")


class Block(NamedTuple):
    source: str  # "body" or "comment"
    kind: Kind
    section: Section
    line: int  # of its first line; the others follow without a gap
    text: str
    comment: int | None = None  # its place in `Report.comments`
    is_echo: bool = False  # a quote of ARK's own comment


def read_blocks(text: str, *, comment: int | None = None, first_line: int = 1) -> Iterator[Block]:
    source = "body" if comment is None else "comment"
    outline = Outline()
    lead_in = ""
    for element in parse(text):
        quotes = _quoting(element, lead_in)
        for leaf in element:
            if leaf.quoted and quotes != "own":
                parts = _quoted(leaf, quotes, outline.section)
            else:
                parts = _own(leaf, outline)
            is_echo = bool(leaf.quoted) and quotes == "ark"
            for kind, section, offset, said in parts:
                line = first_line - 1 + leaf.line + offset
                yield Block(source, kind, section, line, said, comment, is_echo)
        outline.end_element()
        lead_in = element[-1].text[-200:]


_Part = tuple[Kind, Section, int, str]
_Quoting = Literal["own", "ark", "output", "unknown"]


def _quoting(element: Sequence[Leaf], lead_in: str) -> _Quoting:
    """Whose words the block quotes in an element are."""
    text = "\n".join(leaf.text for leaf in element if leaf.quoted)
    if not text or _ALERT.match(text):
        return "own"
    if _ARK_SPEAKS.search(text):
        return "ark"
    return "output" if _INTRODUCES_OUTPUT.search(lead_in) else "unknown"


def _quoted(leaf: Leaf, quotes: _Quoting, section: Section) -> Iterator[_Part]:
    kind: Kind = "quote"
    if quotes != "ark" and leaf.quoted == 1:
        lines = leaf.text.split("\n")
        printed = sum(bool(_is_output(line) or _PRINTED.search(line, 0, 120)) for line in lines)
        # Lines that differ only in their numbers are no one's prose.
        repeats = len({re.sub(r"\d+", "", line) for line in lines}) + 2 <= len(lines)
        if leaf.kind == "code":
            kind = "code"
        elif quotes == "output" or repeats or 3 * printed >= len(lines):
            kind = "log"
    yield kind, section, 0, leaf.text


def _own(leaf: Leaf, outline: Outline) -> Iterator[_Part]:
    if leaf.kind == "code":
        outline.follow("…")
        yield "code", outline.section, 0, leaf.text
        return
    parts: list[tuple[Kind, Section, int, list[str]]] = []
    for offset, line in enumerate(leaf.text.split("\n")):
        kind, section, told = _line(line.strip(), leaf.level, outline)
        whole = told == line.strip()
        if whole and parts and parts[-1][:2] == (kind, section):
            parts[-1][3].append(line)
        else:
            parts.append((kind, section, offset, [line if whole else told]))
    yield from ((kind, section, at, "\n".join(lines).strip()) for kind, section, at, lines in parts)


def _line(line: str, level: int, outline: Outline) -> tuple[Kind, Section, str]:
    if _FORM.match(line):
        return "form", outline.section, line
    told, section = outline.follow(line, level)
    if not told or (level and told == line and len(told) <= _LONGEST_HEADING):
        return "heading", section, line
    return "log" if _is_output(told) else "prose", section, told


def _is_output(line: str) -> bool:
    return bool(_LOG_LINE.match(line) or STACK_FRAME.match(line))
