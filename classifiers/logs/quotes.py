"""Cuts a line of a log down to the span that is evidence."""

import re
from itertools import islice

from classifiers.logs.parsing.cues import QUALIFIERS, cues_of
from classifiers.logs.parsing.roles import spaced

_LONGEST_QUOTE = 160
_LONGEST_SENTENCE = 90  # a longer message is cut at its commas too
_MOST_CLAUSES = 100
_ROUTINE = {"success", "effect", "start", "begun", "finish", "recurring", "scheduled", "accepted"}
_LEVEL = r"(?:trace|debug|info|notice|warn(?:ing)?|error|fatal|critical)"
# The time, level, host, thread and logger that stand before a message.
_HEAD = re.compile(
    rf"""(?ix) (?: [\s|:,-]*+ (?:
      (?-i:[^a-z"{{]|[A-Z][a-z]{{2}}\b){{0,30}}? \d\d?:\d\d:\d\d[\d.,:Z]*+
        (?:\ ?[+-]\d\d:?\d\d|\ [AP]M|\ {_LEVEL}/[\w-]+)?\]?
        (?:\ [\w.-]+\ [\w./-]+\[\d+\]:|\ +\d+\ \S+:\d+\]|\ [IWE]\ )?
    | (?:\#\#)?\[\ ?{_LEVEL}\ ?\] | (?-i:{_LEVEL.upper()})\b | \[[^\]]*(?:thread|pool)[^\]]*\]
    | (?:[a-z]+\.){{2,}}\w+\ -\  | [\w.-]+\ +\|\ ) )*+ [\s|:,-]*+"""
)
_FIELD = re.compile(
    r""""?, ?(?=")|[{}]|\\n| (?=\[?[\w.-]+=)"""
    rf"""|"?\b(?:msg|message|log)(?:=|": ?)"(?:{_LEVEL.upper()} )?"""
)
_CLAUSE = re.compile(rf"{_FIELD.pattern}|[,;] |[，；]")
_ENVELOPE = re.compile(r"""(?i)"?(?:level|severity|lvl|time|ts|timestamp|caller|logger)"?[=:]""")


def quote(line: str, *values: str) -> str:
    text = _span(line, values, _FIELD)
    return text if len(text) <= _LONGEST_SENTENCE else _span(line, values, _CLAUSE)


def _span(line: str, values: tuple[str, ...], breaks: re.Pattern[str]) -> str:
    """The shortest run of clauses with the most cues and `values` that fits."""
    head = _HEAD.match(line)
    start = first = head.end() if head and head.end() < len(line.rstrip()) else 0
    clauses = []
    for cut in (*islice(breaks.finditer(line, start), _MOST_CLAUSES), None):
        end = cut.start() if cut else len(line)
        if shown := _shown(line[start:end], values):
            clauses.append((start, end, shown))
        start = cut.end() if cut else end
    if any(shown - _ROUTINE - set(values) for *_, shown in clauses):
        clauses = [clause for clause in clauses if clause[2] - _ROUTINE]
    spans = []
    for place, (start, end, shown) in enumerate(clauses):
        for _, stop, more in clauses[place:]:
            if stop - start <= _LONGEST_QUOTE or stop == end:
                shown |= more
                spans.append((-len(shown) - len(shown & set(values)), stop - start, start))
    _, length, start = min(spans, default=(0, len(line) - first, first))
    text = line[start : start + length]
    if length > _LONGEST_QUOTE:
        text = text[:_LONGEST_QUOTE].rsplit(" ", 1)[0]
    return text.strip().removesuffix('"') if text.count('"') == 1 else text.strip()


def _shown(clause: str, values: tuple[str, ...]) -> frozenset[str]:
    if _ENVELOPE.match(clause.lstrip()):
        return frozenset()
    cues = cues_of(spaced(clause).encode(errors="replace")) - QUALIFIERS - {"handle", "pid"}
    return frozenset((*cues, *(value for value in values if value in clause)))
