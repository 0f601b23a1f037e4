from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifiers.digest.week import Week

ZONES = [UTC, *map(ZoneInfo, ("Asia/Shanghai", "America/Los_Angeles", "Asia/Tehran"))]


def test_a_week_is_read_and_written_the_iso_way():
    assert Week.parse("2026-W30") == Week(2026, 30)
    assert str(Week.parse("2026-w5")) == "2026-W05"


@pytest.mark.parametrize(
    "text", ["", "30", "2026-30", "2026-W00", "2025-W53", "2026-W30-1", "9999-W52", "0001-W01"]
)
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError, match="W"):
        Week.parse(text)


def test_weeks_run_across_the_new_year():
    assert Week(2026, 52).shifted(1) == Week(2026, 53) < Week(2027, 1) == Week(2026, 53).shifted(1)


def test_the_zone_decides_where_a_week_ends():
    sunday_evening = datetime(2026, 7, 26, 20, tzinfo=UTC)

    assert Week.containing(sunday_evening, UTC) == Week(2026, 30)
    assert Week.containing(sunday_evening, ZoneInfo("Asia/Shanghai")) == Week(2026, 31)


def test_a_week_follows_the_clocks_when_they_change():
    week, zone = Week(2026, 13), ZoneInfo("Europe/Berlin")

    assert week.end(zone).astimezone(UTC) - week.start(zone) == timedelta(hours=167)


@given(st.integers(10**8, 4 * 10**9), st.sampled_from(ZONES))
def test_a_moment_lies_inside_its_week(timestamp, zone):
    moment = datetime.fromtimestamp(timestamp, UTC)

    week = Week.containing(moment, zone)

    assert week.start(zone) <= moment < week.end(zone)
    assert Week.parse(str(week)) == week
