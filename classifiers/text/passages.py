"""Reads a report as a person does: sentence by sentence, past the forms and the stack frames."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal

from classifiers.values import Language, Log, Report

Role = Literal["title", "prose", "output"]  # "output" is pasted code or a line of a log

# Of a longer text, the start and the end are read. GitHub allows 65,536 characters in a body.
MAX_TEXT_CHARS = 80_000
MAX_LOG_CHARS = 400_000
MAX_PASSAGE_CHARS = 300
MAX_PASSAGES = 2_000
MAX_OUTPUT_LINES = 40  # of each text or log
MAX_LOGS = 10
_BOLD_DEPTH = 7  # a heading in bold ranks below every Markdown heading


@dataclass(frozen=True, slots=True)
class Passage:
    source: str
    text: str  # stands word for word in the source
    role: Role
    line: int | None = None  # given for logs


_FENCE = re.compile(r"```+[\w+-]{0,20}|~~~+|\{(?:code|noformat)(?::[^}\n]{0,80})?\}")
# A long line that runs on in lower case was only wrapped. The other branches find
# the structure of a report whose line breaks were lost.
_UNIT_BREAK = re.compile(
    r"(?<!\r)(?:(?<![^\n]{40}[a-z,])|(?![\r\n]{1,2}[a-z]))[\r\n]+"
    r"|(?<!#)(?=#{2,4} [A-Z])| (?=#{2,4} |[-*] \[[ xX]\] |\*\*[A-Z][\w /]{2,30}:?\*\*)"
    r"|(?<=[.:`)\s]) (?=(?:[-*]|\d\.) [A-Z`*])"
)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\d\.)\s+|(?<=[。！？；])")
_BULLET = re.compile(r"(?:[-*+>•]\s+|\d{1,2}[.)]\s+){1,3}")
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]{0,40}\n")
_HEADING_MARK = re.compile(r"(#{1,6}) +\W{0,3}|h[1-6]\. +|\*{1,2}(?=\w[^*\n]{2,40}\*)")
_HEADING = re.compile(
    r"(?:(?P<expected>expected(?: behaviou?rs?| results?| outcome| output)?"
    r"|what (?:should (?:have )?happen(?:ed)?|did you expect(?: to (?:see|happen))?"
    r"|you expected(?: to happen)?|is the expected behaviou?r)"
    r"|(?:期望|预期|期待)的?(?:行为|结果|表现)?)"
    r"|(?P<aside>(?:proposed|suggested|possible|potential|recommended|desired) "
    r"(?:solutions?|fix(?:es)?|changes?|behaviou?r|approach|improvements?)"
    r"|describe the solution you.d like|alternatives?(?: solutions| considered)?"
    r"|acceptance criteria|proposal|solution|suggestions?|implementation|test plan"
    r"|related(?: issues?| work| prs?)?|references|see also|(?:修复|解决)?(?:建议|方案))"
    r"|(?:actual|current|observed)(?: behaviou?r| results?)?|what.s wrong"
    r"|what (?:happened|did you (?:do|see(?: instead)?))|(?:bug |problem )?description"
    r"|describe the bug|summary|problem(?: statement)?|root cause(?: analysis)?|impact"
    r"|steps to reproduce|to reproduce|reproduction(?: steps)?|workarounds?|evidence"
    r"|error messages?(?:/logs)?|additional (?:context|information)|environment(?: info)?"
    r"|实际(?:行为|结果|表现)?|问题(?:描述)?|复现步骤|现象|原因)"
    r"(?![a-z])(?P<end>[ *]{0,3}(?:[:：?？][ *]{0,3}|$))?",
    re.IGNORECASE,
)
_BOILERPLATE = re.compile(r"[-*] \[[ xX]\] |_No response_|https?://\S+$")
_HIDDEN = re.compile(
    r"<!--(?:(?!<!--|-->).){0,2000}-->|</?(?:img|details|summary)\b[^<>]{0,500}>"
    r"|!\[[^\[\]]{0,200}\]\([^()]{0,500}\)",
    re.DOTALL,
)
_STACK_FRAME = re.compile(
    r"at (?:async |new )?[\w$.<>/@:\[\]-]+(?: ?\(|:\d|$)|File \"|\.\.\. \d+ more|goroutine \d"
    r"|#\d+ +0x|/\S+:\d+|[\w./*()-]+\(0x|created by \S+$|- (?:locked|waiting (?:on|to lock)) <"
)
_LOG_LINE = re.compile(
    r"\[?\d{2,4}[-/:]\d\d[-/:]\d\d|\[?(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)\b|\{\"|\$ "
)
_TELLING = re.compile(
    r"err|warn|fatal|fail|exception|refus|reject|cannot|can't|unable|already|stale|retry|lock"
    r"|no longer|not found|skip|错误|失败|重试"
)
_LINE = re.compile(r"[^\r\n]+")
_VARYING = re.compile(r"[0-9a-f]+")
_WORD = re.compile(r"[A-Za-z]{2,}")
_HAN = re.compile(r"[\u4e00-\u9fff]")
_KANA = re.compile(r"[\u3040-\u30ff]")


def read(report: Report) -> list[Passage]:
    """The passages worth scoring, in reading order, each wording once."""
    passages = chain(
        (Passage("title", piece, "title") for piece in islice(_pieces(report.title[:1000]), 2)),
        _read_text("body", report.body),
        *(_read_log(log) for log in report.logs[:MAX_LOGS]),
        *(_read_text("comment", comment) for comment in report.comments),
    )
    distinct: dict[str, Passage] = {}
    for passage in islice(passages, 10 * MAX_PASSAGES):
        distinct.setdefault(passage.text, passage)
    kept = list(distinct.values())
    if len(kept) > MAX_PASSAGES:
        del kept[MAX_PASSAGES // 2 : -MAX_PASSAGES // 2]
    return kept


def language_of(report: Report) -> Language:
    """Chinese when the report's prose mainly is. Code, logs and form headings do not count."""
    opening = Report(report.title, report.body[:10_000])
    prose = " ".join(passage.text for passage in read(opening) if passage.role != "output")
    han = len(_HAN.findall(prose))
    japanese = len(_KANA.findall(prose)) > han / 5
    # Chinese prose about software is full of English names, so parity is enough.
    return "zh" if han > len(_WORD.findall(prose)) and not japanese else "en"


