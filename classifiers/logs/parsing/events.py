"""Turns a log into the events that could matter, in bounded time and memory."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from classifiers.logs.parsing.cues import QUALIFIERS, Cue, cues_of
from classifiers.logs.parsing.records import read_record
from classifiers.logs.parsing.roles import Role, Slot, seconds_in
from classifiers.logs.parsing.shapes import Shape, learn_shape, split
from classifiers.logs.parsing.times import DAY
from classifiers.text.scanning import COLOUR_CODE

# The end of a log is read in full. Before that, only kinds of line that are not yet common.
_READ_IN_FULL = 40_000
_MOST_EVENTS = 60_000
_MOST_OF_A_SHAPE = 2_000
_MOST_OF_A_KIND = 8_000
# Learning a shape is the costly step. Past this many, a common kind of line must recur to earn one.
_SHAPES_AT_FIRST_SIGHT = 3_000
_MOST_SHAPES = 10_000
_COMMON_KIND = 100
_MOST_WAITING = 20_000
_LONGEST_TRACE = 200  # lines

_COLOUR = re.compile(COLOUR_CODE)
# JSON may hide its cues: behind a numbered level, or in escaped Chinese.
_HIDDEN_CUE = re.compile(rb'"level": ?[456]0|\\u[4-9]')
_STACK_FRAME = re.compile(
    r"""(?x) \s*+ (?: at\ [\w$.<>/ \[\]-]{1,300}+[(:] | File\ " | \.\.\.\ \d+\ more | Caused\ by:
    | goroutine\ \d+\ \[ | created\ by\ \S++\s*$ | \S++(?<=\d)\ \+0x | [\w./*()·-]+\(0x )"""
)
_REPEATED = re.compile(
    r"(?i)(?:last|previous|above) (?:message|line) (?:was )?repeat(?:ed|s) (?P<previous>\d{1,9})"
    r"|message repeated (?P<times>\d{1,9}) times: \[ ?(?P<message>.*)"
    r"| [(\[](?:repeated |x)(?P<folded>\d{1,9})(?: times)?[)\]]\s*$"
)
_HIDDEN_ADDRESS = re.compile(r"""(?:[ <']|(?:to|mail|recipient|user)\W{1,3})\[redacted\]""")
_QUEUED = re.compile(
    "message|msg|update|job|task|event|evt|record|item|offset|order|payment|invoice|webhook|email"
    "|notification|entry|消息|任务|订单|事件"
)
_VARYING = b"0123456789abcdef"
_ID_ROLES = frozenset(("item", "request", "handle", "run", "worker", "unknown"))


class Id(NamedTuple):
    role: Role
    key: str  # equal wherever the log means the same thing
    name: str

    @property
    def is_queued(self) -> bool:
        """Whether it names a unit of work, unlike a file or a block."""
        return _QUEUED.match(self.name) is not None

    @property
    def is_specific(self) -> bool:
        return sum(map(str.isdigit, self.name)) > 2


@dataclass(slots=True, eq=False)
class Event:
    line: int
    text: str
    time: float | None
    process: str | None
    origin: str
    shape: Shape
    cues: frozenset[Cue]
    values: list[str]
    repeats: int = 1  # how many lines it stands for
    until: float | None = None  # the time of a "last message repeated" line
    index: int = 0

    @property
    def hides_someone(self) -> bool:
        """Redaction makes lines about different e-mail addresses look the same."""
        return _HIDDEN_ADDRESS.search(self.text) is not None

    @property
    def topic(self) -> frozenset[str]:
        return self.shape.topic

    def has(self, *cues: Cue) -> bool:
        """Any of them."""
        return not self.cues.isdisjoint(cues)

    def ids(self, *roles: Role) -> list[Id]:
        wanted = roles or _ID_ROLES
        return [
            Id(slot.role, value if len(value) > 3 else slot.noun + value, slot.lead + value[:80])
            for slot, value in (*zip(self.shape.slots, self.values, strict=True), *self.shape.names)
            if slot.role in wanted
        ]

    def all(self, *roles: Role) -> tuple[str, ...]:
        pairs = zip(self.shape.slots, self.values, strict=True)
        return tuple(value for slot, value in pairs if slot.role in roles)

    def number(self, role: Role) -> int | None:
        found = self._first(role)
        digits = found[1].rstrip("stndrh") if found else ""
        return int(digits) if digits.isdigit() and len(digits) < 19 else None

    def seconds(self, role: Role) -> float | None:
        found = self._first(role)
        return seconds_in(found[1], found[0]) if found else None

    def _first(self, role: Role) -> tuple[Slot, str] | None:
        pairs = zip(self.shape.slots, self.values, strict=True)
        return next((pair for pair in pairs if pair[0].role == role), None)


def read_events(lines: Iterable[tuple[int, str]]) -> tuple[list[Event], int]:
    """Takes lines last first. Gives events in order, and the last line that was left out."""
    reader = _Reader()
    for number, line in lines:
        reader.read(number, line)
    return _in_order(reader.finish()), reader.complete_from


class _Reader:
    def __init__(self) -> None:
        self.complete_from = 0
        self._events: list[Event] = []
        self._shapes: dict[tuple[str, ...], Shape] = {}
        self._seen: dict[int, list[Event]] = {}
        self._kinds: Counter[frozenset[Cue]] = Counter()
        self._left_out: dict[int, tuple[int, int, str]] = {}
        self._waiting: dict[int, tuple[int, str]] = {}
        self._plain_line: tuple[int, str] | None = None
        self._repeats = 0
        self._until: float | None = None

    def read(self, number: int, line: str) -> None:
        if "\x1b" in line:
            line = _COLOUR.sub("", line)
        data = line.encode(errors="replace")
        outline = hash(data.translate(None, _VARYING))
        full = len(self._events) >= _READ_IN_FULL
        if full and len(self._seen.get(outline, ())) >= _MOST_OF_A_SHAPE:
            self.complete_from = self.complete_from or number
            self._left_out[outline] = (self._left_out.get(outline, (0,))[0] + 1, number, line)
            return
        repeated = _REPEATED.search(line) if b" time" in data or b"x" in data[-8:] else None
        if repeated and repeated["previous"]:
            if not self._repeats:
                self._until = read_record(line).time
            self._repeats += int(repeated["previous"])
            return
        repeats, self._repeats = self._repeats + 1, 0
        kind = cues_of(data)
        follower, self._plain_line = self._plain_line, None
        if kind <= QUALIFIERS and not _HIDDEN_CUE.search(data):
            self._plain_line = number, line
            return
        if full and (self._kinds[kind] >= _MOST_OF_A_KIND or len(self._events) >= _MOST_EVENTS):
            self.complete_from = self.complete_from or number
            return
        crowded = len(self._shapes) >= _SHAPES_AT_FIRST_SIGHT and self._kinds[kind] >= _COMMON_KIND
        if crowded and outline not in self._seen:
            self.complete_from = self.complete_from or number
            if outline not in self._waiting:
                if len(self._waiting) >= _MOST_WAITING:
                    self._waiting.clear()
                self._waiting[outline] = number, line
                return
            self._keep(self._parse(*self._waiting.pop(outline), None), kind, outline)
        event = None if _STACK_FRAME.match(line) else self._parse(number, line, repeated)
        if event and repeats > 1:
            event.repeats, event.until = repeats, self._until
        if follower and event and event.has("retry") and outline not in self._seen:
            # Whatever follows the last retry may say, in any words, that it worked.
            self._keep(self._parse(*follower, None), frozenset(), 0)
        self._keep(event, kind, outline)

    def _keep(self, event: Event | None, kind: frozenset[Cue], outline: int) -> None:
        self._kinds[kind] += 1
        if event:
            self._events.append(event)
            self._seen.setdefault(outline, []).append(event)

    def finish(self) -> list[Event]:
        # A flood about one thing keeps its true count: its first line stands for those left out.
        for outline, (count, number, line) in self._left_out.items():
            first = self._parse(number, line, None)
            sample = self._seen[outline][::50]
            if first and all(_subject(event) == _subject(first) for event in sample):
                first.repeats = count
                self._events.append(first)
        self._events.reverse()  # records that share a line keep their order in the sort
        return sorted(self._events, key=lambda event: event.line)

    def _parse(self, number: int, line: str, repeated: re.Match[str] | None) -> Event | None:
        said, repeats = line.rstrip(), 1
        if repeated:
            said = said[: repeated.start()] + (repeated["message"] or "").rstrip().removesuffix("]")
            repeats = max(1, int(repeated["times"] or repeated["folded"]))
        time, message, process, origin = read_record(said)
        words, values = split(message.strip())
        shape = self._shapes.get(words)
        if shape is None:
            if len(self._shapes) >= _MOST_SHAPES:
                self.complete_from = self.complete_from or number
                return None
            shape = self._shapes[words] = learn_shape(words, values)
        event = Event(number, line, time, process, origin, shape, shape.cues, values, repeats)
        if 400 <= (event.number("status") or 0) < 600:
            event.cues = event.cues - {"success", "effect", "healthy"} | {"failure"}
        return event


def _subject(event: Event) -> object:
    return event.ids("item") or (event.ids(), event.all("pid", "place"))


def _in_order(events: list[Event]) -> list[Event]:
    timed = [event for event in events if event.time is not None]
    steps = [(after.time or 0) - (before.time or 0) for before, after in pairwise(timed)]
    if sum(step < 0 for step in steps) > max(2, 4 * sum(step > 0 for step in steps)):
        events.reverse()  # some log viewers put the newest line first
    else:
        days = 0
        for event, step in zip(timed[1:], steps, strict=True):
            days += -DAY < step < -0.9 * DAY  # midnight, in a log without dates
            event.time = (event.time or 0) + days * DAY
    stamped = set(timed)
    for before, event in pairwise(events):
        # The exception under a stamped line happened when that line was written.
        under = event.line - before.line in range(1, _LONGEST_TRACE) and before in stamped
        if event.time is None and under and event.has("failure") and before.has("failure"):
            event.time = before.time
    for index, event in enumerate(events):
        event.index = index
    return events
