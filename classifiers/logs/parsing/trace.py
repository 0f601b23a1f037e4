"""The events of one log, and the questions that every detector asks of them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from heapq import nlargest
from itertools import pairwise
from operator import attrgetter
from typing import TypeVar

from classifiers.logs.parsing.account import Account
from classifiers.logs.parsing.cues import Cue
from classifiers.logs.parsing.events import Event, Id
from classifiers.logs.parsing.listings import Row
from classifiers.logs.parsing.shapes import Shape

NEARBY = 200  # events that a search looks at
ENDINGS: tuple[Cue, ...] = ("success", "gave-up", "guard-lifted", "lock-taken", "lock-freed")
_NEXT_FEW = 8
_MOST_GROUPS = 40
_INDEX = attrgetter("index")
Key = TypeVar("Key", bound=Hashable)


class Trace:
    def __init__(
        self, events: list[Event], complete_from: int, rows: list[Row], account: Account
    ) -> None:
        self.events = events
        self.rows = rows  # of the listings among the lines
        self.account = account
        self.complete_from = complete_from  # before this line, common events were left out
        self._by_cue: dict[Cue, list[Event]] = defaultdict(list)
        for event in events:
            if "unrelated" not in event.cues:
                for cue in event.cues:
                    self._by_cue[cue].append(event)

    def having(self, cue: Cue, but: tuple[Cue, ...] = ()) -> list[Event]:
        events = self._by_cue.get(cue, [])
        return [event for event in events if not event.has(*but)] if but else events

    def between(self, cue: Cue, after: Event | None, before: Event | None = None) -> list[Event]:
        return _between(self.having(cue), after, before)

    def about(
        self, key: str, after: Event | None = None, before: Event | None = None
    ) -> list[Event]:
        return _between(self._by_id.get(key, []), after, before)

    def first_about(self, found: Id) -> Event:
        return self._by_id[found.key][0]

    def occurrences(self, like: Event, after: Event, before: Event) -> int:
        events = self.by_shape[like.shape]
        start = bisect_right(events, after.index, key=_INDEX)
        return max(0, bisect_left(events, before.index, key=_INDEX) - start)

    def following(self, event: Event, count: int) -> list[Event]:
        return self.events[event.index + 1 : event.index + 1 + count]

    def preceding(self, event: Event, count: int) -> list[Event]:
        """Nearest first."""
        return self.events[max(0, event.index - count) : event.index][::-1]

    def restart(self, after: Event | None, before: Event, *cues: Cue) -> Event | None:
        """The last sign of a restart between two events. Earlier cues are preferred."""
        for cue in cues:
            for event in self.between(cue, after, before)[: -NEARBY - 1 : -1]:
                if event.shape is not before.shape and _is_of_a_process(event):
                    return event
        return None

    def outcome(self, run: Sequence[Event], *cues: Cue) -> Event | None:
        """The later event, if any, that ends a run of like events with one of these cues."""
        last = run[-1]
        own = {found.key for found in last.ids("item", "request", "handle", "unknown")}
        for key in own:
            for event in self.about(key, last)[:NEARBY]:
                if event.has(*cues):
                    return event
        topic = self.topic(run)
        for distance, event in enumerate(self.following(last, NEARBY)):
            # What the log also said while the run went on is background, not its end.
            if not event.has(*cues) or (own and event.ids("item")):
                continue
            if self.occurrences(event, run[0], last):
                continue
            if event.topic & topic or event.has("recovered", "gave-up", "guard-lifted"):
                return event
            alone = len(self.by_shape[event.shape]) <= 2 and not event.ids("item", "request")
            if (
                distance < _NEXT_FEW
                and alone
                and not event.has("probe", "web-request", "scheduled")
            ):
                return event
        return None

    def topic(self, run: Sequence[Event]) -> frozenset[str]:
        """What a run is about. A bare "retrying" takes that from the failure before it."""
        last = run[-1]
        causes = [] if last.has("failure") else self.preceding(last, 1)
        return last.topic.union(*(event.topic for event in causes if event.has("failure")))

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


def _is_of_a_process(event: Event) -> bool:
    """A job that crashed or a run that started is no restart."""
    return all(found.name.startswith("id ") for found in event.ids("item", "run"))


def _between(events: list[Event], after: Event | None, before: Event | None) -> list[Event]:
    start = bisect_right(events, after.index, key=_INDEX) if after else 0
    return events[start : bisect_left(events, before.index, key=_INDEX) if before else None]


def largest_groups(
    events: Iterable[Event], keys: Callable[[Event], Iterable[Key]], at_least: float
) -> list[tuple[Key, list[Event]]]:
    """Runs of events with one shape and one key."""
    groups: dict[tuple[Shape, Key], list[Event]] = defaultdict(list)
    for event in events:
        for key in dict.fromkeys(keys(event)):
            groups[event.shape, key].append(event)
    large = ((key, run) for (_, key), run in groups.items() if count(run) >= at_least)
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