def holds_chinese(text: str) -> bool:
    return bool(_HAN.search(text))


def _ends(text: str, limit: int) -> list[tuple[int, str]]:
    if len(text) <= limit:
        return [(0, text)]
    tail = len(text) - limit // 2
    return [(0, text[: limit // 2]), (tail, text[tail:])]


def _read_text(source: str, text: str) -> Iterator[Passage]:
    for _, part in _ends(text, MAX_TEXT_CHARS):
        shapes: set[str] = set()
        for unit, role in _units(part):
            if role != "output":
                for sentence in _SENTENCE_BREAK.split(unit):
                    yield from (Passage(source, piece, role) for piece in _pieces(sentence))
                continue
            for piece in _pieces(unit):
                if _is_new(piece, shapes):
                    yield Passage(source, piece, role)


def _units(text: str) -> Iterator[tuple[str, Role]]:
    """The paragraphs, list items and lines of output that tell what happened."""
    outline = _Outline()
    blocks = _FENCE.split(text)
    for position, block in enumerate(blocks):
        # A fence that is never closed is a slip, and what follows it is mostly prose.
        if position % 2 == 1 and position < len(blocks) - 1:
            lines = (line.strip() for line in block.splitlines() if not outline.skipping)
            yield from ((line, "output") for line in lines if not _STACK_FRAME.match(line))
            outline.end_paragraph()
            continue
        for paragraph in _PARAGRAPH_BREAK.split(_HIDDEN.sub("\n\n", block)):
            for unit in map(str.strip, _UNIT_BREAK.split(paragraph)):
                if not unit or _BOILERPLATE.match(unit) or _STACK_FRAME.match(unit):
                    continue
                if bullet := _BULLET.match(unit):
                    unit = unit[bullet.end() :]
                if told := outline.follow(unit):
                    yield told, "output" if _LOG_LINE.match(told) else "prose"
            outline.end_paragraph()


class _Outline:
    """Follows the headings, to pass over what should happen, is proposed or is merely related."""

    def __init__(self) -> None:
        self.skipping: str | None = None  # "expected" or "aside"
        self._depth = 0
        self._empty = True

    def follow(self, unit: str) -> str:
        """What is left of a unit without its heading; nothing, if it tells of no event."""
        mark = _HEADING_MARK.match(unit)
        depth = len(mark[1]) if mark and mark[1] else _BOLD_DEPTH
        heading = _HEADING.match(unit, mark.end() if mark else 0)
        if heading and (mark or heading["end"] is not None):
            unit = unit[heading.end() :]
            skipping = "expected" if heading["expected"] else "aside" if heading["aside"] else None
            # "Expected: ..." within a line speaks for that line only.
            if skipping and unit and not (mark and mark[1]):
                return ""
            self.skipping, self._depth, self._empty = skipping, depth, True
        elif mark:
            if self.skipping == "expected" or depth <= self._depth:
                self.skipping = None
            if not unit.startswith("*"):
                unit = unit[mark.end() :]
        self._empty = self._empty and not unit
        return "" if self.skipping else unit

    def end_paragraph(self) -> None:
        # Reporters often go on with their story below what they expected.
        if self.skipping == "expected" and not self._empty:
            self.skipping = None


def _read_log(log: Log) -> Iterator[Passage]:
    for offset, part in _ends(log.text, MAX_LOG_CHARS):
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
