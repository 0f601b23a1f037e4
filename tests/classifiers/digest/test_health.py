from datetime import UTC, date, datetime, timedelta

import pytest

from classifiers.digest.health import calendar_of
from classifiers.values import Case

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
