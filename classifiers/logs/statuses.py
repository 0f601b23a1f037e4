"""Work that is still called running after the restart that ended it."""

from collections.abc import Iterator

from classifiers.logs.events import Event, Id
from classifiers.logs.shapes import Shape
from classifiers.logs.trace import Sighting, Trace, count, largest_groups, span
from classifiers.values import Observation


def find_orphaned_statuses(trace: Trace) -> Iterator[Sighting]:
    if not (trace.having("death") or trace.having("boot")):
        return
    claims = [
        event for event in trace.having("running") if event.cues.isdisjoint(("settled", "locked"))
    ]

    def keys(event: Event) -> list[tuple[Shape, Id | None]]:
        works: list[Id | None] = [*event.ids("item", "run", "handle", "unknown")]
        return [(event.shape, work) for work in works or (None,)]

    for (_, work), run in largest_groups(claims, keys, at_least=2):
        if sighting := _judge(trace, work, run):
            yield sighting


def _judge(trace: Trace, work: Id | None, run: list[Event]) -> Sighting | None:
    last = run[-1]
    mentions = trace.about(work.key, None) if work else _on_topic(trace, last)
    begun = next((event for event in mentions if event.index < last.index), None)
    restart = trace.restart(begun, last, "death", "boot")
    known_before = restart is not None
    restart = restart or trace.restart(None, run[0], "death")
    if restart is None:
        return None
    run = [event for event in run if event.index > restart.index]
    later = [event for event in mentions if event.index > restart.index]
    if count(run) < 2 or any(
        _shows_life(event) for event in later if event.shape is not last.shape
    ):
        return None
    if "progress" in last.cues and len({tuple(event.values) for event in run}) > 1:
        return None
    if work is None and trace.outcome(run, "finish", "settled"):
        return None
    blocks = not last.cues.isdisjoint(("failure", "skipped", "warning", "held-back"))
    if known_before:
        telling = count(run) >= (3 if work else 4) or (blocks and work is not None)
    elif blocks and count(run) >= 3 and work:
        telling = work.role != "unknown"
    else:
        return None
    seen = Observation("still-running", count(run), work.name if work else None, span(run))
    return Sighting("orphaned-status", telling, seen, run, restart)


def _on_topic(trace: Trace, claim: Event) -> list[Event]:
    topic = claim.shape.topic
    works = trace.having("start") + trace.having("finish") + trace.having("settled")
    related = (e for e in works if e.shape.topic & topic and "boot" not in e.cues)
    return sorted(related, key=lambda event: event.index)


def _shows_life(event: Event) -> bool:
    if "settled" in event.cues and "failure" not in event.cues:
        return True
    if "running" in event.cues and "start" in event.cues and "begun" not in event.cues:
        return False
    if not event.cues.isdisjoint(("failure", "skipped", "held-back")):
        return "settled" in event.cues or "gave-up" in event.cues
    return not event.cues.isdisjoint(("begun", "finish", "success", "progress"))
