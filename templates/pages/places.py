"""Where things are: an issue on GitHub, an entry on the page, a day on a chart."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

from markupsafe import Markup

from classifiers.digest.health import Calendar
from classifiers.values import Case, Tracker
from templates.escaping import one_line

_DOT_PERCENT = 3.5  # of a timeline's width
_DOT_PIXELS = 8
_PILE_PIXELS = 36


@dataclass(frozen=True, slots=True)
class Places:
    trackers: Mapping[str, Tracker | None]

    def label(self, number: int, repository: str | None) -> str:
        """The repository is named only among several."""
        return f"{one_line(repository or '', 140) if len(self.trackers) > 1 else ''}#{number}"

    def link(self, number: int, repository: str | None) -> Markup:
        label, tracker = self.label(number, repository), self.trackers.get(repository or "")
        if tracker is None:
            return Markup('<span class="number">{}</span>').format(label)
        # GitHub leads from /issues/ to a pull request too.
        url = f"{tracker.web_url}/{quote(tracker.full_name)}/issues/{number}"
        return Markup('<a class="number" href="{}">{}</a>').format(url, label)

    def anchor(self, case: Case) -> str:
        return f"{list(self.trackers).index(case.repository or '')}-{case.number}"


def position(moment: datetime, calendar: Calendar) -> float:
    """How far along a timeline, in percent. Its ends are the first and the last day."""
    days = (moment.date() - calendar.first).days + moment.hour / 24
    return round(min(max(100 * days / ((calendar.last - calendar.first).days + 1), 0), 100), 1)


def dots(cases: Iterable[Case], calendar: Calendar) -> Iterator[tuple[Case, float, float]]:
    """Each case with its place along a timeline and its height. Neighbours are piled up."""
    piles: dict[float, list[Case]] = {}
    at = -math.inf
    for case in cases:
        if case.created_at:
            place = position(case.created_at, calendar)
            at = place if place - at >= _DOT_PERCENT else at
            piles.setdefault(at, []).append(case)
    tallest = max(map(len, piles.values()), default=1)
    step = min(_DOT_PIXELS, _PILE_PIXELS / tallest)
    for at, pile in piles.items():
        yield from ((case, at, round(step * level, 1)) for level, case in enumerate(pile))
