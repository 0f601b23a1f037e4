"""Groups messages by shape: the same words around different numbers and ids.

This does the work of a template miner. drain3 is fast enough, but has had no release since 2022,
learns a template only from several lines, merges "acquired" with "failed" when the rest is alike,
and does not say which variable is an id, an attempt or a delay, which is all that matters here.
"""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from classifiers.logs.cues import Cue, cues_of

Role = Literal[
    "item", "request", "handle", "run", "pid", "worker", "place", "unknown",
    "attempt", "limit", "delay", "duration", "in-flight", "status", "other",
]  # fmt: skip

# Splitting on this leaves a message's words at even places and its variables at odd ones.
VARIABLE = re.compile(r"(\d[A-Za-z\d]*+(?:[-_.:][A-Za-z_-]{0,12}\d[A-Za-z\d]*+)*+)", re.ASCII)
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

_ITEMS = (
    "message|msg|update|job|task|event|evt|record|item|offset|order|ord|payment|invoice|inv|webhook"
    "|email|mail|file|document|doc|entry|row|block|blk|tx|txn|transaction|batch|notification"
    "|envelope|upload|charge|refund|transfer|payout|workflow|build|pipeline|export|import|command"
    "|packet|seq|sequence|chunk|object|ticket|report|deployment|execution|operation|op|jid|uid"
    "|消息|任务|订单|事件|记录|作业|文件|邮件|工单|批次|更新"
)
_LABELS: tuple[tuple[Role, re.Pattern[str]], ...] = tuple(
    (role, re.compile(rf"(?<![a-z])(?:{words})(?: ?(?:id|uuid|no|number|号|编号))?$"))
    for role, words in {
        "pid": r"[a-z]*pid|process|进程",
        "limit": r"max ?(?:imum)? ?(?:retries|attempts|tries|retry|deliveries)|(?:retry|attempt) limit",
        "attempt": r"attempts?(?: made)?|try|tries|tried|retry|retries|retrying|reconnect|counter is at"
        r"|restart|(?:retry|delivery|receive|restart|redelivery|attempt) count|重试|重试次数|尝试次数",
        "in-flight": r"in ?flight|concurrent|pending|outstanding|overlapping|并发数?"
        r"|(?:active|running)(?: (?:runs|polls|scans|syncs|timers|pollers|intervals))?|timers",
        "status": r"status|status code|http|code|returned|failed with|responded with|response|upstream",
        "request": r"request|req|idempotency(?: key)?|idem(?: key)?|key|correlation|trace|delivery"
        r"|delivery tag|rid|请求|流水|幂等键",
        "handle": r"session|sess|sid|token|handle|generation|gen|epoch|cursor|lease|term|subscription"
        r"|conn|connection|stream|member|incarnation|statement|channel|会话|令牌|句柄|游标|连接",
        "run": r"run|tick|cycle|round|iteration|pass|poll|scan|sync|sweep|refresh|reconcile|轮询|扫描",
        "item": _ITEMS,
        "worker": r"worker|consumer|client|user|account|tenant|customer|shard|partition|node|host|peer"
        r"|replica|instance|pod|queue|topic|chat|device|repo|project|server|broker|feed|source|用户|节点",
        "other": r"port|line|version|v|errno|error|err|exit|signal|thread|pool|exec|size|bytes|count"
        r"|amount|total|len|length|position|column|at|in|of|after|for|to|from|level|info|warn|debug"
        r"|span|with|on|by|is|than|lag|depth|backlog|age|java|py|go|js|ts|rs|rb|cc|utf|sha|ipv|char|index|goroutine",
    }.items()  # type: ignore[misc]
)
_UNIT = r"(?:ms|msec|millis\w*|毫秒|s|secs?|seconds?|秒|m|mins?|minutes?|分钟|h|hours?|小时)"
_TIME_SPAN = re.compile(rf"(?i)(\d+(?:\.\d+)?) ?({_UNIT})(?![a-z])")
_SPAN_LABEL = re.compile(
    r"(?:delay|back ?off|sleep|wait|interval|duration|elapsed|took|latency|retry (?:in|after))"
    r"(?: (?P<unit>ms|millis|s|sec|seconds))?$"
)
_DELAY_LABEL = re.compile(
    r"(?:again|retry|retrying|reconnect\w*|attempt|try|restart\w*|redial\w*) (?:\S+ ){0,3}(?:in|after)$"
    r"|(?:delay|back ?off|backing off|sleep\w*|wait\w*)(?: (?:for|of|time|ms|s|sec|seconds))?$|等待$"
)
_NAMED = re.compile(
    rf"""(?i)(?<![a-z])(?:({_ITEMS})|session|handle|会话)(?:[ _]?(?:id|name|key))?"""
    r"""(?:(?<!msg)(?<!message)(?<!event)(?:[ =]|: )\\?["'`\[]([a-z_][\w./:-]{2,60})\\?["'`\]]|(?<!msg)(?<!message)(?<!event)=([a-z_][\w./:-]{2,60}+)"""
    r"""| ([a-z]++(?:[_:-][a-z]++)++|[\w/-]++\.[a-z]{2,4})(?![\w#:-]))"""
)
_HOLLOW = re.compile(
    r"""(?ix) \b(?:org|com|io|net|java)\.(?:[a-z#]\w*\.)++(?![A-Z]\w*(?:Exception|Error))[\w$]*+
    | \b\w++[=:]\ ?(?:<nil>|null|none|false|"")(?<!acquired=false)(?<!acquired:\ false)
    | \b(?:errors|failed|failures|skipped|retries|processed)[=:]\ ?\#(?!\w)
    | (?<![\w#])(?:no|without|[,(:]\ ?\#)\ (?:errors?|failed|failures?|skipped|retries)\b
    | [,(:]\ ?\#\ (?:errors|failed|failures|skipped)\b
    | \b(?:timeout|max_?retries)=\# | \b(?:to|not|t)\ handle\b | \b(?:time|ts|level)= | attempt_\#
    | \b[\w/]++\.go:\#\]""",
)
_THREAD = re.compile(r"(?i)\[(?=[^\]\[]*?(?:thread|pool|exec-|@))[^\]\[]*+\]|\w\.java:#\)?")
_PATH = re.compile(r"""(?<![\w#/])(?:[a-z]++:/)?/[^\s"',;)]++""")
_COMPILER = re.compile(
    r"\w\.\w{1,4}(?::#|\(#,#\)): (?:fatal )?(?:error|warning|note)|^\s*\S+\.go:#: "
)
_TEST = re.compile(
    r"--- (?:FAIL|PASS|SKIP)|=== RUN|^\s*(?:FAILED |FAIL\s|not ok |ok #|[✓✗✕×●])|::test_|_test\.go:|\bTests? run:"
)
_ADDRESS = re.compile(r"\d+(?:\.\d+){3}(?::\d+)?|[\w.-]+:\d{2,5}")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[a-z]+|[\u4e00-\u9fff]+")
_COMMON = frozenset(
    """info debug warn warning error trace level msg the for with and from after was has been will
    not main path stdout stderr start started starting begin finish finished complete completed done
    end ended took failed successfully success succeeded duration elapsed retry retrying attempt
    seconds app name logger""".split()  # noqa: SIM905
)


