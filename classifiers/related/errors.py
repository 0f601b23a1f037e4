"""Error messages and stack frames, reduced to what stays the same from run to run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from pathlib import Path

GENERIC_ERRORS = Path(__file__).with_name("generic_errors.txt")

MIN_WORDS = 3
MIN_REMARK_WORDS = 4  # of a message that does not look like an error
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
_LEVELS = re.compile(r"err(?:or)?|warn(?:ing)?|fatal|severe|critical|info|debug")
_LOG_PREFIX = re.compile(
    r"^(?:\s+|\d[\d:.,/TZ+-]*\s|\[[^\[\]]*\]|(?:ERROR|FATAL|INFO|WARN\w*)\s)*+"
)
_FRAME = re.compile(
    r"at (?:async )?([\w$.<>/]{3,200}) ?\("  # Java, JavaScript, .NET
    r"|File \"[^\"]{1,300}\", line \d+, in (\w+)"  # Python
    r"|([\w./*()·]{3,200})\((?:\{?0x|\.\.\.)"  # Go
    r"|#?\d{1,3}:? +(?:0x\w+ (?:in|-) )?(\w+::[\w:]+)"  # Rust, C++
)
_INTRODUCES_OUTPUT = re.compile(
    r"\b(?:says?|shows?|prints?|logs?|message|output|sees?|gets?|repeats?|repeating|line)\b|提示|输出"
)
# How an issue template speaks to the reporter.
_INSTRUCTS = re.compile(r"\b(?:your?|please|attach|describe|include|provide|if a[np])|请")
_PLACEHOLDER = re.compile(
    r"\b(?:(?:paste|insert|enter|put) (?:your|the|any|relevant|logs?|output|summary|title)\b"
    r"|replace this|goes here|here\W*$|e\.g\.)|粘贴|例如"
)
_EXAMPLE_FOLLOWS = re.compile(r"(?:\b(?:e\.g|example|such as|like this|like so)|例如)\W*$")
_NO_REMARK = re.compile(
    r"\bI\b| --?[a-z]| = |\w\(|^(?:import|from|def|class|return|sudo|pip|npm|git|docker) "
)


@dataclass(frozen=True, slots=True)
class ErrorMessage:
    key: int  # 64 bits, so that two messages never pass for one
    words: str  # what was hashed
    source: str
    quote: str  # stands word for word in the source
    instruction: int | None = None  # the key of its sentence, if that may be a template's


def messages_in(line: str, before: str, printed: bool) -> Iterator[str]:
    """The parts of a line that seem a program's complaint. `before` is the prose above it."""
    lowered, before = line.lower(), before[-80:].lower()
    announced = _ANNOUNCED.search(line)
    troubled = announced or _TROUBLE.search(f"{before} {lowered}")
    if printed:
        if announced or (troubled and not _SOURCE_CODE.match(line)):
            yield line
        return
    if troubled:
        yield from _quotes(line)
    if announced:
        yield line[announced.end() :].partition("`")[0]
    elif before.endswith(":") and _FAILURE.search(before):
        yield line
    elif ": " in line and _FAILURE.search(lowered):
        yield line.partition(": ")[2]
    if "Error" in line or "Exception" in line or "_" in line:
        yield from _ERROR_NAME.findall(line)


def remarks_in(line: str, before: str, printed: bool) -> Iterator[str]:
    """What a reporter singles out as a program's words, although it looks like no error."""
    if printed or (
        before.endswith((":", "：")) and _INTRODUCES_OUTPUT.search(before[-80:].lower())
    ):
        remarks = [] if _SOURCE_CODE.match(line) else [line]
    else:
        remarks = _quotes(line)
    for remark in remarks:
        if len(_WORD.findall(remark)) >= MIN_REMARK_WORDS and not _NO_REMARK.search(remark):
            yield remark


def may_be_template(line: str, before: str, *, printed: bool) -> bool:
    """Whether a line's message reads like an issue template's example or instruction."""
    if _PLACEHOLDER.search(line.lower()) or _EXAMPLE_FOLLOWS.search(before.lower()):
        return True
    around = "" if printed else _ANNOUNCED.split(_QUOTED.sub("", line), maxsplit=1)[0]
    return bool(_INSTRUCTS.search(around.lower()))


def errors_of(message: str, source: str, instruction: int | None) -> Iterator[ErrorMessage]:
    """One for each clause, since loggers and wrappers put their own words around a message."""
    found = [(name, name) for name in _ERROR_NAME.findall(message)]
    found = [pair for pair in found if not _generic_errors().fullmatch(pair[0].lower())]
    for words, quote in (*_clauses(message), *found):
        digest = blake2b(words.encode(errors="replace"), digest_size=8).digest()
        yield ErrorMessage(int.from_bytes(digest), words, source, quote, instruction)


def frame_of(line: str) -> str | None:
    match = _FRAME.match(line)
    return match[match.lastindex or 0] if match else None


def is_generic(text: str) -> bool:
    rest, found = _generic_errors().subn("", text)
    return found > 0 and len(rest.split()) <= MIN_WORDS


def _clauses(message: str) -> Iterator[tuple[str, str]]:
    for clause in _CLAUSE_END.split(message):
        clause = clause[:MAX_CHARS]
        words = [
            word
            for token in _WORD.findall(_VALUE.sub(" ", clause).lower())
            if not _VARYING.search(token) and (word := token.strip(_PUNCTUATION))
        ]
        while words and _LEVELS.fullmatch(words[0]):
            del words[0]
        if len(words) >= MIN_WORDS and not is_generic(text := " ".join(words)):
            yield text, _LOG_PREFIX.sub("", clause).strip(' \t"{}>')


def _quotes(line: str) -> list[str]:
    return [match[match.lastindex or 0] for match in _QUOTED.finditer(line)]


@cache
def _generic_errors() -> re.Pattern[str]:
    lines = GENERIC_ERRORS.read_text(encoding="utf-8").splitlines()
    return re.compile("|".join(re.escape(line) for line in lines if not line.startswith("#")))
