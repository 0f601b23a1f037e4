"""Writes the invented stories of stories/*.txt out as logs, in many formats.

A story starts with `== name: patterns`. Each later line is a step: an optional `12x5` (12 times,
5 s apart; `12x^` doubles from 1 s up to 60 s), then messages joined by ` ;; `, each after its
level. The level `_` marks a continuation line. `{i}` counts from 1, `{n}` from 1001, `{p}` is
the `{n}` before, `{x}` is a fresh hex id and `{g}` the gap.
"""

import json
import random
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

START = datetime(2026, 3, 31, 23, 59, 20, tzinfo=UTC).timestamp()
LEVELS = {"D": "DEBUG", "I": "INFO", "W": "WARN", "E": "ERROR"}
NOISE = (
    "I heartbeat ok seq={n}",
    "I GET /api/items/{n} 200 {m}ms",
    "W GET /favicon.ico 404 {m}ms",
    "D cache hit ratio 0.{m}",
    "I request {x} completed in {m}ms",
    "I metrics flushed ({m} series)",
    "I user {n} logged in",
    "W slow query took {m}ms",
    "I thumbnail job {n} started ;; I thumbnail job {n} finished in {m}ms",
    "E upload {x} failed: unsupported media type",
    "D pool stats: active=3 idle={m} errors=0",
)


@dataclass(frozen=True)
class Story:
    name: str
    patterns: frozenset[str]
    steps: tuple[str, ...]


def stories():
    for path in sorted((Path(__file__).parent / "stories").glob("*.txt")):
        for block in re.split("(?m)^== ", path.read_text(encoding="utf-8"))[1:]:
            head, *steps = block.strip().split("\n")
            name, _, patterns = head.partition(":")
            yield Story(name, frozenset(patterns.split()), tuple(steps))


def entries(story, noise=0):
    """(time, level, message) for each line, with about `noise` other lines after each round."""
    chance = random.Random(story.name)
    now = START
    for step in story.steps:
        repeat = re.match(r"(\d+)x(\S+) ", step)
        times, pace = (int(repeat[1]), repeat[2]) if repeat else (1, "1")
        for i in range(1, times + 1):
            gap = min(60, 2 ** (i - 1)) if pace == "^" else float(pace)
            text = step[repeat.end() :] if repeat else step
            fields = {"i": i, "n": 1000 + i, "p": 999 + i, "g": f"{gap:g}"}
            for _ in range(noise):
                other = chance.choice(NOISE).replace("{n}", str(chance.randrange(10**5, 10**6)))
                other = other.replace("{x}", f"{chance.getrandbits(48):012x}")
                text += " ;; " + other.replace("{m}", str(chance.randrange(2, 99)))
            for name, value in {**fields, "x": f"{chance.getrandbits(40):010x}"}.items():
                text = text.replace(f"{{{name}}}", str(value))
            for place, said in enumerate(text.split(" ;; ")):
                yield now + place * min(0.002, gap / 20), said[0], said[2:]
            now += gap


def _iso(time):
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def _at(time, form):
    return datetime.fromtimestamp(time, UTC).strftime(form)


def _fields(message):
    pairs = dict(re.findall(r" (\w+)=(\S+)", message))
    fields = {key: int(value) if value.isdigit() else value for key, value in pairs.items()}
    return {"msg": re.sub(r" \w+=\S+", "", message), **fields}


def _json(fields):
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def _pino(time, level, message):
    number = {"D": 20, "I": 30, "W": 40, "E": 50}[level]
    own = {"level": number, "time": int(time * 1000), "pid": 31, "hostname": "web-1"}
    return _json(own | _fields(message))


def _zap(time, level, message):
    own = {"level": LEVELS[level].lower(), "ts": time, "caller": "app/main.go:88"}
    return json.dumps(own | _fields(message))


def _logfmt(time, level, message):
    fields = _fields(message)
    said = json.dumps(fields.pop("msg"), ensure_ascii=False)
    pairs = "".join(f" {key}={value}" for key, value in fields.items())
    return f"time={_iso(time)} level={LEVELS[level].lower()} msg={said}{pairs}"


FORMATS = {
    "plain": lambda t, level, said: f"{_iso(t)} {LEVELS[level]} {said}",
    "log4j": lambda t, level, said: (
        f"{_at(t, '%Y-%m-%d %H:%M:%S,%f')[:-3]} {LEVELS[level]:5} "
        f"[pool-2-thread-{int(t) % 4}] com.acme.core.Engine - {said}"
    ),
    "clock": lambda t, level, said: f"[{_at(t, '%I:%M:%S %p')}] {said}",
    "pino": _pino,
    "zap": _zap,
    "logfmt": _logfmt,
    "syslog": lambda t, level, said: f"{_at(t, '%b %d %H:%M:%S')} box1 acmed[731]: {said}",
    "klog": lambda t, level, said: (
        f"{level.replace('D', 'I')}{_at(t, '%m%d %H:%M:%S.%f')}       1 manager.go:214] {said}"
    ),
    "docker": lambda t, level, said: _json(
        {"log": f"{LEVELS[level]} {said}\n", "stream": "stdout", "time": _iso(t)}
    ),
    "compose": lambda t, level, said: (
        f"\x1b[36mapp-1  |\x1b[0m {_at(t, '%Y/%m/%d %H:%M:%S')} "
        f"\x1b[31m{LEVELS[level]}\x1b[0m {said}\r"
    ),
    "actions": lambda t, level, said: (
        f"{_at(t, '%Y-%m-%dT%H:%M:%S.%f')}0Z {'##[error]' if level == 'E' else ''}{said}"
    ),
    "untimed": lambda t, level, said: f"[{LEVELS[level].lower()}] {said}",
}


def written(story, form, noise=0):
    return "\n".join(
        said if level == "_" else FORMATS[form](time, level, said)
        for time, level, said in entries(story, noise)
    )
