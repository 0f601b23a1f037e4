"""Tells from the words around a number or an id what it is."""

import re
from typing import Literal, NamedTuple

from classifiers.logs.parsing.cues import cues_of

Role = Literal[
    "item", "request", "handle", "run", "pid", "worker", "place", "unknown",
    "attempt", "limit", "delay", "duration", "in-flight", "status", "other",
]  # fmt: skip


class Slot(NamedTuple):
    role: Role
    noun: str = ""  # the word that names the variable, such as "update"
    lead: str = ""  # what a reader needs before the value, such as "update " or "job-"
    unit: float = 1.0  # in seconds, for a delay or a duration


ITEMS = (
    "message|msg|update|job|task|event|evt|record|item|offset|order|ord|payment|invoice|inv|webhook"
    "|email|mail|file|document|doc|entry|row|block|blk|tx|txn|transaction|batch|notification"
    "|envelope|upload|charge|refund|transfer|payout|workflow|build|pipeline|export|import|command"
    "|packet|seq|sequence|chunk|object|ticket|report|deployment|execution|operation|jid|uid"
    "|op(?= id)|payload|image|video|shipment|booking"
    "|消息|任务|订单|事件|记录|作业|文件|邮件|工单|批次|更新"
)
_NUMBERS: dict[Role, str] = {
    "limit": r"max ?(?:imum)? ?(?:retries|attempts|tries|retry|deliveries)|(?:retry|attempt) limit",
    "attempt": r"attempts?(?: made)?|try|tries|tried|retry|retries|retrying|reconnect|counter is at"
    r"|restarts?|deliveries|num delivered|retried|failures"
    r"|(?:retry|(?:re)?delivery|receive|dequeue|restart|attempt|fail\w*|reconsume)"
    r" (?:count|times)|重试|重试次数|尝试次数",
    "in-flight": r"in ?flight|concurrent|outstanding|overlapping|并发数?|timers"
    r"|(?:active|running|pending) (?:runs|polls|scans|syncs|pollers|intervals)|running",
    "status": r"status|status code|http|code|returned|状态码",
}
_IDS: dict[Role, str] = {
    "pid": r"[a-z]*pid|process|进程",
    "request": r"request|req|idempotency(?: key)?|idem(?: key)?|key|correlation|trace|delivery"
    r"|delivery tag|rid|call|请求|流水|幂等键",
    "handle": r"session|sess|sid|token|handle|fh|generation|gen|epoch|cursor|lease|term"
    r"|subscription|conn|connection|stream|member|incarnation|statement|channel"
    r"|会话|令牌|句柄|游标|连接",
    "run": r"run|tick|cycle|round|iteration|pass",
    "item": ITEMS,
    "worker": r"worker|consumer|client|user|account|tenant|customer|shard|partition|node|host|peer"
    r"|replica|instance|pod|queue|topic|chat|device|repo|project|server|broker|feed|source|用户|节点",
}
_LABELS = {
    **{role: re.compile(rf"(?<![a-z])({n})(?: (?:no|number))?$") for role, n in _NUMBERS.items()},
    **{
        role: re.compile(rf"(?<![a-z])({words})(?: ?(?:id|uuid|no|number|号|编号))?$")
        for role, words in _IDS.items()
    },
}
_NO_NOUN = re.compile(
    r"port|line|version|v|errno|error|err|exit|signal|thread|pool|exec|size|bytes|count|amount"
    r"|total|len|length|position|column|at|in|of|after|for|to|from|with|on|by|is|than|level|info"
    r"|warn|warning|debug|span|lag|depth|backlog|age|utf|sha|ipv|char|index|goroutine|\w+ed|\w+ing"
)
_HTTP_ERRORS = frozenset(
    ("400", "401", "403", "404", "408", "409", "429", "500", "502", "503", "504")
)
_ADDRESS = re.compile(r"\d+(?:\.\d+){3}(?::\d+)?|[\w.-]+:\d{2,5}")
# What stands right before a value: a label, a separator and the id's own prefix, as in "job=exp-".
_BEFORE = re.compile(r"""(?P<own>(?:[A-Za-z]++(?:[_:-]|::))*+)(?<![A-Za-z])$""")
_NO_LABEL = re.compile(r"""(?:(?:to|not|n't) (?:handle|process) |\b(?:msg|message)=")$""")
_TAG_OPENS = re.compile(
    r"(?:^|[\])] ?|\b(?:[A-Z]{4,7}|error|warn|info):? +)[\[(]$"
)  # a bare id at the start
_UUID_LENGTH = 32  # says enough without the word before it, which may be any
_CLASS_NAME = re.compile(r"(?:[A-Z][a-z]+)+\d{1,2}")
_SEPARATOR = " =:#\"'[(@：\\-"

_UNIT = (
    r"(?:ms|msec|millis\w*|毫秒|s|secs?|seconds?|秒|m|mins?|minutes?|分钟|h|hours?|小时|d|days?)"
)
_TIME_SPAN = re.compile(rf"(?i)(\d{{1,12}}(?:\.\d{{1,9}})?) ?({_UNIT})(?![a-z])")
_AMOUNT = re.compile(r"(?:[\d.]++(?:ms|sec|min|s|m|h)?+)++")
_SPAN_LABEL = re.compile(
    r"(?:delay|back ?off|sleep|wait|interval|duration|elapsed|took|latency|retry (?:in|after))"
    r"(?: (?P<unit>ms|millis|s|sec|seconds))?$"
)
_DELAY_LABEL = re.compile(
    r"(?:again|try|retrying|reconnect\w*|attempt|restart\w*|redial\w*) (?:\S+ ){0,3}(?:in|after)"
    r"(?: ms| s)?$|等待$"
    r"|(?:delay|back ?off|backing off|sleep\w*|wait\w*)(?: (?:for|of|time|ms|s|sec|seconds))?$"
)
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[a-z]+|[\u4e00-\u9fff]+")


