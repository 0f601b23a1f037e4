"""Cuts a sentence into the clauses that can each be quoted as one step."""

import re
from collections.abc import Iterator

_CONDITION = r"(?:after|when(?:ever)?|once|if|during|upon)"
_ASIDE = re.compile(r"\([^()]*\)|`[^`]*`|\"[^\"]*\"|（[^（）]*）")
_LABEL = re.compile(r"(?i)\W*\[[^\]]{1,20}\]:? ?|\W*bug(?: report)?: |[^:.]{1,30}(?:\*\*:|:\*\*) ")
_OPENING = re.compile(
    rf"(?i)\W*(?:{_CONDITION}|following) [^,]{{8,}}(?:(?:,[^,]+)*?, (?:or|and) [^,]+)?(?=,)"
    r"|[^，]{3,}[后时](?=，)"
)
_BREAK = re.compile(
    r"[;；] ?|[:.](?:\*\*)? (?<!e\.g\. )(?<!i\.e\. )|\*\* - |,? (?:[—–→]|because(?! of)) "
    r"|, (?=(?:so|causing|leaving|which|but|yet|and (?:the|then|so|it))\b)"
    r"| and (?=the \w+ (?:\w+ )?(?:keeps|stays|remains|is|never)\b)|，"
)
_CLOSING = re.compile(rf"(?<!even)(?<!ly) (?={_CONDITION} )")
_EDGES = re.compile(r"^(?:(?i:and |but |yet |so )|[但\s*,，])+|[\s*,:]+$")
_SHORTEST = 12  # bytes, which suits both languages; less is a label and no statement


def clauses_of(sentence: str) -> Iterator[str]:
    """Each clause, and then its parts before and from a condition that ends it."""
    # Nothing is cut within brackets, code or quotation marks.
    outline = _ASIDE.sub(lambda aside: "x" * len(aside[0]), sentence).replace("\n", " ")
    for start, end in _spans(outline):
        clause = _EDGES.sub("", sentence[start:end])
        if len(clause.encode(errors="replace")) >= _SHORTEST:
            yield clause


def _spans(outline: str) -> Iterator[tuple[int, int]]:
    start = label.end() if (label := _LABEL.match(outline)) else 0
    if opening := _OPENING.match(outline, start):
        yield opening.span()
        start = opening.end()
    breaks = [cut.span() for cut in _BREAK.finditer(outline, start)]
    for end, resume in (*breaks, (len(outline), 0)):
        yield start, end
        if closing := _CLOSING.search(outline, start, end):
            yield start, closing.start()
            yield closing.end(), end
        start = resume
