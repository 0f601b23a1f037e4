"""The events of one log, and the questions that every detector asks of them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from itertools import pairwise
from operator import attrgetter
from typing import TypeVar

from classifiers.logs.cues import Cue
from classifiers.logs.events import Event
from classifiers.logs.shapes import Shape
from classifiers.values import Observation

_MOST_GROUPS = 40
_NEARBY = 200
_INDEX = attrgetter("index")
Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Sighting:
    pattern: str
    telling: bool  # enough for `likely` by itself
    observation: Observation
    events: Sequence[Event]  # the first is quoted
    context: Event | None = None  # quoted too, such as the restart


class Trace:
    def __init__(self, events: list[Event], complete_from: int) -> None:
        self.events = events
        self.complete_from = complete_from  # before this line, common events were left out
        self._by_cue: dict[Cue, list[Event]] = defaultdict(list)
        for event in events:
            if "unrelated" not in event.cues:
                for cue in event.cues:
                    self._by_cue[cue].append(event)

    def having(self, cue: Cue) -> list[Event]:
        return self._by_cue.get(cue, [])

    def between(self, cue: Cue, after: Event | None, before: Event | None = None) -> list[Event]:
        return _between(self.having(cue), after, before)

    def about(self, key: str, after: Event | None, before: Event | None = None) -> list[Event]:
        return _between(self._by_id.get(key, []), after, before)

    def first_about(self, key: str) -> Event:
        return self._by_id[key][0]

    def following(self, event: Event, count: int) -> list[Event]:
        return self.events[event.index + 1 : event.index + 1 + count]

    def preceding(self, event: Event, count: int) -> list[Event]:
        """Nearest first."""
        return self.events[max(0, event.index - count) : event.index][::-1]

    def restart(self, after: Event | None, before: Event, *cues: Cue) -> Event | None:
        """The last sign of a restart between two events. Earlier cues are preferred."""
        for cue in cues:
            for event in self.between(cue, after, before)[: -_NEARBY - 1 : -1]:
                if event.shape is not before.shape and _is_of_a_process(event):
                    return event
        return None

    def outcome(self, run: Sequence[Event], *cues: Cue) -> Event | None:
        """The later event, if any, that ends a run of like events with one of these cues."""
        last = run[-1]
        own = {found.key for found in last.ids("item", "request", "handle", "unknown")}
        for key in own:
            for event in self.about(key, last)[:_NEARBY]:
                if not event.cues.isdisjoint(cues):
                    return event
        topic = self.topic(run)
        for distance, event in enumerate(self.following(last, _NEARBY)):
            if event.cues.isdisjoint(cues) or (own and event.ids("item")):
                continue
            # What the log also said while the run went on is background, not its end.
            if self._occurs(event.shape, run[0], last):
                continue
            if event.shape.topic & topic or not event.cues.isdisjoint(
                ("recovered", "gave-up", "guard-lifted")
            ):
                return event
            alone = len(self.by_shape[event.shape]) <= 2 and not event.ids("item", "request")
            if distance < 8 and alone and event.cues.isdisjoint(_BACKGROUND):
                return event
        return None

    def topic(self, run: Sequence[Event]) -> frozenset[str]:
        """What a run is about. A bare "retrying" takes that from the failure before it."""
        last = run[-1]
        causes = [event for event in self.preceding(last, 1) if "failure" in event.cues]
        if "failure" in last.cues or not causes:
            return last.shape.topic
        return last.shape.topic | causes[0].shape.topic

    def _occurs(self, shape: Shape, after: Event, before: Event) -> bool:
        events = self.by_shape[shape]
        return bisect_right(events, after.index, key=_INDEX) < bisect_left(
            events, before.index, key=_INDEX
        )

    @cached_property
    def by_shape(self) -> dict[Shape, list[Event]]:
        found = defaultdict(list)
        for event in self.events:
            found[event.shape].append(event)
        return found

    @cached_property
    def _by_id(self) -> dict[str, list[Event]]:
        found = defaultdict(list)
        for event in self.events:
            for key in {each.key for each in event.ids()}:
                found[key].append(event)
        return found


ENDINGS: tuple[Cue, ...] = ("success", "gave-up", "guard-lifted", "lock-taken", "lock-freed")
_BACKGROUND: tuple[Cue, ...] = ("probe", "web-request", "scheduled")


def _is_of_a_process(event: Event) -> bool:
    """A job that crashed or a run that started is no restart."""
    return all(found.name.startswith("id ") for found in event.ids("item", "run"))


def _between(events: list[Event], after: Event | None, before: Event | None) -> list[Event]:
    start = bisect_right(events, after.index, key=_INDEX) if after else 0
    return events[start : bisect_left(events, before.index, key=_INDEX) if before else None]


def largest_groups(
    events: Iterable[Event], keys: Callable[[Event], Iterable[Key]], at_least: int
) -> list[tuple[Key, list[Event]]]:
    groups: dict[Key, list[Event]] = defaultdict(list)
    for event in events:
        for key in keys(event):
            group = groups[key]
            if not group or group[-1] is not event:
                group.append(event)
    large = (pair for pair in groups.items() if count(pair[1]) >= at_least)
    return nlargest(_MOST_GROUPS, large, key=lambda pair: count(pair[1]))


def count(events: Sequence[Event]) -> int:
    return sum(event.repeats for event in events)


def span(events: Sequence[Event]) -> float | None:
    first, last = events[0].time, events[-1].until or events[-1].time
    return None if first is None or last is None or last <= first else round(last - first, 3)


def gaps(events: Sequence[Event]) -> list[float]:
    """The time from each event to the next; none if the log has no times."""
    return [
        (after.time - before.time) / before.repeats
        for before, after in pairwise(events)
        if before.time is not None and after.time is not None and after.time >= before.time
    ]
