"""Cuts a report into the sentences and the distinct lines of output that tell what happened."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from typing import Literal, NamedTuple

from classifiers.text.blocks import STACK_FRAME, Block
from classifiers.text.sections import Section, is_name
from classifiers.values import Log, Report

Role = Literal["title", "prose", "output"]  # "output" is pasted code or a line of a log

MAX_LOG_CHARS = 400_000  # of a longer log, the start and the end are read
MAX_PASSAGE_CHARS = 300
MAX_PASSAGES = 2_000
MAX_OUTPUT_LINES = 40  # of each text or log
MAX_LOGS = 10


class Passage(NamedTuple):
    source: str
    text: str  # stands word for word in the source
    role: Role
    line: int | None = None  # given for logs
    section: Section = "story"
    comment: int | None = None  # its place in `Report.comments`


# A long line that runs on in lower case was only wrapped.
_WRAPPED = re.compile(r"(?:[^\n]{40,}(?<![\s.!?:])[ \t]*+\n(?=[ \t]*+[a-z]))*+[^\n]++")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\d\.)\s+|(?<=[。！？；])")
_BARE_LINK = re.compile(r"https?://\S+$")
_TELLING = re.compile(
    r"err|warn|fatal|fail|exception|refus|reject|cannot|can't|unable|already|stale|retry|lock"
    r"|no longer|not found|skip|错误|失败|重试"
)
_LINE = re.compile(r"[^\r\n]+")
_VARYING = re.compile(r"[0-9a-f]+")


def read_passages(report: Report, blocks: Iterable[Block]) -> tuple[Passage, ...]:
    """In reading order, each wording once. What is expected, proposed or quoted is left out."""
    texts = {key: list(group) for key, group in groupby(blocks, lambda block: block.comment)}
    passages = chain(
        (Passage("title", piece, "title") for piece in islice(_pieces(report.title[:1000]), 2)),
        _of_text(texts.pop(None, [])),
        *map(_of_log, report.logs[:MAX_LOGS]),
        *map(_of_text, texts.values()),
    )
    distinct: dict[str, Passage] = {}
    for passage in islice(passages, 10 * MAX_PASSAGES):
        distinct.setdefault(passage.text, passage)
    kept = list(distinct.values())
    if len(kept) > MAX_PASSAGES:
        del kept[MAX_PASSAGES // 2 : -MAX_PASSAGES // 2]
    return tuple(kept)


def ends(text: str, limit: int) -> list[tuple[int, str]]:
    """The whole text, or its start and its end, each with its offset."""
    if len(text) <= limit:
        return [(0, text)]
    tail = len(text) - limit // 2
    return [(0, text[: limit // 2]), (tail, text[tail:])]


def _of_text(blocks: Iterable[Block]) -> Iterator[Passage]:
    shapes: set[str] = set()
    for block in blocks:
        if block.section in ("expected", "aside") or block.kind in ("quote", "form"):
            continue
        role: Role = "output" if block.kind in ("code", "log") else "prose"
        for piece in _output(block.text, shapes) if role == "output" else _sentences(block):
            yield Passage(block.source, piece, role, None, block.section, block.comment)


def _sentences(block: Block) -> Iterator[str]:
    if block.kind == "heading" and is_name(block.text):
        return
    for unit in _WRAPPED.findall(block.text):
        if not _BARE_LINK.match(unit):
            for sentence in _SENTENCE_BREAK.split(unit):
                yield from _pieces(sentence)


def _output(text: str, shapes: set[str]) -> Iterator[str]:
    for line in map(str.strip, text.split("\n")):
        if len(shapes) >= MAX_OUTPUT_LINES:
            return
        if not STACK_FRAME.match(line):
            yield from (piece for piece in _pieces(line) if _is_new(piece, shapes))


def _of_log(log: Log) -> Iterator[Passage]:
    for offset, part in ends(log.text, MAX_LOG_CHARS):
        shapes: set[str] = set()
        for found in _LINE.finditer(part):
            line = found[0][:MAX_PASSAGE_CHARS].strip()
            if _TELLING.search(line.lower()) and _is_new(line, shapes):
                number = log.text.count("\n", 0, offset + found.start()) + 1
                yield Passage(log.name, line, "output", number)


def _is_new(line: str, shapes: set[str]) -> bool:
    """Whether a line differs from the earlier ones in more than its numbers and ids."""
    if len(shapes) >= MAX_OUTPUT_LINES * (1 if _TELLING.search(line.lower()) else 0.5):
        return False
    shape = _VARYING.sub("", line)
    if shape in shapes:
        return False
    shapes.add(shape)
    return True


def _pieces(sentence: str) -> Iterator[str]:
    """A sentence in pieces short enough to quote, cut at a comma or a space."""
    start = 0
    while start < len(sentence):
        end = start + MAX_PASSAGE_CHARS
        if end < len(sentence):
            cuts = (sentence.rfind(mark, end - 150, end) for mark in ("; ", ", ", "，", " "))
            end = next((cut + 1 for cut in cuts if cut > 0), end)
        if len(piece := sentence[start:end].strip()) > 3:
            yield piece
        start = end
