import pytest

from classifiers.logs.parsing.times import take_time


@pytest.mark.parametrize(
    ("earlier", "later", "seconds"),
    [
        ("2026-02-28T23:59:59.5+08:00", "2026-03-01T00:00:01+08:00", 1.5),
        ("2026年3月1日 10:00:00", "2026年3月2日 10:00:00", 86_400),
        ("[Sat Feb 28 23:59:59 2026]", "[Sat Feb 28 23:59:59 2026]", 0),
        ("Mar  9 23:59:59", "Mar 10 00:00:09", 10),
        ("31/Mar/2026:23:59:59 +0000", "01/Apr/2026:00:00:01 +0000", 2),
        ("31.03.2026 23:59:59", "01.04.2026 00:00:00", 1),
        ("3/31/2026, 11:59:59 PM", "4/1/2026, 12:00:04 AM", 5),
        ("26/03/31 23:59:59", "26/04/01 00:00:00", 1),
        ("I0331 23:59:59.250000", "I0401 00:00:00.000000", 0.75),
        ("260331 101500", "260331 101530", 30),
        ("ts=1780000000.5", "ts=1780000002000", 1.5),
        ("[   12.500000]", "[   14.000000]", 1.5),
        ("[10:15]", "[10:17]", 120),
    ],
)
def test_the_gap_between_two_stamps(earlier, later, seconds):
    (start, first), (end, second) = (take_time(f"{stamp} ready") for stamp in (earlier, later))
    assert end - start == pytest.approx(seconds, abs=1e-4)
    assert first == second


@pytest.mark.parametrize("line", ["no time here", "listening on 10.0.0.1:8080", "main.c:12:5: x"])
def test_a_line_without_a_time_is_unchanged(line):
    assert take_time(line) == (None, line)