class Slot(NamedTuple):
    role: Role
    noun: str  # the word that names the variable, such as "update"
    lead: str  # what a reader needs before the value, such as "update " or "job-"
    unit: float = 1.0  # in seconds, for a delay or a duration


@dataclass(frozen=True, slots=True, eq=False)
class Shape:
    cues: frozenset[Cue]
    slots: tuple[Slot, ...]
    names: tuple[tuple[Slot, str], ...]  # ids with no digit, which are part of the words
    topic: frozenset[str]  # stems of the words that say what the line is about


def split(message: str) -> tuple[tuple[str, ...], list[str]]:
    """The words between a message's variables, and the variables."""
    parts = VARIABLE.split(message)
    words, values = parts[::2], parts[1::2]
    for place, value in enumerate(values):
        before = words[place]
        if before[-1:].isalpha():  # an id that starts with letters
            words[place] = before.rstrip(_LETTERS)
            values[place] = before[len(words[place]) :] + value
    return tuple(words), values


def learn_shape(words: tuple[str, ...], values: list[str]) -> Shape:
    text = "#".join(words)
    slots: list[Slot] = []
    threads = [found.span() for found in _THREAD.finditer(text)]
    position = -1
    for place, value in enumerate(values):
        position += len(words[place]) + 1
        if any(start < position < end for start, end in threads):
            slots.append(Slot("other", "", ""))
        else:
            slots.append(_slot(words[place], value, words[place + 1], slots[-1] if slots else None))
    said = _HOLLOW.sub(" ", _THREAD.sub(" ", text))
    said = _PATH.sub(lambda path: " lockfile " if _is_lock(path[0]) else " path ", said)
    said = _CAMEL.sub(" ", said)
    if _COMPILER.search(text):
        said += " compiler message"
    if _TEST.search(text):
        said += " test output"
    names = tuple(
        (Slot("item" if found[1] else "handle", "", f"{_words(found[0])[0]} "), name)
        for found in _NAMED.finditer(text)
        if "redacted" not in (name := found[found.lastindex or 0])
    )
    cues = _resolve(cues_of(said.encode(errors="replace")))
    return Shape(cues, tuple(slots), names, _topic(said))


def seconds_in(value: str, slot: Slot) -> float | None:
    if spans := _TIME_SPAN.findall(value):
        return sum(float(amount) * _unit(unit) for amount, unit in spans)
    return float(value) * slot.unit if value.replace(".", "", 1).isdigit() else None


