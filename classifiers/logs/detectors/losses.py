"""Work that was accepted and then dropped."""

from collections.abc import Iterator

from classifiers.logs.detectors.sighting import Sighting, likely_if
from classifiers.logs.parsing.events import Event
from classifiers.logs.parsing.trace import Trace, count, largest_groups
from classifiers.values import Observation

_BOUNDARY_EVENTS = 3  # between a restart or reconnect and what it drops
_LAST_ACCEPTED = 5


def find_lost_work(trace: Trace) -> Iterator[Sighting | None]:
    drops = trace.having("dropped", but=("retry", "final", "deliberate"))
    for _, run in largest_groups((e for e in drops if "0" not in e.values), lambda _: [0], 1):
        yield _dropped(trace, run)
    if (missed := trace.having("missed")) and (told := trace.account.says("lost")):
        seen = Observation("missed-run", count(missed))
        yield Sighting("lost-work", "likely", seen, missed, told=told)
    for death in trace.having("death")[-_LAST_ACCEPTED:]:
        for event in trace.between("accepted", None, death)[-_LAST_ACCEPTED:]:
            yield _unfinished(trace, event, death)


def _dropped(trace: Trace, run: list[Event]) -> Sighting | None:
    first, told = run[0], trace.account.says("lost")
    near = (first, *trace.preceding(first, _BOUNDARY_EVENTS))
    boundary = next((e for e in near if e.has("death", "reset") and e is not first), None)
    if not (told or (boundary and first.has("waiting-work"))):
        return None
    items = {found.name for event in run for found in event.ids("item")[:1]}
    seen = Observation("dropped-work", count(run), items.pop() if len(items) == 1 else None)
    return Sighting("lost-work", "likely", seen, run, boundary, told)


def _unfinished(trace: Trace, accepted: Event, death: Event) -> Sighting | None:
    items = [found for found in accepted.ids("item") if found.is_queued]
    if not items or trace.about(items[0].key, accepted) or not trace.between("boot", death):
        return None
    if not (told := trace.account.says("lost")):
        return None
    # That others of its kind are heard of again shows that this one should have been.
    others = trace.by_shape[accepted.shape][-_LAST_ACCEPTED:]
    level = likely_if(any(trace.about(other.ids("item")[0].key, other) for other in others))
    seen = Observation("unfinished-work", 1, items[0].name)
    return Sighting("lost-work", level, seen, [accepted], death, told)
