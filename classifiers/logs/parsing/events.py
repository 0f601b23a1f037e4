"""Turns a log into the events that could matter, in bounded time and memory."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from string import ascii_letters, digits
from typing import NamedTuple

from classifiers.logs.parsing.cues import QUALIFIERS, TELLING, Cue, cues_of
from classifiers.logs.parsing.letter_ids import LETTERS, letter_ids
from classifiers.logs.parsing.records import read_record
from classifiers.logs.parsing.roles import ITEMS, Role, Slot, seconds_in, spaced
from classifiers.logs.parsing.shapes import Shape, learn_shape, split, split_again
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
_HTTP_SUCCESS = range(200, 300)
_HTTP_FAILURE = range(400, 600)

_COLOUR = re.compile(COLOUR_CODE)
# A cue may hide behind a numbered level or a status, or in escaped Chinese.
_HIDDEN_CUE = re.compile(rb'"level": ?[456]0|\\u[4-9]|-> [245]\d\d\b')
_STACK_FRAME = re.compile(
    r"""(?x) \s*+ (?: at\ [\w$.<>/ \[\]-]{1,300}+[(:] | File\ " | \.\.\.\ \d+\ more | Caused\ by:
    | \#\d+\ +0x | goroutine\ \d+\ \[
    | created\ by\ \S++\s*$ | \S++(?<=\d)\ \+0x | [\w./*()·-]+\(0x )"""
)
_REPEATED = re.compile(
    r"(?i)(?:last|previous|above) (?:message|line) (?:was )?repeat(?:ed|s) (?P<previous>\d{1,9})"
    r"|message repeated (?P<times>\d{1,9}) times: \[ ?(?P<message>.*)"
    r"| [(\[](?:repeated |x)(?P<folded>\d{1,9})(?: times)?[)\]]\s*$"
)
_HIDDEN_ADDRESS = re.compile(
    r"(?i)(?:<|(?:\b(?:to|for|from|rcpt)|mail|recipient|user|account|address)\W{1,3})\[redacted\]"
)
_QUEUED = re.compile(
    "message|msg|update|job|task|event|evt|record|item|offset|order|payment|invoice|webhook|email"
    "|notification|entry|消息|任务|订单|事件"
)
_NO_SHAPE = Shape(("",), frozenset(), (), (), frozenset())
_WORK = re.compile(ITEMS)
_TELLING_IN_PAIRS = ("effect", "taken-up", "start", "death", "rejected", "overlap", "dials")
_ALPHANUMERIC = (ascii_letters + digits).encode()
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
    def is_work(self) -> bool:
        """Whether a known noun names it, unlike a mere "region_id"."""
        return self.role == "item" and _WORK.match(self.name) is not None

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

    @classmethod
    def of(cls, line: int, text: str) -> "Event":
        """Text to quote that is not part of a trace, such as a row of a listing."""
        return cls(line, text, None, None, "", _NO_SHAPE, frozenset(), [])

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
        return seconds_in(found[1], found[0].unit) if found else None

    def _first(self, role: Role) -> tuple[Slot, str] | None:
        pairs = zip(self.shape.slots, self.values, strict=True)
        return next((pair for pair in pairs if pair[0].role == role), None)


def worth_reading(lines: Iterable[tuple[int, str]]) -> bool:
    """Most pasted output has no line that tells by itself, and few alike. It is not parsed."""
    alike: Counter[bytes] = Counter()
    for _, line in lines:
        data = line.encode(errors="replace")
        cues = cues_of(data)
        if "unrelated" in cues or _is_frame(line):
            continue
        if cues <= QUALIFIERS and not _HIDDEN_CUE.search(data):
            continue
        skeleton = data.translate(None, _ALPHANUMERIC)
        alike[skeleton] += 1
        if alike[skeleton] > (2 if cues.isdisjoint(_TELLING_IN_PAIRS) else 1):
            return True
        if cues_of(spaced(line).encode(errors="replace")) & TELLING:
            return True
    return False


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
        event = None if _is_frame(line) else self._parse(number, line, repeated)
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
        self._reshape()
        self._events.reverse()  # records that share a line keep their order in the sort
        return sorted(self._events, key=lambda event: event.line)

    def _reshape(self) -> None:
        """Ids made of letters passed for words, and so gave each line a shape of its own."""
        texts = {shape: "#".join(shape.words) for shape in self._shapes.values()}
        ids = letter_ids(texts.values())
        split_up = {
            shape for shape, text in texts.items() if ids and ids & {*LETTERS.findall(text)}
        }
        for event in self._events if split_up else ():
            if event.shape in split_up:
                words, event.values = split_again(event.shape.words, event.values, ids)
                if words not in self._shapes:
                    self._shapes[words] = learn_shape(words, event.values)
                event.shape = self._shapes[words]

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
        status = event.number("status") or 0
        if status in _HTTP_SUCCESS and event.cues <= QUALIFIERS:
            event.cues = frozenset(("success",))
        elif status in _HTTP_FAILURE:
            event.cues = event.cues - {"success", "effect", "healthy"} | {"failure"}
        return event


def _is_frame(line: str) -> bool:
    return bool(_STACK_FRAME.match(line)) or '.py", line ' in line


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