def _is_lock(path: str) -> bool:
    return path.rstrip(".:").lower().endswith(("lock", ".pid", ".lck"))


def _resolve(cues: frozenset[Cue]) -> frozenset[Cue]:
    """ "Failed to acquire" is no success, and "starting sync" has not finished."""
    if "unreachable" in cues:
        cues |= {"failure"}
    if "recovered" in cues and "failure" not in cues:
        return cues - {"retry"} | {"success"}
    if "locked" in cues and "failure" in cues:
        cues -= {"lock-taken"}
    if "failure" in cues:
        cues -= {"success", "recovered", "effect", "healthy", "renewed"}
    return cues


def _words(text: str) -> list[str]:
    return _WORD.findall(_CAMEL.sub(" ", text).lower())


def _topic(said: str) -> frozenset[str]:
    stems: set[str] = set()
    for word in _WORD.findall(said.lower()):
        if not word.isascii():
            stems.update(word[place : place + 2] for place in range(len(word) - 1))
        elif len(word) > 2 and word not in _COMMON:
            stems.add(word.removeprefix("re")[:4] if len(word) > 6 else word[:4])
    return frozenset(stems)


def _unit(name: str) -> float:
    name = name.lower()
    if name.startswith(("ms", "milli", "毫")):
        return 0.001
    return {"m": 60, "分": 60, "h": 3600, "小": 3600}.get(name[0], 1)


def _slot(before: str, value: str, after: str, previous: Slot | None) -> Slot:
    near = before[-48:]
    words = _words(near)
    label = " ".join(words[-5:])
    if previous and previous.role == "attempt" and before.strip() in ("/", "of", "out of"):
        return Slot("limit", "", "")
    if span := _time_slot(label, value, after):
        return span
    if before.rstrip().endswith("第") or re.match(r" (?:attempt|try|retry)\b(?! ?[=:#])", after):
        if after.lstrip().startswith(("轮", "次扫描", "次同步", "次轮询")):
            return Slot("run", "轮", "")
        if before.rstrip().endswith("第") or value.endswith(("st", "nd", "rd", "th")):
            return Slot("attempt", "", "")
    if re.match(r" (?:\w+ )?(?:in[ -]flight|(?:already |still )?(?:running|active)\))", after):
        return Slot("in-flight", "", "")
    if _ADDRESS.fullmatch(value) or near.endswith(("/", ":")) and not _labelled(label, near):
        return Slot("place", "", "")
    if near.endswith("[") and len(value) >= 16:  # Celery: "Task name[id]"
        return Slot(
            "item" if "task" in _words(before) else "unknown",
            "task",
            "task " * ("task" in _words(before)),
        )
    attached = re.search(r"""[ =:#"'\[(_@：-]{0,4}$""", near)
    if not words or not attached or not near[: attached.start()][-1:].isalpha():
        return Slot("unknown" if len(value) >= 8 and not value.isdigit() else "other", "", "")
    # In "job export-7" and "session_id=abc-7", the label stands before the id's own prefix.
    prefix = re.search(r"(?:[A-Za-z]++[_:-])*+$", near) if near[-1] in "_-:" else None
    own = prefix[0] if prefix else ""
    outer = _words(near[: len(near) - len(own)]) if own else words
    if own and not re.search(r"""\w[ =:#"'\[(]{1,3}$""", near[: len(near) - len(own)]):
        outer = []
    for named in (outer, words):
        for role, pattern in _LABELS:
            if found := pattern.search(" ".join(named[-4:])):
                if role in ("other", "attempt", "status", "limit", "in-flight") and (
                    own or (role != "other" and not value[0].isdigit())
                ):
                    continue
                noun = found[0].split()[0]
                shown = f"{noun} {own}" if named is outer else own
                return Slot(role, noun, shown)
    if words[-1] in ("id", "uuid"):
        compound = len(words) > 1 and not near[: attached.start()].lower().endswith(" id")
        noun = words[-2] if compound else "id"
        return Slot("item", noun, f"{noun} ")
    if not own and (words[-1].endswith(("ed", "ing")) and value.isdigit() or "." in value):
        return Slot("other", "", "")
    return Slot("unknown", words[-1], own or f"{words[-1]} ")


def _labelled(label: str, near: str) -> bool:
    return near.endswith(":") and any(pattern.search(label) for _, pattern in _LABELS[:-2])


def _time_slot(label: str, value: str, after: str) -> Slot | None:
    spelled = _TIME_SPAN.match(value + after[:14])
    named = _SPAN_LABEL.search(label)
    if not (named or (spelled and re.fullmatch(r"(?:[\d.]+(?:ms|s|m|h|sec|min)?)+", value[:20]))):
        return None
    unit = _unit(spelled[2] if spelled else (named and named["unit"]) or "s")
    waits = _DELAY_LABEL.search(label) or re.match(r" ?\w{1,2} ?(?:后|之后)", after)
    return Slot("delay" if waits else "duration", "", "", unit)
