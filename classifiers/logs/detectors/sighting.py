"""What a detector reports, and how much it takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from classifiers.logs.parsing.events import Event
from classifiers.text.sentences import Passage
from classifiers.values import Level, Observation


@dataclass(frozen=True, slots=True)
class Sighting:
    pattern: str
    level: Level
    seen: Observation
    events: Sequence[Event]  # the first is quoted
    context: Event | None = None  # quoted too, such as the restart
    told: Passage | None = None  # the reporter's sentence that it rests on


class Bar(NamedTuple):
    """The least count for each level."""

    likely: float = inf
    possible: float = inf

    def level(self, count: float) -> Level | None:
        return "likely" if count >= self.likely else "possible" if count >= self.possible else None


def likely_if(proven: object) -> Level:
    return "likely" if proven else "possible"
