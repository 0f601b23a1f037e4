"""A report's lines, sorted into what its author wrote and what a machine printed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from classifiers.values import Report

EDGE_CHARS = 32_768  # of a longer text, so much is read from each end
STRETCHES = 50  # into which the middle is cut, to sample its errors
EDGE_LINES = 1_500
LINE_CHARS = 4_000
MAX_SOURCES = 24

_ALARM_WORDS = ("ERROR", "FATAL", "rror:", "Exception", "panic:", '"error"', "=error")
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
        lines += (Line(log.name, text, True) for text in _sampled_lines(log.text))
    return lines


def _written(source: str, text: str) -> Iterator[Line]:
    fenced = hidden = False
    for line in _sampled_lines(text):
        if hidden or (not fenced and line.startswith("<!--")):
            hidden = "-->" not in line
        elif _FENCE.match(line):
            fenced = not fenced
        elif fenced:
            yield Line(source, line, True)
        elif not _FORM.match(line):
            yield Line(source, line, bool(_PRINTED.match(line)))


def _sampled_lines(text: str) -> Iterator[str]:
    if len(text) > 2 * EDGE_CHARS:
        middle = _alarms(text, EDGE_CHARS, len(text) - EDGE_CHARS)
        text = "\n".join((text[:EDGE_CHARS], *middle, text[-EDGE_CHARS:]))
    lines = text.splitlines()
    del lines[EDGE_LINES:-EDGE_LINES]
    for line in lines:
        if line := line.strip():
            yield line[:LINE_CHARS]


def _alarms(text: str, start: int, end: int) -> Iterator[str]:
    """Error lines between `start` and `end`: in each stretch, the first for each alarm word."""
    stretch = max(LINE_CHARS, (end - start) // STRETCHES + 1)
    for first in range(start, end, stretch):
        for word in _ALARM_WORDS:
            if (found := text.find(word, first, first + stretch + len(word))) >= 0:
                opening = max(found - 200, text.rfind("\n", found - 200, found) + 1)
                yield text[opening : found + 500].partition("\n")[0]
