"""Takes a line out of its format: JSON, Docker, syslog, journald, Actions or plain text."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from classifiers.logs.parsing.times import from_epoch, take_time
from classifiers.text.redaction import MASK

_LONGEST_MESSAGE = 500
_TIME_KEYS = ("time", "ts", "timestamp", "@timestamp", "@t", "t", "asctime", "datetime", "date")
_MESSAGE_KEYS = ("msg", "message", "MESSAGE", "event", "@m", "@mt", "text")
_LEVEL_KEYS = ("level", "severity", "levelname", "lvl", "@l", "log.level")
_IGNORED_KEYS = frozenset(("hostname", "v", "caller", "stack", "stacktrace", "stream", "thread"))
_NUMBERED_LEVELS = {40: "WARN", 50: "ERROR", 60: "FATAL"}  # pino and bunyan
_SYSLOG = re.compile(r" ?(?:[\w.-]++ )?([\w./()@-]++)\[(\d{1,7})\]:")
_BARE_MASK = re.compile(rf'(?<=":) ?{re.escape(MASK)}(?=[,}}])')  # where a number stood
_TELLING_PROGRAMS = ("sshd", "systemd")
_CONTAINER = re.compile(r"(?:([A-Za-z][\w.-]*[-_.]\d++|[a-z][a-z_-]++) ++\| |\[(pod/[^\]]++)\] )")


class Record(NamedTuple):
    time: float | None
    message: str
    process: str | None = None  # the PID of the writer
    origin: str = ""  # the container or program, where several share a log


def read_record(line: str) -> Record:
    brace = line.find('{"', 0, 300)
    if brace >= 0 and (fields := _fields(line[brace:])):
        outer, inner = _plain(line[:brace]), _structured(fields)
        return Record(
            outer.time if inner.time is None else inner.time,
            f"{outer.message} {inner.message}"[:_LONGEST_MESSAGE],
            inner.process or outer.process,
            outer.origin,
        )
    return _plain(line[:_LONGEST_MESSAGE])


def _plain(line: str) -> Record:
    if not line:
        return Record(None, "")
    container = _CONTAINER.match(line)
    time, message = take_time(line[container.end() :] if container else line)
    if "]:" in message and (syslog := _SYSLOG.match(message)):
        program, said = syslog[1], message[syslog.end() :]
        said = program + said if program.startswith(_TELLING_PROGRAMS) else said
        return Record(time, said, syslog[2], program)
    return Record(time, message, None, container[0] if container else "")


def _fields(text: str) -> dict[str, Any] | None:
    try:
        fields: dict[str, Any] = json.loads(_BARE_MASK.sub("null", text.rstrip(", ")))
    except (ValueError, RecursionError):
        return None
    return fields


def _structured(fields: dict[str, Any]) -> Record:
    time = _time(_take(fields, (*_TIME_KEYS, "__REALTIME_TIMESTAMP")))
    if isinstance(wrapped := fields.get("log"), str):  # Docker's json-file driver
        inner = read_record(wrapped.rstrip())
        return inner if time is None else inner._replace(time=time)
    level = _take(fields, _LEVEL_KEYS)
    if isinstance(level, int):
        level = _NUMBERED_LEVELS.get(level, "")
    # Beside a host name, "pid" is the logger's own field and not part of what is said.
    process = _take(fields, ("pid",) if "hostname" in fields else ("_PID",))
    message = _take(fields, _MESSAGE_KEYS)
    said = " ".join((str(level or ""), str(message or ""), *_pairs(fields, "", depth=3)))
    return Record(time, said, None if process is None else str(process))


def _take(fields: dict[str, Any], keys: tuple[str, ...]) -> object:
    for key in keys:
        if key in fields:
            return fields.pop(key)
    return None


def _time(value: object) -> float | None:
    if isinstance(value, str):
        return take_time(value)[0]
    return from_epoch(value) if isinstance(value, int | float) else None


def _pairs(fields: dict[str, Any], parent: str, depth: int) -> Iterator[str]:
    for key, value in fields.items():
        if isinstance(value, dict):
            if depth:
                yield from _pairs(value, f"{key}_", depth - 1)
        elif key not in _IGNORED_KEYS and not key.startswith("_") and value not in ("", None, []):
            yield f"{parent}{key}={value}"
