"""Reads a report as a person does: sentence by sentence, past the forms and the stack frames."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal

from classifiers.values import Language, Log, Report

# "wish" is what should happen or is proposed; "output" is pasted code or a line of a log.
Role = Literal["title", "prose", "wish", "output"]

# Of a longer text, the start and the end are read. GitHub allows 65,536 characters in a body.
MAX_TEXT_CHARS = 80_000
MAX_LOG_CHARS = 400_000
MAX_PASSAGE_CHARS = 300
MAX_PASSAGES = 2_000
MAX_OUTPUT_LINES = 40  # of each text or log
MAX_LOGS = 10


@dataclass(frozen=True, slots=True)
class Passage:
    source: str
    text: str  # stands word for word in the source
    role: Role
    line: int | None = None  # given for logs


_FENCE = re.compile(r"```+[\w+-]{0,20}|~~~+|\{(?:code|noformat)(?::[^}\n]{0,80})?\}")
# The second and third branches find the structure of a report whose line breaks were lost.
_UNIT_BREAK = re.compile(
    r"(?:(?<![\w,][^\n]{39}[a-z,])|(?![\r\n]{1,2}[a-z]))[\r\n]+"
    r"| (?=#{2,4} |[-*] \[[ xX]\] |\*\*[A-Z][\w /]{2,30}:?\*\*)"
    r"|(?<=[.:`)\s]) (?=(?:[-*]|\d\.) [A-Z`*])"
)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\d\.)\s+|(?<=[。！？；])")
_BULLET = re.compile(r"(?:[-*+>•]\s+|\d{1,2}[.)]\s+){1,3}")
_HEADING_MARK = re.compile(r"#{1,6} +|h[1-6]\. +|\*{1,2}(?=\w[^*\n]{2,40}\*)")
_HEADING = re.compile(
    r"(?:(?P<wish>expected(?: behaviou?rs?| results?| outcome| output)?"
    r"|what (?:should (?:have )?happen(?:ed)?|did you expect(?: to (?:see|happen))?"
    r"|you expected(?: to happen)?|is the expected behaviou?r)"
    r"|(?:proposed|suggested|possible|potential|recommended|desired) "
    r"(?:solutions?|fix(?:es)?|changes?|behaviou?r|approach|improvements?)"
    r"|describe the solution you.d like|alternatives?(?: solutions| considered)?"
    r"|acceptance criteria|proposal|solution|suggestions?|implementation|test plan|tasks|fix"
    r"|(?:期望|预期|期待)的?(?:行为|结果|表现)?|(?:修复|解决)?(?:建议|方案))"
    r"|(?P<prose>(?:actual|current|observed)(?: behaviou?r| results?)?|what.s wrong"
    r"|what (?:happened|did you (?:do|see(?: instead)?))|(?:bug |problem )?description"
    r"|describe the bug|summary|problem(?: statement)?|root cause(?: analysis)?|impact"
    r"|steps to reproduce|to reproduce|reproduction(?: steps)?|workarounds?|evidence"
    r"|error messages?(?:/logs)?|additional (?:context|information)|environment(?: info)?"
    r"|实际(?:行为|结果|表现)?|问题(?:描述)?|复现步骤|现象|原因))"
    r"(?![a-z])(?P<end>[ *]{0,3}(?:[:：?？][ *]{0,3}|$))?",
    re.IGNORECASE,
)
_BOILERPLATE = re.compile(r"[-*] \[[ xX]\] |_No response_|!\[|<img |</?details|https?://\S+$")
_HIDDEN = re.compile(r"<!--(?:(?!<!--|-->).){0,2000}-->", re.DOTALL)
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
    """Paragraphs, list items and lines of output, each with the role that its section gives it."""
    section: Role = "prose"
    blocks = _FENCE.split(text)
    for position, block in enumerate(blocks):
        # A fence that is never closed is a slip, and what follows it is mostly prose.
        fenced = position % 2 == 1 and position < len(blocks) - 1
        if fenced:
            lines = (line.strip() for line in block.splitlines())
            yield from ((line, "output") for line in lines if not _STACK_FRAME.match(line))
            continue
        for unit in chain.from_iterable(map(_UNIT_BREAK.split, _HIDDEN.split(block))):
            unit = unit.strip()
            if not unit or _BOILERPLATE.match(unit) or _STACK_FRAME.match(unit):
                continue
            if _LOG_LINE.match(unit):
                yield unit, "output"
                continue
            if bullet := _BULLET.match(unit):
                unit = unit[bullet.end() :]
            mark = _HEADING_MARK.match(unit)
            heading = _HEADING.match(unit, mark.end() if mark else 0)
            if heading and (mark or heading["end"] is not None):
                role: Role = "wish" if heading["wish"] else "prose"
                unit = unit[heading.end() :]
                # "Expected: ..." in a line of its own speaks for that line only.
                if mark or not unit:
                    section = role
                yield unit, role
            elif mark and not unit.startswith("*"):
                section = "prose"
                yield unit[mark.end() :], section
            else:
                yield unit, section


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
