"""Error messages and stack frames, reduced to what stays the same from run to run."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from pathlib import Path

from classifiers.related.passages import Line

GENERIC_ERRORS = Path(__file__).with_name("generic_errors.txt")

MAX_SIGNATURES = 32
MAX_FRAMES = 12
MIN_WORDS = 3
MAX_CHARS = 300

# How a program announces an error, as opposed to how a person mentions one.
_ANNOUNCED = re.compile(
    r"(?:Error|Exception|[Ff]ailed|error|panic|[Ff]atal|[Ww]arning|错误|异常)[\]\"]?[:：]"
    r"|ERROR|FATAL|WARN|SEVERE|CRITICAL|FAIL:|ERR!|level\W{1,4}(?:error|warn|fatal)"
)
_FAILURE = re.compile(
    r"error|exception|fail|fatal|panic|cannot|unable|refus|reject|denied|invalid|illegal|abort"
    r"|unexpected|timed? ?out|no longer|exceed|mismatch|throw|crash|失败|错误|无法|超时|报错"
)
_TROUBLE = re.compile(
    rf"{_FAILURE.pattern}|can't|couldn't|not |no such|unknown|undefined|already|too many|missing"
    r"|locked|held by|expired|stale|stuck|retry|says|shows|prints|logs?\b|message"
)
_ERROR_NAME = re.compile(
    r"\b(?:(?:[A-Z][a-z]{1,20}){3,8}(?:Error|Exception)|E(?:RR)?(?:_[A-Z]{2,20}){2,6})\b", re.ASCII
)
_SOURCE_CODE = re.compile(r"[$#*] |//|[^{].*[;{+]$")  # or a command, or a comment
_QUOTED = re.compile(r"`([^`]{12,300})`|\"([^\"]{12,300})\"|“([^“”]{6,300})”|\{\{([^{}]{12,300})\}")
_CLAUSE_END = re.compile(
    r"[:;\].,] |[：；，。`|]| - |\":\s?\"|\",\s?\"|\s\w{1,30}=\"?|\x1b\[[\d;]*m"
)
_VALUE = re.compile(r"<\w{1,20}>|'[^' ]{1,80}'|\"[^\" ]{1,80}\"|\[[^\[\]]{0,80}\]|\([^()]{0,80}\)")
_WORD = re.compile(r"[\u3400-\u9fff]{1,2}|[^\s\u3400-\u9fff]+")
_VARYING = re.compile(r"[\d/\\@=]")
_PUNCTUATION = "\"'`.,:;!?()[]{}<>*-#$"
_LEVELS = frozenset(("error", "warn", "warning", "fatal", "severe", "critical", "err"))
_LOG_PREFIX = re.compile(r"^(?:\s+|\d[\d:.,/TZ+-]*\s|\[[^\[\]]*\]|(?:ERROR|FATAL|WARN\w*)\s)*+")
_FRAME = re.compile(
    r"at (?:async )?([\w$.<>/]{3,200}) ?\("  # Java, JavaScript, .NET
    r"|File \"[^\"]{1,300}\", line \d+, in (\w+)"  # Python
    r"|([\w./*()·]{3,200})\((?:0x|\.\.\.|\)$)"  # Go
    r"|#?\d{1,3}:? +(?:0x\w+ (?:in|-) )?(\w+::[\w:]+)"  # Rust, C++
)


@dataclass(frozen=True, slots=True)
class Signature:
    key: int  # 64 bits, so that two messages never pass for one
    words: str  # what was hashed
    source: str
    quote: str  # stands word for word in the source


def find_signatures(title: str, lines: Sequence[Line]) -> list[Signature]:
    found: dict[int, Signature] = {}
    seen: set[str] = set()
    before = ""
    for line in (Line("title", title, False), *lines):
        if line.text not in seen:
            seen.add(line.text)
            for message in _messages(line, before):
                for signature in message_signatures(message, line.source):
                    found.setdefault(signature.key, signature)
        if len(found) >= MAX_SIGNATURES:
            break
        before = "" if line.printed else line.text
    return list(found.values())[:MAX_SIGNATURES]


def message_signatures(message: str, source: str) -> Iterator[Signature]:
    """One for each clause, since loggers and wrappers put their own words around a message."""
    for clause in _CLAUSE_END.split(message):
        clause = clause[:MAX_CHARS]
        words = [
            word
            for token in _WORD.findall(_VALUE.sub(" ", clause).lower())
            if not _VARYING.search(token) and (word := token.strip(_PUNCTUATION))
        ]
        while words and words[0] in _LEVELS:
            del words[0]
        if len(words) >= MIN_WORDS and not is_generic(text := " ".join(words)):
            yield _signature(text, source, _LOG_PREFIX.sub("", clause).strip(' \t"{}>'))
    for name in _ERROR_NAME.findall(message):
        if not _generic_errors().fullmatch(name.lower()):
            yield _signature(name, source, name)


def find_frames(lines: Sequence[Line]) -> list[str]:
    frames: dict[str, None] = {}
    for line in lines:
        if match := _FRAME.match(line.text):
            frames[match[match.lastindex or 0]] = None
            if len(frames) == MAX_FRAMES:
                break
    return list(frames)


def _signature(words: str, source: str, quote: str) -> Signature:
    digest = blake2b(words.encode(errors="replace"), digest_size=8).digest()
    return Signature(int.from_bytes(digest), words, source, quote)


def is_generic(text: str) -> bool:
    rest, found = _generic_errors().subn("", text)
    return found > 0 and len(rest.split()) <= MIN_WORDS


@cache
def _generic_errors() -> re.Pattern[str]:
    lines = GENERIC_ERRORS.read_text(encoding="utf-8").splitlines()
    return re.compile("|".join(re.escape(line) for line in lines if not line.startswith("#")))


def _messages(line: Line, before: str) -> Iterator[str]:
    """The parts of a line that a program seems to have said. `before` is the prose above it."""
    text, lowered, before = line.text, line.text.lower(), before[-80:].lower()
    announced = _ANNOUNCED.search(text)
    if line.printed and not announced and _SOURCE_CODE.match(text):
        return
    if line.printed:
        if announced or _TROUBLE.search(f"{before} {lowered}"):
            yield text
        return
    quotes = [match[match.lastindex or 0] for match in _QUOTED.finditer(text)]
    if quotes and (announced or _TROUBLE.search(f"{before} {lowered}")):
        yield from quotes
    if announced:
        yield text[announced.end() :].partition("`")[0]
    elif before.endswith(":") and _FAILURE.search(before):
        yield text
    elif ": " in text and _FAILURE.search(lowered):
        yield text.partition(": ")[2]
    if "Error" in text or "Exception" in text or "_" in text:
        yield from _ERROR_NAME.findall(text)
