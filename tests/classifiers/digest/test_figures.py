from datetime import UTC, timedelta
from zoneinfo import ZoneInfo

import pytest

from classifiers.digest.figures import Feedback, build_digest
from classifiers.digest.ranking import what_to_fix
from classifiers.digest.trends import Trend
from classifiers.related.groups import group_of
from tests.templates.samples import TUESDAY, WEEK, digest, fixed, hazard

NEXT_WEEK = TUESDAY + timedelta(weeks=1)
LAST_WEEK = TUESDAY - timedelta(weeks=1)


def numbers(cases):
    return [case.number for case in cases]


def possible(number, **fields):
    return hazard(number, patterns=(), possible=("stale-lock",), **fields)


def test_an_issue_counts_once_in_each_pattern_each_family_and_the_total():
    built = digest(
        hazard(1, patterns=("stale-lock", "orphaned-status", "poison-message")),
        hazard(2, weeks_ago=7),
        hazard(3, weeks_ago=8),
    )

    assert built.total == Trend((1, 0, 0, 0, 0, 0, 0, 1), open=3)
    assert built.families["state-lifecycle"] == built.patterns["stale-lock"] == built.total
    assert built.families["retry-storm"] == Trend((0, 0, 0, 0, 0, 0, 0, 1), open=1)


@pytest.mark.parametrize(
    "case",
    [
        hazard(1, verdict="dismissed", possible=("latched-guard",)),
        fixed(1, verdict="dismissed"),
        fixed(1, kind="pull"),
        hazard(1, created_at=NEXT_WEEK),
        hazard(1, patterns=()),
    ],
)
def test_what_is_no_hazard_of_that_time_counts_nowhere(case):
    assert digest(case) == digest()


def test_the_week_is_the_zone_s():
    cases = [hazard(1, created_at=WEEK.start(UTC)), hazard(2, created_at=WEEK.end(UTC))]

    def new(zone):
        return numbers(build_digest(cases, (), WEEK, zone, opened=2).new)

    assert new(UTC) == [1]
    assert new(ZoneInfo("America/New_York")) == [2]


def test_state_is_as_of_the_week_s_end():
    built = digest(
        fixed(1, weeks_ago=3, closed_at=NEXT_WEEK),
        fixed(2, weeks_ago=3, closed_at=LAST_WEEK),
        fixed(3, weeks_ago=3),
        fixed(4, weeks_ago=3, fixed_by=None),
        fixed(5, weeks_ago=3, closed_at=None),
        hazard(6, weeks_ago=3, closed_at=TUESDAY),  # reopened
        hazard(7, created_at=None),
    )

    assert numbers(built.others) == [7, 6, 1]
    assert numbers(built.closed) == [3, 4]
    assert built.undated == 1


def plain(number, **fields):
    return hazard(number, patterns=(), **fields)


def test_one_place_in_the_ranking_is_one_fault_and_not_one_pattern():
    built = digest(
        *(hazard(number, weeks_ago=number) for number in range(1, 7)),
        *(plain(number, weeks_ago=number) for number in range(7, 18)),
        fixed(18, weeks_ago=18, closed_at=LAST_WEEK, patterns=()),
        groups=[(1, 2), (3, 4, 5), (7, 8, 9), (10, 11), range(12, 19)],
    )

    assert [min(fault.group.numbers) for fault in built.to_fix] == [3, 1, 7, 12]
    assert [fault.is_fixed for fault in built.to_fix] == [False, False, False, True]
    assert numbers(built.others) == [6]


def test_a_lone_hazard_is_ranked_among_the_groups():
    cases = [hazard(1), hazard(2), hazard(3), fixed(4), plain(5)]

    ranked = what_to_fix(cases, [group_of(cases[:2], cases[0])])

    assert [numbers(fault.open) for fault in ranked] == [[1, 2], [3]]


def test_outbreaks_and_returns_are_news_only_in_their_week_but_recent_in_a_backlog():
    cases = [
        fixed(1, weeks_ago=9, closed_at=TUESDAY - timedelta(weeks=8)),
        *(plain(number, weeks_ago=1) for number in range(2, 6)),
    ]

    def news(**options):
        built = digest(*cases, groups=[range(6)], **options)
        return len(built.outbreaks), len(built.came_back), built.is_empty

    assert news(week=WEEK.shifted(-2)) == news() == (0, 0, True)
    assert news(week=WEEK.shifted(-1)) == news(is_backlog=True) == (1, 1, False)


def test_only_patterns_that_are_defined_and_not_ignored_count():
    cases = hazard(1, "removed"), hazard(2), hazard(3, verdict="confirmed")

    assert numbers(digest(*cases, ignored=["stale-lock"]).others) == [3]


def test_a_hazard_that_matches_a_fixed_case_came_back_without_a_group():
    built = digest(
        fixed(1, weeks_ago=9, closed_at=LAST_WEEK, patterns=()),
        hazard(2, recurrence_of=1, weeks_ago=1),
        hazard(3, recurrence_of=1),
        hazard(4, recurrence_of=99),
    )

    assert [(one.fixed.number, numbers(one.came_back)) for one in built.came_back] == [(1, [2, 3])]


def test_possible_findings_are_this_week_s_open_ones_and_stay_out_of_the_counts():
    built = digest(
        possible(1, confidence=0.5),
        possible(2, confidence=0.3),
        possible(3, weeks_ago=1),
        possible(4, state="closed", closed_at=TUESDAY),
    )

    assert numbers(built.possible) == [1, 2]
    assert built.total == digest().total
    assert built.to_fix == built.closed == built.others == ()


@pytest.mark.parametrize(
    ("case", "empty"),
    [
        (hazard(1), False),
        (fixed(1, weeks_ago=50), False),
        (possible(1), False),
        (hazard(1, weeks_ago=1), True),
    ],
)
def test_a_backlog_or_feedback_alone_is_an_empty_week(case, empty):
    assert digest(case, feedback=Feedback(3, 1, 2, 0)).is_empty == empty


@pytest.mark.parametrize(
    ("weekly", "rising"),
    [((0, 1, 0, 2), True), ((0, 0, 0, 1), False), ((3, 0, 0, 3), False), ((9, 9, 9, 11), False)],
)
def test_only_an_unusual_week_is_a_rise(weekly, rising):
    assert Trend(weekly, open=0).rising == rising
