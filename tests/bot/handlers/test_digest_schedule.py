from datetime import UTC, datetime

from bot.config.repository import DigestConfig
from bot.handlers.digests import due_at, due_weeks
from bot.store.repositories import KnownRepository
from classifiers.digest.week import Week


def weeks_due(now, *, watched_since, done=None):
    known = KnownRepository(1, 1, "a/b", watched_since, None, None, None, None, None, done)
    return [str(week) for week in due_weeks(known, DigestConfig(), now)]


def test_the_hour_is_by_the_wall_clock_across_a_change_of_summer_time():
    schedule = DigestConfig(day="sunday", hour=9, timezone="Europe/Berlin")
    assert due_at(Week.parse("2026-W11"), schedule) == datetime(2026, 3, 22, 8, tzinfo=UTC)
    assert due_at(Week.parse("2026-W12"), schedule) == datetime(2026, 3, 29, 7, tzinfo=UTC)


def test_a_week_falls_due_once_and_late_ones_are_bounded():
    long_ago = datetime(2026, 1, 1, tzinfo=UTC)
    before, after = (datetime(2027, 1, 4, hour, tzinfo=UTC) for hour in (8, 9))
    assert weeks_due(before, watched_since=long_ago, done="2026-W52") == []
    assert weeks_due(after, watched_since=long_ago, done="2026-W52") == ["2026-W53"]
    assert weeks_due(after, watched_since=long_ago, done="2026-W53") == []
    assert weeks_due(after, watched_since=long_ago) == [f"2026-W{n}" for n in range(50, 54)]
    assert weeks_due(after, watched_since=before) == ["2026-W53"]
