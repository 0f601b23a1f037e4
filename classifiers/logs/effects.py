"""One request that takes effect twice."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise

from classifiers.logs.cues import Cue
from classifiers.logs.events import Event, Id, is_queued
from classifiers.logs.shapes import Shape
from classifiers.logs.trace import Sighting, Trace
from classifiers.values import Observation

_CAUSES: tuple[Cue, ...] = ("retry", "replay", "death")
_NO_EFFECT: tuple[Cue, ...] = ("skipped", "failure", "probe", "scheduled", "asking", "progress")
_MOST_REPEATS = 12  # beyond that the id names something lasting, such as a stream or a batch
_MOST_ANONYMOUS = 5  # a time-out that names no id and is logged all the time explains nothing
_MOST_CANDIDATES = 500
_FURTHEST = 2_000
_CLOSE = 30
_CLOSE_SECONDS = 900


def find_repeated_effects(trace: Trace) -> Iterator[Sighting]:
    groups: dict[tuple[Shape, Id], list[Event]] = defaultdict(list)
    for event in trace.having("effect"):
        if event.cues.isdisjoint(_NO_EFFECT):
            unnamed = [found for found in event.ids("unknown") if len(found.key) >= 12]
            for found in dict.fromkeys(event.ids("request", "item") or unnamed):
                groups[event.shape, found].append(event)
    ids = Counter(shape for shape, _ in groups)
    repeated = ((key, run) for key, run in groups.items() if 2 <= len(run) <= _MOST_REPEATS)
    explained: list[Sighting] = []
    unexplained: dict[Shape, list[tuple[Id, list[Event]]]] = defaultdict(list)
    for (shape, found), run in islice(repeated, _MOST_CANDIDATES):
        if not _is_same_work(trace, found, run):
            continue
        if cause := _cause(trace, found, run):
            explained.append(_sighting(True, found, run, cause))
        else:
            unexplained[shape].append((found, run))
    # Where ids often come round again for no reason, a retry nearby is chance.
    for sighting in explained:
        if len(unexplained[sighting.events[0].shape]) <= 2 + len(explained):
            yield sighting
    for shape, cases in unexplained.items():
        for found, run in cases[:3]:
            if repeat := _without_cause(found, run, singles=ids[shape] - len(cases)):
                yield repeat


def _without_cause(found: Id, run: list[Event], singles: int) -> Sighting | None:
    """The log shows no retry. `singles` other ids had this effect once, as they should."""
    first, second = run[:2]
    if len(found.key) < 8 and singles >= 10:
        return None  # short ids come round again
    if first.time is not None and (second.time or 0) - first.time < 0.5:
        return None  # parts of one piece of work
    alike = first.all("item") == second.all("item")
    if found.role == "request" and len(run) <= 3 and (alike or singles or "money" in first.cues):
        return _sighting(not first.hides_someone, found, run, None)
    if "money" in first.cues or (alike and "costly" in first.cues):
        return _sighting(_has_two_results(run), found, run, None)
    return None


def _sighting(telling: bool, found: Id, run: list[Event], cause: Event | None) -> Sighting:
    seen = Observation("repeated-effect", len(run), found.name)
    return Sighting("duplicate-effect", telling, seen, run[1:], cause or run[0])


def _is_same_work(trace: Trace, found: Id, run: list[Event]) -> bool:
    first, second = run[:2]
    if first.text == second.text and first.time is not None:
        return False  # one line, pasted twice
    if any("undone" in event.cues for event in trace.about(found.key, first, second)):
        return False
    differing = [
        slot
        for slot, before, after in zip(first.shape.slots, first.values, second.values, strict=True)
        if before != after
    ]
    # Another recipient, amount or part is other work. Another result id is what a repeat leaves.
    return not any(slot.noun in _PARTS for slot in differing)


_PARTS = frozenset(
    ("user", "customer", "account", "chat", "amount", "chunk", "part", "page", "step")
)


def _has_two_results(run: list[Event]) -> bool:
    return "money" in run[0].cues and run[0].all("item", "unknown") != run[1].all("item", "unknown")


def _cause(trace: Trace, found: Id, run: list[Event]) -> Event | None:
    """The retry, redelivery or restart between two effects."""
    causes = [_cause_between(trace, found, *pair) for pair in pairwise(run)]
    # One request may write many rows. Then only a new row after every retry is a repeat.
    if len({event.all("item") for event in run}) > 1 and not all(causes):
        return None
    return next(filter(None, causes), None)


def _cause_between(trace: Trace, found: Id, first: Event, second: Event) -> Event | None:
    distance = second.index - first.index
    if distance > _FURTHEST:
        return None
    mentions = trace.about(found.key, first, second)
    for event in mentions:
        if not event.cues.isdisjoint(_CAUSES):
            return event
    if _is_later_try(second):
        return first
    if distance > _CLOSE or (second.time or 0) - (first.time or 0) > _CLOSE_SECONDS:
        return None
    own = {each.key for each in first.ids()}
    # Writing one file or applying one revision again does no harm.
    once_only = found.role == "request" or "costly" in first.cues or is_queued(found)
    for event in trace.events[first.index + 1 : second.index]:
        if event in mentions and "taken-up" in event.cues and "costly" in first.cues:
            return event
        related = {each.key for each in event.ids("item", "request")}
        anonymous = (
            once_only and not related and len(trace.by_shape[event.shape]) <= _MOST_ANONYMOUS
        )
        if not event.cues.isdisjoint(_CAUSES) and (anonymous or related & own):
            return event
    return None


def _is_later_try(event: Event) -> bool:
    return (event.number("attempt") or 0) > 1
