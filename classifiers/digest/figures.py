"""What a digest says: outbreaks, returns, what to fix, trends and closings, as of a week's end."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo

from classifiers.digest.ranking import Fault, is_telling, what_to_fix
from classifiers.digest.trends import Trend, family_trends, is_hazard, trend
from classifiers.digest.week import Week
from classifiers.patterns import PATTERNS, Pattern
from classifiers.related.groups import group_of, still_open
from classifiers.values import Case, Group

WEEKS_IN_TREND = 8
RECENT_WEEKS = 4  # in which a digest of the backlog looks for outbreaks and returns


@dataclass(frozen=True, slots=True)
class Feedback:
    """What people said of ARK's diagnoses that week."""

    confirmed: int
    dismissed: int
    thumbs_up: int
    thumbs_down: int


@dataclass(frozen=True, slots=True)
class Digest:
    weeks: tuple[Week, ...]  # oldest first, up to the digest's own
    is_backlog: bool  # about all that is open, and not about the week
    opened: int  # issues of any kind
    taxonomy: Mapping[str, Pattern]
    total: Trend
    families: dict[str, Trend]
    patterns: dict[str, Trend]
    new: frozenset[Case]  # the week's hazards, and its reports of the faults below
    outbreaks: tuple[Group, ...]
    came_back: tuple[Group, ...]
    to_fix: tuple[Fault, ...]  # those with several reports
    others: tuple[Case, ...]  # new or open hazards that no other section holds
    closed: tuple[Case, ...]  # those with a fix first
    possible: tuple[Case, ...]  # strongest first; in no count
    undated: int  # hazards that are closed, nobody knows since when: counted as not open
    feedback: Feedback | None

    @property
    def week(self) -> Week:
        return self.weeks[-1]

    @property
    def is_empty(self) -> bool:
        """In a weekly digest, a backlog alone is no news."""
        if self.is_backlog:
            return not (self.total.open or self.to_fix)
        return not (self.new or self.closed or self.possible)


def build_digest(
    cases: Sequence[Case],
    groups: Sequence[Group],
    week: Week,
    zone: tzinfo,
    *,
    opened: int,
    taxonomy: Mapping[str, Pattern] = PATTERNS,
    ignored: Collection[str] = (),
    feedback: Feedback | None = None,
    is_backlog: bool = False,
) -> Digest:
    """`cases` are a repository's, of any age, with the ones that their `recurrence_of` names."""
    weeks = tuple(week.shifted(offset) for offset in range(1 - WEEKS_IN_TREND, 1))
    view = _View(week.start(zone), week.end(zone), taxonomy, ignored)
    known = sorted(view.cases(cases), key=lambda case: -case.number)
    faults = list(view.groups(groups))
    hazards = [case for case in known if is_hazard(case)]
    since = weeks[-RECENT_WEEKS].start(zone) if is_backlog else view.start

    def is_news(members: Sequence[Case]) -> bool:
        return any(_is_since(since, case.created_at) and not case.repository for case in members)

    came_back = [one for one in (*faults, *_returns(known, faults)) if is_news(one.came_back)]
    outbreaks = [group for group in faults if is_news(group.outbreak)]
    to_fix = [fault for fault in what_to_fix((), faults) if any(map(_is_own, fault.open))]
    listed = {
        *(case for group in (*outbreaks, *came_back) for case in group.cases),
        *(case for fault in to_fix for case in fault.open),
    }
    new = {one for one in (*hazards, *listed) if view.holds(one.created_at) and _is_own(one)}
    closed = [case for case in hazards if view.holds(case.closed_at) and not is_backlog]
    listed.update(closed)
    possible = [
        case
        for case in known
        if case.possible and not case.patterns and view.holds(case.created_at)
        if case.state == "open" and case.kind == "issue" and case.verdict != "dismissed"
    ]
    return Digest(
        weeks=weeks,
        is_backlog=is_backlog,
        opened=opened,
        taxonomy=taxonomy,
        total=trend(hazards, taxonomy, weeks, zone),
        families=family_trends(hazards, taxonomy, weeks, zone),
        patterns={pattern: trend(hazards, [pattern], weeks, zone) for pattern in taxonomy},
        new=frozenset(new),
        outbreaks=tuple(sorted(outbreaks, key=lambda group: -len(group.outbreak))),
        came_back=tuple(came_back),
        to_fix=tuple(to_fix),
        others=tuple(
            case for case in hazards if case not in listed and (case.state == "open" or case in new)
        ),
        closed=tuple(sorted(closed, key=lambda case: case.fixed_by is None)),
        possible=tuple(sorted(possible, key=lambda case: -case.confidence)),
        undated=sum(case.state == "closed" and case.closed_at is None for case in hazards),
        feedback=feedback,
    )


@dataclass(frozen=True, slots=True)
class _View:
    """Cases and groups as they stood at the end of a week, with the patterns that count today."""

    start: datetime
    end: datetime
    taxonomy: Mapping[str, Pattern]
    ignored: Collection[str]

    def holds(self, moment: datetime | None) -> bool:
        return moment is not None and self.start <= moment < self.end

    def cases(self, cases: Sequence[Case]) -> list[Case]:
        return [self._case(case) for case in cases if not _is_since(self.end, case.created_at)]

    def groups(self, groups: Sequence[Group]) -> Iterator[Group]:
        for group in groups:
            members = self.cases(group.cases)
            if len(members) > 1:
                clearest = next((one for one in members if one == self._case(group.clearest)), None)
                if is_telling(then := group_of(members, clearest or members[0])):
                    yield then

    def _case(self, case: Case) -> Case:
        def counted(patterns: tuple[str, ...]) -> tuple[str, ...]:
            ignored = () if case.verdict else self.ignored
            return tuple(one for one in patterns if one in self.taxonomy and one not in ignored)

        if case.state == "open" or _is_since(self.end, case.closed_at):
            case = still_open(case)
        return replace(case, patterns=counted(case.patterns), possible=counted(case.possible))


def _returns(cases: Sequence[Case], groups: Sequence[Group]) -> Iterator[Group]:
    """Hazards that match a fixed case outside their group, such as a pull request."""
    by_number = {case.number: case for case in cases}
    told = {case for group in groups for case in group.came_back}
    returned: dict[Case, list[Case]] = {}
    for case in reversed(cases):
        original = by_number.get(case.recurrence_of or 0)
        if original and is_hazard(case) and case not in told:
            returned.setdefault(original, []).append(case)
    for original, later in returned.items():
        yield Group((original, *later), later[-1], later[-1].patterns[0], original, tuple(later))


def _is_since(start: datetime, moment: datetime | None) -> bool:
    return moment is not None and moment >= start


def _is_own(case: Case) -> bool:
    return case.repository is None
