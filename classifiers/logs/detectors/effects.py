"""One request that takes effect twice."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise

from classifiers.logs.detectors.sighting import Sighting, likely_if
from classifiers.logs.parsing.cues import Cue
from classifiers.logs.parsing.events import Event, Id
from classifiers.logs.parsing.shapes import Shape
from classifiers.logs.parsing.trace import Trace
from classifiers.values import Observation

_CAUSES: tuple[Cue, ...] = ("retry", "replay", "death")
_NO_EFFECT: tuple[Cue, ...] = ("skipped", "failure", "probe", "scheduled", "asking", "progress")
_PARTS = {"user", "customer", "account", "chat", "amount", "chunk", "part", "page", "step"}
_MOST_REPEATS = 12  # beyond that the id names something lasting, such as a stream or a batch
_MOST_WITHOUT_CAUSE = 3
_MOST_ANONYMOUS = 5  # a time-out that names no id and is logged all the time explains nothing
_MOST_CANDIDATES = 500
_LONG_ID = 8  # a shorter one comes round again, among this many others
_MANY_IDS = 10
_LONG_UNNAMED_ID = 12
_ONE_WORK_SECONDS = 0.5
_FURTHEST = 2_000  # events between two effects
_CLOSE = 30  # for a cause that does not name the id
_CLOSE_SECONDS = 900
_RETRY_SECONDS = 120  # from a retry of something unnamed to its effect


def find_repeated_effects(trace: Trace) -> Iterator[Sighting | None]:
    groups: dict[tuple[Shape, Id], list[Event]] = defaultdict(list)
    for event in trace.having("effect", but=_NO_EFFECT):
        unnamed = [found for found in event.ids("unknown") if len(found.key) >= _LONG_UNNAMED_ID]
        for found in dict.fromkeys(event.ids("request", "item") or unnamed):
            groups[event.shape, found].append(event)
    ids = Counter(shape for shape, _ in groups)
    repeated = ((key, run) for key, run in groups.items() if 1 < len(run) <= _MOST_REPEATS)
    explained: list[Sighting] = []
    unexplained: dict[Shape, list[tuple[Id, list[Event]]]] = defaultdict(list)
    for (shape, found), run in islice(repeated, _MOST_CANDIDATES):
        if not is_same_work(trace, found, run):
            continue
        if cause := _cause(trace, found, run):
            explained.append(_sighting(True, found, run, cause))
        else:
            unexplained[shape].append((found, run))
    # Where ids often come round again for no reason, a retry nearby is chance.
    chance = _MOST_WITHOUT_CAUSE + len(explained)
    yield from (each for each in explained if len(unexplained[each.events[0].shape]) < chance)
    for shape, cases in unexplained.items():
        for found, run in cases[:_MOST_WITHOUT_CAUSE]:
            yield _without_cause(found, run, singles=ids[shape] - len(cases))


def _without_cause(found: Id, run: list[Event], singles: int) -> Sighting | None:
    """The log shows no retry. `singles` other ids had this effect once, as they should."""
    first, second = run[:2]
    if len(found.key) < _LONG_ID and singles >= _MANY_IDS:
        return None
    if first.time is not None and (second.time or 0) - first.time < _ONE_WORK_SECONDS:
        return None
    alike, money = first.all("item") == second.all("item"), first.has("money")
    if found.role == "request" and len(run) <= _MOST_WITHOUT_CAUSE and (alike or singles or money):
        telling = singles or first.has("costly") or bool(first.ids("item"))
        return _sighting(bool(telling) and not first.hides_someone, found, run, None)
    if money or (alike and first.has("costly")):
        two_results = first.all("item", "unknown") != second.all("item", "unknown")
        return _sighting(money and two_results, found, run, None)
    return None


def _sighting(proven: bool, found: Id, run: list[Event], cause: Event | None) -> Sighting:
    seen = Observation("repeated-effect", len(run), found.name)
    return Sighting("duplicate-effect", likely_if(proven), seen, run[1:], cause or run[0])


def is_same_work(trace: Trace, found: Id, run: list[Event]) -> bool:
    first, second = run[:2]
    if first.text == second.text and first.time is not None:
        return False  # one line, pasted twice
    if any(event.has("undone") for event in trace.about(found.key, first, second)):
        return False
    # Another recipient, amount or part is other work. Another result id is what a repeat leaves.
    values = zip(first.shape.slots, first.values, second.values, strict=True)
    return not any(slot.noun in _PARTS for slot, before, after in values if before != after)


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
    if named := next((event for event in mentions if event.has(*_CAUSES)), None):
        return named
    if (second.number("attempt") or 0) > 1:
        return first
    if distance > _CLOSE or (second.time or 0) - (first.time or 0) > _CLOSE_SECONDS:
        return None
    own = {each.key for each in first.ids()}
    # Writing one file or applying one revision again does no harm.
    once_only = found.role == "request" or first.has("costly") or found.is_queued
    for event in trace.following(first, distance - 1):
        if event in mentions and event.has("taken-up") and first.has("costly"):
            return event
        related = {each.key for each in event.ids("item", "request")}
        rare = len(trace.by_shape[event.shape]) <= _MOST_ANONYMOUS
        prompt = (second.time or 0) - (event.time or 0) <= _RETRY_SECONDS
        fits = rare and (prompt or event.topic & first.topic or event.has("death", "replay"))
        if event.has(*_CAUSES) and (related & own if related else once_only and fits):
            return event
    return None
