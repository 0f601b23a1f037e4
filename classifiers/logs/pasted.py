"""Picks the lines of a log out of an issue's body or a comment."""

import re
from collections import Counter

from classifiers.logs.cues import cues_of

_FENCE = re.compile(r"```|~~~|\{code\b[^}\n]{0,80}\}|\{noformat\}|\{\{\{|\}\}\}|</?pre>")
_LOG_LINE = re.compile(
    r"""\d\d:\d\d|\b(?:DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b|^\s*(?:\{"|\[[^\]\n]{2,40}\] )|level="""
    r"|^(?: {4}|\t)|^\S{1,40} +\| "
)
_SOURCE_CODE = re.compile(
    r"^\s*(?://|/\*|\* |[+-]\s|@@|(?:if|for|while|return|def|func|import|public|private|throw|raise|assert\w*)\b)"
    r"|(?:\);|\{|\) ?\{?\})\s*$|:= "
)
_LONGEST_LINE = 8_000
_LONGEST_ASIDE = 120
_NO_DIGITS = str.maketrans("", "", "0123456789")


def pasted_lines(text: str) -> list[tuple[int, str]]:
    """Numbered lines, last first: fenced, looking like a log, or repeated as prose never is."""
    lines = text.split("\n")
    outlines = [line[:200].translate(_NO_DIGITS) for line in lines]
    repeats = Counter(outlines)
    kept, fenced = [], False
    for number, (line, outline) in enumerate(zip(lines, outlines, strict=True), 1):
        line = line[:_LONGEST_LINE]
        fences = len(_FENCE.findall(line))
        if fences:
            line = max(_FENCE.split(line), key=len)
        if len(line) > 5 and (
            _tells_of_restart(line)
            if not (fenced or fences or repeats[outline] >= 3 or _LOG_LINE.search(line, 0, 80))
            else not _SOURCE_CODE.search(line[:300])
        ):
            kept.append((number, line))
        fenced ^= fences % 2 == 1
    return kept[::-1]


def _tells_of_restart(line: str) -> bool:
    """ "After the restart:" between two excerpts is part of the story that they tell."""
    return (
        len(line) <= _LONGEST_ASIDE
        and line.rstrip().endswith((":", "：", "-", ")"))
        and "death" in cues_of(line.encode(errors="replace"))
    )
