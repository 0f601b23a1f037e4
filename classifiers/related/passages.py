"""A report's lines, sorted into what its author wrote and what a machine printed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from classifiers.values import Report

EDGE_CHARS = 32_768  # of a longer text, so much is read from each end
LINE_CHARS = 4_000
MAX_SOURCES = 24

_FENCE = re.compile(r"```(?!.*`)|~~~|\{(?:code|noformat)[^{}]{0,80}\}$")
_FORM = re.compile(
    r"#{2,6} .{0,80}$|[-*] \[[ xX]\]|_No response_$|\*\*[^*]{1,80}\*\*:?$|[A-Z_]{3,30}=\S*$"
)
_PRINTED = re.compile(r"at [\w$.<>]{1,200} ?\(|[\[$>/]|\d{2,4}[-/:]\d\d|.*[;{}]$|.*\.\w{1,4}:\d")


@dataclass(slots=True)
class Line:
    source: str
    text: str
    printed: bool  # code, a log or a trace


def read_lines(report: Report) -> list[Line]:
    """The lines of body, comments and logs, without the issue form's own."""
    written = [("body", report.body), *(("comment", text) for text in report.comments)]
    lines = [line for source, text in written[:MAX_SOURCES] for line in _written(source, text)]
    for log in report.logs[:MAX_SOURCES]:
        lines += (Line(log.name, text, True) for text in _edge_lines(log.text))
    return lines


def _written(source: str, text: str) -> Iterator[Line]:
    fenced = hidden = False
    for line in _edge_lines(text):
        if hidden or (not fenced and line.startswith("<!--")):
            hidden = "-->" not in line
        elif _FENCE.match(line):
            fenced = not fenced
        elif fenced:
            yield Line(source, line, True)
        elif not _FORM.match(line):
            yield Line(source, line, bool(_PRINTED.match(line)))


def _edge_lines(text: str) -> Iterator[str]:
    if len(text) > 2 * EDGE_CHARS:
        text = f"{text[:EDGE_CHARS]}\n{text[-EDGE_CHARS:]}"
    for line in text.splitlines():
        if line := line.strip():
            yield line[:LINE_CHARS]
