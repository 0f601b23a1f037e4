"""What a week's digest says: trends, clusters, recurrences and closings, as of the week's end."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo

from classifiers.digest.week import Week
from classifiers.patterns import FAMILIES, PATTERNS
from classifiers.values import Case

__all__ = ["Cluster", "Digest", "Record", "Recurrence", "Trend", "Week", "build_digest"]

_WEEKS_IN_TREND = 8


@dataclass(frozen=True, slots=True)
class Record:
    """What people said of ARK's diagnoses that week."""

    confirmed: int
    dismissed: int
    thumbs_up: int
    thumbs_down: int


@dataclass(frozen=True, slots=True)
class Trend:
    """The issues that show a pattern, a family or any hazard. Each counts once."""

    weekly: tuple[int, ...]  # opened in each of `Digest.weeks`
    open: int

    @property
    def new(self) -> int:
        return self.weekly[-1]

    @property
    def usual(self) -> float:
        """The mean of the previous weeks."""
        return sum(self.weekly[:-1]) / len(self.weekly[:-1])

    @property
    def rising(self) -> bool:
        """Above every previous week, and by more than the chance of one report."""
        return self.new > max(self.weekly[:-1]) and self.new >= max(2, 2 * self.usual)


@dataclass(frozen=True, slots=True)
class Cluster:
    pattern: str
    cases: tuple[Case, ...]  # two or more open issues, newest first


@dataclass(frozen=True, slots=True)
class Recurrence:
    case: Case
    original: Case


@dataclass(frozen=True, slots=True)
class Digest:
    weeks: tuple[Week, ...]  # oldest first, up to the digest's own
    opened: int  # issues of any kind
    total: Trend
    families: dict[str, Trend]
    patterns: dict[str, Trend]
    new: tuple[Case, ...]
    clusters: tuple[Cluster, ...]  # largest first
    others: tuple[Case, ...]  # new or open hazards that no other section holds
    recurrences: tuple[Recurrence, ...]
    closed: tuple[Case, ...]  # those with a fix first
    possible: tuple[Case, ...]  # strongest first; in no count
    undated: int  # hazards that are closed, nobody knows since when: counted as not open
    record: Record | None

    @property
    def week(self) -> Week:
        return self.weeks[-1]

    @property
    def is_empty(self) -> bool:
        """Nothing happened that week. A backlog alone is no news."""
        return not (self.new or self.closed or self.possible)


def build_digest(
    cases: Sequence[Case], week: Week, zone: tzinfo, *, opened: int, record: Record | None
) -> Digest:
    """`cases` are a repository's, of any age, with the ones that their `recurrence_of` names."""
    weeks = tuple(week.shifted(offset) for offset in range(1 - _WEEKS_IN_TREND, 1))
    starts = [one.start(zone) for one in weeks]
    start, end = starts[-1], week.end(zone)

    def this_week(moment: datetime | None) -> bool:
        return moment is not None and start <= moment < end

    def is_open(case: Case) -> bool:
        return case.state == "open" or (case.closed_at is not None and case.closed_at >= end)

    def trend(patterns: Iterable[str]) -> Trend:
        wanted = set(patterns)
        members = [case for case in hazards if not wanted.isdisjoint(case.patterns)]
        weekly = [0] * len(weeks)
        for case in members:
            if case.created_at is not None and case.created_at >= starts[0]:
                weekly[bisect_right(starts, case.created_at) - 1] += 1
        return Trend(tuple(weekly), sum(map(is_open, members)))

    by_number = {case.number: case for case in cases}
    issues = [
        case
        for _, case in sorted(by_number.items(), reverse=True)
        if case.kind == "issue"
        and case.verdict != "dismissed"
        and (case.created_at is None or case.created_at < end)
    ]
    hazards = [case for case in issues if case.patterns]
    new = [case for case in hazards if this_week(case.created_at)]
    closed = [case for case in hazards if case.state == "closed" and this_week(case.closed_at)]
    clusters = _clusters([case for case in hazards if is_open(case)])
    recurrences = [
        Recurrence(case, by_number[case.recurrence_of])
        for case in new
        if case.recurrence_of is not None and case.recurrence_of in by_number
    ]
    placed = {
        *(case.number for cluster in clusters for case in cluster.cases),
        *(recurrence.case.number for recurrence in recurrences),
        *(case.number for case in closed),
    }
    possible = [
        case
        for case in issues
        if case.possible and not case.patterns and this_week(case.created_at) and is_open(case)
    ]
    return Digest(
        weeks=weeks,
        opened=opened,
        total=trend(PATTERNS),
        families={
            family: trend(pattern.id for pattern in PATTERNS.values() if pattern.family == family)
            for family in FAMILIES
        },
        patterns={pattern: trend([pattern]) for pattern in PATTERNS},
        new=tuple(new),
        clusters=clusters,
        others=tuple(
            case
            for case in hazards
            if case.number not in placed and (is_open(case) or this_week(case.created_at))
        ),
        recurrences=tuple(recurrences),
        closed=tuple(sorted(closed, key=lambda case: case.fixed_by is None)),
        possible=tuple(sorted(possible, key=lambda case: -case.confidence)),
        undated=sum(case.state == "closed" and case.closed_at is None for case in hazards),
        record=record,
    )


def _clusters(open_hazards: Sequence[Case]) -> tuple[Cluster, ...]:
    clusters = [
        Cluster(pattern, members)
        for pattern in PATTERNS
        if len(members := tuple(case for case in open_hazards if pattern in case.patterns)) > 1
    ]
    # Of two that are equally large, the one that grew last comes first.
    clusters.sort(key=lambda cluster: (len(cluster.cases), cluster.cases[0].number), reverse=True)
    return tuple(clusters)
