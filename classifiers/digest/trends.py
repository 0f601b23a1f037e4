"""Hazards by the week in which they were reported."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import tzinfo

from classifiers.digest.week import Week
from classifiers.patterns import Pattern
from classifiers.values import Case


@dataclass(frozen=True, slots=True)
class Trend:
    """The issues that show a pattern, a family or any hazard. Each counts once."""

    weekly: tuple[int, ...]
    open: int

    @property
    def new(self) -> int:
        return self.weekly[-1]

    @property
    def rising(self) -> bool:
        """Above every previous week, and by more than the chance of one report."""
        earlier = self.weekly[:-1]
        return self.new > max(earlier) and self.new >= max(2, 2 * sum(earlier) / len(earlier))


def is_hazard(case: Case) -> bool:
    return bool(case.patterns) and case.kind == "issue" and case.verdict != "dismissed"


def trend(
    cases: Iterable[Case], patterns: Collection[str], weeks: Sequence[Week], zone: tzinfo
) -> Trend:
    """`weeks` follow one another."""
    members = [case for case in cases if is_hazard(case) and set(case.patterns) & set(patterns)]
    bounds = [*(week.start(zone) for week in weeks), weeks[-1].end(zone)]
    counts = [0] * (len(bounds) + 1)  # with those before and those after
    for case in members:
        if case.created_at is not None:
            counts[bisect_right(bounds, case.created_at)] += 1
    return Trend(tuple(counts[1:-1]), sum(case.state == "open" for case in members))


def family_trends(
    cases: Sequence[Case], taxonomy: Mapping[str, Pattern], weeks: Sequence[Week], zone: tzinfo
) -> dict[str, Trend]:
    families: dict[str, list[str]] = {}
    for pattern in taxonomy.values():
        families.setdefault(pattern.family, []).append(pattern.id)
    return {family: trend(cases, ids, weeks, zone) for family, ids in families.items()}
