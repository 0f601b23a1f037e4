from datetime import UTC, date, datetime, timedelta

import pytest

from classifiers.digest.health import Diagnosed, Health, calendar_of
from classifiers.patterns import PATTERNS
from classifiers.values import Case, Diagnosis, Examination, Finding, Group

FIRST = date(2026, 2, 11)


@pytest.mark.parametrize(
    ("days", "unit", "start"),
    [
        (0, "day", FIRST),
        (90, "week", date(2026, 2, 9)),
        (900, "month", date(2026, 2, 1)),
        (3000, "quarter", date(2026, 1, 1)),
        (30_000, "year", date(2026, 1, 1)),
    ],
)
def test_a_longer_history_has_longer_periods_and_loses_no_issue(days, unit, start):
    opened = [datetime(2026, 2, 11, tzinfo=UTC) + timedelta(days * n // 7) for n in range(8)]
    calendar = calendar_of([moment.date() for moment in opened])
    assert (calendar.unit, calendar.starts[0]) == (unit, start)
    counts = calendar.count([Case(0, "undated"), *(Case(1, "", created_at=at) for at in opened)])
    assert sum(counts) == len(opened)
    assert counts[0] > 0 < counts[-1]


@pytest.mark.parametrize(
    ("variants", "advised"),
    [(["old-id", "old-id", None], "old-id"), (["old-id", "server-forgot", None], None)],
)
def test_a_group_gets_a_variant_s_fix_only_if_most_members_show_it(variants, advised):
    cases = tuple(Case(number, "", patterns=("stale-handle",)) for number in range(3))
    findings = (Finding("stale-handle", "likely", 1, variant=one) for one in variants)
    examinations = (Examination(Diagnosis((finding,), {})) for finding in findings)
    group = Group(cases, cases[0], "stale-handle")
    health = Health({}, PATTERNS, 3, None, tuple(map(Diagnosed, cases, examinations)), (group,))
    assert (health.to_fix, health.variant_of(group)) == ([group], advised)
