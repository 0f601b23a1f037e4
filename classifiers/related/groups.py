"""What the reports of one fault say together: its pattern, its fix, an outbreak, a return."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from classifiers.values import Case, Group

OUTBREAK_AUTHORS = 4
OUTBREAK_SPAN = timedelta(hours=72)
AGREEMENT = 2 / 3  # of the members with a likely finding
SUPPORT = 1 / 3  # of all members, for whom the pattern is likely or possible
TIDYING_UP = timedelta(days=1)  # the time in which the other reports of a fixed fault are closed

_UNDATED = datetime.min.replace(tzinfo=UTC)


def author_key(login: str | None) -> str | None:
    """Deleted accounts all go by "ghost", and are not one author."""
    if not login or login == "ghost":
        return None
    return sha256(login.lower().encode(errors="replace")).hexdigest()[:12]


def group_of(members: Sequence[Case], clearest: Case) -> Group:
    cases = tuple(sorted(members, key=lambda case: (_opened(case), case.number)))
    fixed = _latest_fix(cases)
    came_back = tuple(case for case in cases if fixed and was_fixed_before(fixed, case))
    return Group(cases, clearest, _pattern(cases), fixed, came_back, _latest_outbreak(cases))


def was_fixed_before(case: Case, report: Case) -> bool:
    if not (case.closed_at and report.created_at):
        return False
    return _is_fixed(case) and case.closed_at <= report.created_at and case != report


def still_open(case: Case) -> Case:
    """The case as it was before it was closed."""
    return replace(
        case, state="open", state_reason=None, closed_at=None, fixed_by=None, duplicate_of=None
    )


def _is_fixed(case: Case) -> bool:
    if case.state != "closed" or case.state_reason in ("not_planned", "duplicate"):
        return False
    mended = case.kind == "pull" or case.fixed_by or case.state_reason == "completed"
    return bool(mended) and not case.duplicate_of


def _opened(case: Case) -> datetime:
    return case.created_at or _UNDATED


def _latest_fix(cases: Sequence[Case]) -> Case | None:
    opened = [_opened(case) for case in cases]

    def earlier(fix: Case) -> int:
        return bisect_right(opened, fix.closed_at or _UNDATED)

    def ended_the_fault(fix: Case) -> bool:
        # "Completed" is GitHub's default, so it is also how people close a second report.
        return fix.closed_at is not None and all(
            case.closed_at and case.closed_at - fix.closed_at <= TIDYING_UP
            for case in cases[: earlier(fix)]
        )

    fixes = [case for case in cases if _is_fixed(case) and (case.fixed_by or ended_the_fault(case))]
    return max(fixes, key=lambda fix: (bool(fix.fixed_by), fix.closed_at or _UNDATED), default=None)


def _pattern(cases: Sequence[Case]) -> str | None:
    standing = [case for case in cases if case.verdict != "dismissed"]
    diagnosed = sum(bool(case.patterns) for case in standing)
    for pattern, likely in Counter(one for case in standing for one in case.patterns).most_common(
        1
    ):
        support = sum(pattern in case.patterns + case.possible for case in standing)
        if likely >= AGREEMENT * diagnosed and support >= max(2, SUPPORT * len(cases)):
            return pattern
    return None


def _latest_outbreak(cases: Sequence[Case]) -> tuple[Case, ...]:
    dated = [case for case in cases if case.created_at]
    authors: Counter[object] = Counter()  # of dated[first:end]; an unknown one counts as new
    first, burst = 0, range(0)
    for end, case in enumerate(dated, 1):
        authors[case.author or case] += 1
        while _opened(case) - _opened(dated[first]) > OUTBREAK_SPAN:
            authors -= Counter([dated[first].author or dated[first]])
            first += 1
        if len(authors) >= OUTBREAK_AUTHORS:
            burst = range(burst.start if first < burst.stop else first, end)
    return tuple(dated[burst.start : burst.stop])