def spaced(text: str) -> str:
    """Parts the words of camelCase names."""
    return _CAMEL.sub(" ", text)


def words_in(text: str) -> list[str]:
    return _WORD.findall(spaced(text).lower())


def slot_for(before: str, value: str, after: str, previous: Slot | None) -> Slot:
    near = before[-48:]
    if previous and previous.role == "attempt":
        if near.strip() in ("/", "of", "out of"):
            return Slot("limit")
        near = "attempt " + near if near.strip(" ),") == "in" else near
    slot = _time_span(near, value, after) or _counter(near, value, after)
    if slot:
        return slot
    if near.endswith("]@"):
        return Slot("item", "offset", "offset ")  # Kafka: "topic[2]@88213"
    if previous and previous.noun == "lsn" and near == "/":
        return Slot("item", "lsn")  # PostgreSQL: "lsn=0/16B3748"
    if near.endswith("-> ") and len(value) == 3:
        return Slot("status")
    if near.endswith("(") and after.lower().startswith(("/inf", "/∞")):
        return Slot("attempt")
    if _ADDRESS.fullmatch(value) or near.endswith("/"):
        return Slot("place")
    if near.endswith("[") and len(value) >= 16 and "task" in words_in(before):
        return Slot("item", "task", "task ")  # Celery: "Task name[id]"
    if _TAG_OPENS.search(near) and after[:1] in ("]", ")") and len(value) > 3:
        return Slot("unknown", "tag")
    return _labelled(near, value)


def seconds_in(value: str, unit: float = 1) -> float | None:
    if spans := _TIME_SPAN.findall(value):
        return sum(float(amount) * _unit(name) for amount, name in spans)
    return float(value[:20]) * unit if value.replace(".", "", 1).isdigit() else None


def _unit(name: str) -> float:
    name = name.lower()
    if name.startswith(("ms", "milli", "毫")):
        return 0.001
    return {"m": 60, "分": 60, "h": 3600, "小": 3600, "d": 86_400}.get(name[0], 1)


def _time_span(near: str, value: str, after: str) -> Slot | None:
    if not _AMOUNT.fullmatch(value):
        return None
    label = " ".join(words_in(near)[-5:])
    spelled, named = _TIME_SPAN.match(value + after[:14]), _SPAN_LABEL.search(label)
    if not (spelled or named):
        return None
    unit = _unit(spelled[2] if spelled else (named and named["unit"]) or "s")
    waits = _DELAY_LABEL.search(label) or re.match(r" ?\w{1,2} ?之?后", after)
    return Slot("delay" if waits else "duration", unit=unit)


def _counter(near: str, value: str, after: str) -> Slot | None:
    """Numbers that are named by what follows them."""
    if near.rstrip().endswith("第"):
        return (
            Slot("run", "轮")
            if re.match(" ?(?:轮|次(?:扫描|同步|轮询))", after)
            else Slot("attempt")
        )
    if value.endswith(("st", "nd", "rd", "th")) and re.match(r" (?:attempt|try|retry)\b", after):
        return Slot("attempt")
    if re.match(
        r" (?:\w+ ){0,2}(?:in[ -]flight|(?:already|still) running|(?:running|active)\))", after
    ):
        return Slot("in-flight") if near.endswith(("(", ", ", "while ", "with ")) else None
    return None


def _labelled(near: str, value: str) -> Slot:
    own = found["own"] if (found := _BEFORE.search(near)) else ""
    outer = near.removesuffix(own)
    label = outer.rstrip(_SEPARATOR)
    words = words_in(label)[-4:] if label[-1:].isalpha() and len(outer) - len(label) <= 4 else []
    if _NO_LABEL.search(outer):
        words = []
    is_number = not own and value.isdigit()
    for candidates, lead in ((words, "{} " + own), (words_in(own), own)):
        for role, pattern in _LABELS.items():
            # A number's name stands right beside it, with no other prefix between.
            beside = value.isdigit() and (not own or (own[-1] == ":" and candidates is not words))
            if (role in _IDS or beside) and (named := pattern.search(" ".join(candidates))):
                return Slot(role, named[1].split()[0], lead.replace("{}", named[1]))
    noun = words[-1] if words else ""
    if is_number and (noun in ("owner", "holder") or words[-2:] == ["held", "by"]):
        return Slot("pid", "pid", "pid ")
    if noun in ("id", "uuid"):
        compound = len(words) > 1 and not f" {label.lower()}".endswith(" id")
        noun = words[-2] if compound else "id"
        return Slot("run" if _recurs(noun) else "item", noun, f"{noun} {own}")
    if is_number and _recurs(noun):
        return Slot("run", noun, f"{noun} ")
    if is_number and value in _HTTP_ERRORS:
        return Slot("status" if noun in ("with", "got", "upstream", "response") else "other", noun)
    if "." in value or _CLASS_NAME.fullmatch(value) or re.search(r"\w\($", near):
        return Slot("other")
    if noun and not _NO_NOUN.fullmatch(noun):
        return Slot("unknown", noun, own if own or len(value) >= _UUID_LENGTH else f"{noun} ")
    if own[-1:] in ("_", "-") or (len(value) >= 8 and not value.isdigit()):
        return Slot("unknown", own, own)
    return Slot("other", noun)


def _recurs(noun: str) -> bool:
    return not cues_of(noun.encode()).isdisjoint(("recurring", "scheduled"))
