"""The part of a report that a reviewer gets to read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from classifiers.text.document import Document
from classifiers.values import Evidence

MAX_TITLE_CHARS = 300
MAX_TEXT_CHARS = 10_000  # shared by body, comments and logs
MAX_COMMENTS = 4
MAX_LOGS = 4
MAX_EVIDENCE = 6  # what the classifier quoted is added, wherever it stands
MAX_LINE_CHARS = 300
MAX_LOG_END_CHARS = 1000  # more is mostly repetition, and timestamps cost many tokens

_SEARCHED_CHARS = 100_000  # at each end of a log; the classifier's evidence covers the rest
_LINES_ALIKE = 3  # enough to show that a line repeats, and at what pace
_LEFT_OUT = "\0"
_UNBROKEN = re.compile(r"[^\0]+")
_LINE = re.compile(r"[^\n]+\n?")
_VARIABLE = re.compile(r"[0-9a-f]{8,}|\d+")
_TELLING = re.compile(
    "error|fail|fatal|warn|exception|panic|retr[yi]|attempt|restart|reconnect|timeout|timed out"
    "|refus|reject|denied|stale|already|duplicate|lock|lease|stuck|still|breaker|cooldown|kill"
    "|错误|失败|异常|重试|重启|重连|超时|重复|锁"
)

_Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Piece:
    """An unbroken stretch of a source."""

    text: str
    line: int


@dataclass(frozen=True, slots=True)
class Excerpt:
    source: str
    pieces: tuple[Piece, ...]
    is_log: bool = False


def excerpts(document: Document, evidence: Sequence[Evidence]) -> list[Excerpt]:
    evidence = evidence[:MAX_EVIDENCE]
    comments = [("comment", _own_words(document, place)) for place in range(len(document.comments))]
    logs = [(log.name, log.text) for log in document.logs]
    groups = [
        [("body", _own_words(document, None))],
        _choose(comments[::-1], evidence, MAX_COMMENTS)[::-1],
        _choose(logs, evidence, MAX_LOGS),
    ]
    chosen = [Excerpt("title", (Piece(document.title[:MAX_TITLE_CHARS], 1),))]
    lengths = [[len(text) for _, text in group] for group in groups]
    rooms = _share([sum(group) for group in lengths], MAX_TEXT_CHARS)
    unplaced = list(evidence)
    for group, group_lengths, group_room in zip(groups, lengths, rooms, strict=True):
        is_log = group is groups[-1]
        for (source, text), room in zip(group, _share(group_lengths, group_room), strict=True):
            spans = _log_spans(text, room) if is_log else _prose_spans(text, room)
            for item in [item for item in unplaced if item.source == source]:
                if (start := text.find(item.quote)) >= 0:
                    spans.append((start, start + min(len(item.quote), MAX_LINE_CHARS)))
                    unplaced.remove(item)
            if pieces := tuple(_pieces(text, spans)):
                chosen.append(Excerpt(source, pieces, is_log))
    return chosen


def _own_words(document: Document, comment: int | None) -> str:
    return "\n".join(document.own_lines(comment, left_out=_LEFT_OUT))


def _choose(
    sources: Sequence[tuple[str, str]], evidence: Sequence[Evidence], limit: int
) -> list[tuple[str, str]]:
    """The first few, in their order, except that those holding evidence are taken first."""

    def lacks_evidence(position: int) -> bool:
        source, text = sources[position]
        return not any(item.source == source and item.quote in text for item in evidence)

    best = sorted(range(len(sources)), key=lacks_evidence)[:limit]
    return [sources[position] for position in sorted(best)]


def _share(wants: Sequence[int], total: int) -> list[int]:
    """Equal shares; what a short text leaves over goes to the longer ones."""
    shares = [0] * len(wants)
    for served, position in enumerate(sorted(range(len(wants)), key=wants.__getitem__)):
        shares[position] = min(wants[position], total // (len(wants) - served))
        total -= shares[position]
    return shares


def _prose_spans(text: str, room: int) -> list[_Span]:
    tail = room // 3
    return [(0, room - tail), (len(text) - tail, len(text))]


def _log_spans(text: str, room: int) -> list[_Span]:
    """Telling lines, a few of each kind, and the log's end."""
    if len(text) <= room:
        return [(0, len(text))]
    spans = []
    kept_for_end = min(room // 3, MAX_LOG_END_CHARS)
    alike: Counter[str] = Counter()
    for start, end in _searched_lines(text):
        line = text[start:end].lower()
        if len(line) > room - kept_for_end or not _TELLING.search(line):
            continue
        kind = _VARIABLE.sub("", line)
        alike[kind] += 1
        if alike[kind] <= _LINES_ALIKE:
            spans.append((start, end))
            room -= end - start
    return [*spans, (len(text) - min(room, MAX_LOG_END_CHARS), len(text))]


def _searched_lines(text: str) -> Iterator[_Span]:
    """The end comes first, because a log is usually saved just after the failure."""
    middle = max(0, len(text) - _SEARCHED_CHARS)
    for start, end in ((middle, len(text)), (0, min(middle, _SEARCHED_CHARS))):
        for line in reversed(list(_LINE.finditer(text, start, end))):
            yield line.start(), min(line.end(), line.start() + MAX_LINE_CHARS)


def _pieces(text: str, spans: Sequence[_Span]) -> Iterator[Piece]:
    merged: list[_Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        elif start < end:
            merged.append((start, end))
    line, counted = 1, 0
    for start, end in merged:
        for found in _UNBROKEN.finditer(text, start, end):
            line += text.count("\n", counted, found.start())
            counted = found.start()
            if found[0].strip("> \n"):
                yield Piece(found[0], line)
