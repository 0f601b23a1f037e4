"""A whole tracker's health: its hazards, its recurring faults and how the families moved."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from statistics import mode

from classifiers.digest.ranking import what_to_fix
from classifiers.patterns import Pattern
from classifiers.values import Case, Examination, Finding, Group, Language, Tracker

MAX_PERIODS = 64  # bars that a phone can still tell apart
MAX_TO_FIX = 5
MAX_POSSIBLE = 20

_START_OF: dict[str, Callable[[date], date]] = {
    "day": lambda day: day,
    "week": lambda day: day - timedelta(day.weekday()),
    "month": lambda day: day.replace(day=1),
    "quarter": lambda day: date(day.year, day.month - (day.month - 1) % 3, 1),
    "year": lambda day: date(day.year, 1, 1),
}


@dataclass(frozen=True, slots=True)
class Diagnosed:
    case: Case  # which names its repository, if the export does
    examination: Examination


@dataclass(frozen=True, slots=True)
class Calendar:
    """The time in which the issues were opened, cut into days, weeks or longer periods."""

    first: date
    last: date
    unit: str
    starts: tuple[date, ...]

    def count(self, cases: Collection[Case]) -> tuple[int, ...]:
        start_of = _START_OF[self.unit]
        opened = Counter(start_of(case.created_at.date()) for case in cases if case.created_at)
        return tuple(opened[start] for start in self.starts)


@dataclass(frozen=True, slots=True)
class Family:
    """An issue with several patterns counts once in each, and once in each of their families."""

    id: str
    cases: tuple[Case, ...]
    patterns: Mapping[str, int]  # those that were found, the commonest first

    @property
    def open(self) -> int:
        return sum(case.state == "open" for case in self.cases)


@dataclass(frozen=True)
class Health:
    trackers: Mapping[str, Tracker | None]  # by the name that cases give as their `repository`
    taxonomy: Mapping[str, Pattern]
    issues: int
    calendar: Calendar | None  # None if no issue has a date
    diagnosed: tuple[Diagnosed, ...]  # the issues with a finding, oldest first
    groups: tuple[Group, ...]  # largest first
    has_states: bool = True  # False if the export does not tell open issues from closed ones
    unread: int = 0  # bad records

    @property
    def language(self) -> Language:
        return mode([one.examination.language for one in self.diagnosed] or ["en"])

    @cached_property
    def hazards(self) -> list[Diagnosed]:
        """The open ones first, and then the newest."""
        likely = (one for one in reversed(self.diagnosed) if one.case.patterns)
        return sorted(likely, key=lambda one: one.case.state != "open")

    @property
    def possible(self) -> list[Diagnosed]:
        """The strongest of the open issues that have no likely finding."""
        weak = (one for one in self.diagnosed if not one.case.patterns and one.case.state == "open")
        return sorted(weak, key=lambda one: -one.case.confidence)[:MAX_POSSIBLE]

    @property
    def recurring(self) -> list[Group]:
        return [group for group in self.groups if group.is_recurring]

    @property
    def to_fix(self) -> list[Group]:
        """A hazard that was reported once is a group of one."""
        hazards = {one.case for one in self.hazards}
        # A pair has no entry of its own, so one of the two must be listed as a hazard.
        groups = [one for one in self.groups if one.is_recurring or hazards & set(one.cases)]
        return [
            fault.group or Group((fault.case,), fault.case, fault.patterns[0])
            for fault in what_to_fix([one.case for one in self.hazards], groups)[:MAX_TO_FIX]
        ]

    @property
    def families(self) -> list[Family]:
        cases = [one.case for one in self.hazards]
        found = Counter(pattern for case in cases for pattern in case.patterns).most_common()
        families = []
        for name in dict.fromkeys(pattern.family for pattern in self.taxonomy.values()):
            patterns = {one: count for one, count in found if self.taxonomy[one].family == name}
            members = tuple(case for case in cases if patterns.keys() & case.patterns)
            families.append(Family(name, members, patterns))
        return families

    def variant_of(self, group: Group) -> str | None:
        """The one that most members with the group's pattern show: its fix is the one to advise."""
        variants = [
            finding.variant
            for case in group.cases
            for finding in self._findings.get(case, ())
            if finding.pattern == group.pattern
        ]
        return next((one for one in variants if 2 * variants.count(one) > len(variants)), None)

    @cached_property
    def _findings(self) -> dict[Case, tuple[Finding, ...]]:
        return {one.case: one.examination.diagnosis.findings for one in self.diagnosed}


def calendar_of(days: Sequence[date]) -> Calendar | None:
    if not days:
        return None
    first, last = min(days), max(days)
    between = [first + timedelta(offset) for offset in range((last - first).days + 1)]
    for unit, start_of in _START_OF.items():
        calendar = Calendar(first, last, unit, tuple(dict.fromkeys(map(start_of, between))))
        if len(calendar.starts) <= MAX_PERIODS:
            break
    return calendar
