"""Picks numbered lines, last first, out of a log or out of what an issue pastes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from classifiers.logs.parsing.cues import cues_of
from classifiers.text.blocks import Block

_LONGEST_LINE = 8_000
_SHORTEST_LINE = 3
_CHUNK = 1 << 18
_LONGEST_ASIDE = 80
_ASIDE_END = (":", "：", "-", ")")

# Records that share a line: a JSON array, old Mac line ends, or a paste that lost its breaks.
_JOINED_LENGTH = 400
_NEXT_OBJECT = re.compile(r'(?<=\}), ?(?=\{")')
_NEXT_STAMP = re.compile(r"\r| (?=\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d)")

# Output that was pasted with no fence, and that the reader took for prose.
_LOG_LINE = re.compile(
    r"[^`]{0,30}\d\d:\d\d|.{0,70}(?:\b(?:DEBUG|INFO|WARN|WARNING|ERR|ERROR|FATAL)\b|level=)"
    r"|\[[^\]]{2,40}\] |\S{1,40}+ ++\| ",
    re.ASCII,
)
_PROSE_REPEATS = 3
# A short report may hold its one error in a code span. In a long one, spans are mostly code.
_SHORT_REPORT = 700  # characters
_SPAN = re.compile(r"`([^`\n]+)`")
_WORDS_OF_A_MESSAGE = 4
_CODE_START = re.compile(
    r"\s*(?://|\# [A-Z][a-z]+ |/\*|\* |[+-]\s|@@"
    r"|(?:if|for|while|return|def|func|import|public|private|throw|raise|assert\w*)\b)"
)
_CODE_END = (");", "{", ")}", ") }")


def lines_from_the_end(text: str) -> Iterator[tuple[int, str]]:
    """Works a chunk at a time, so that a large log is never copied whole."""
    number, end = text.count("\n") + 1, len(text)
    while end >= 0:
        start = text.rfind("\n", 0, max(0, end - _CHUNK)) + 1
        first_end = text.find("\n", start, end)
        rest = [] if first_end < 0 else text[first_end + 1 : end].split("\n")
        first = text[start : min(start + _CHUNK, end if first_end < 0 else first_end)]
        for offset, line in enumerate(reversed((first, *rest))):
            if len(line) > _JOINED_LENGTH:
                for record in reversed(_records(line)):
                    yield number - offset, record[:_LONGEST_LINE]
            elif len(line) >= _SHORTEST_LINE:
                yield number - offset, line
        number -= len(rest) + 1
        end = start - 1


def _records(line: str) -> list[str]:
    if line.startswith('[{"'):
        return _NEXT_OBJECT.split(line.strip("[]\r"))
    records = [] if line.startswith("{") else _NEXT_STAMP.split(line)
    return records if len(records) >= 4 else [line]


def pasted_lines(blocks: Sequence[Block]) -> Iterator[tuple[int, str]]:
    """Output that is no source code, and prose that looks like a log or repeats like one."""
    prose = "\n".join(block.text for block in blocks if block.kind == "prose")
    outlines = Counter(filter(None, _outline(prose).split(b"\n")))
    repeated = {outline for outline, times in outlines.items() if times >= _PROSE_REPEATS}
    bare = bool(repeated) or any(map(_LOG_LINE.match, prose.split("\n")))
    if not bare and all(block.kind not in ("code", "log") for block in blocks):
        if len(prose) <= _SHORT_REPORT:
            yield from _inline_output(blocks)
        return
    for block in reversed(blocks):
        printed = block.kind in ("code", "log")
        if not (printed or bare or block.text.endswith(_ASIDE_END)):
            continue
        for number, line in lines_from_the_end(block.text):
            if printed or (bare and (_outline(line) in repeated or _LOG_LINE.match(line))):
                if not _is_code(line):
                    yield block.line - 1 + number, line
            elif _tells_of_restart(line):
                yield block.line - 1 + number, line


def _inline_output(blocks: Sequence[Block]) -> Iterator[tuple[int, str]]:
    for block in reversed(blocks):
        if (block.kind, block.section) == ("prose", "story"):
            for number, line in lines_from_the_end(block.text):
                for span in reversed(_SPAN.findall(line)):
                    if len(span.split()) >= _WORDS_OF_A_MESSAGE and not _is_code(span):
                        yield block.line - 1 + number, span


def _is_code(line: str) -> bool:
    line = line.rstrip()
    assigns = ":= " in line or (line.endswith(";") and " = " in line)
    return assigns or line.endswith(_CODE_END) or _CODE_START.match(line) is not None


def _outline(text: str) -> bytes:
    return text.encode(errors="replace").translate(None, b"0123456789")


def _tells_of_restart(line: str) -> bool:
    """An "After the restart:" between two excerpts is part of the story that they tell."""
    return (
        len(line) <= _LONGEST_ASIDE
        and line.rstrip().endswith(_ASIDE_END)
        and "death" in cues_of(line.encode(errors="replace"))
    )
