"""Reads the time of a log line. Only differences matter, so zones are ignored."""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache

DAY = 86_400
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DATES = tuple(
    re.compile(rf"(?i){form}(?:[T_:@-]|,? +| - |\]? ?\[| at | [上下]午)?$")
    for form in (
        r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
        rf"{_WEEKDAY}(?P<day>\d\d?)[-/ ]{_MONTH}[-/ ](?P<year>\d{{4}})",
        rf"{_WEEKDAY}{_MONTH} +(?P<day>\d\d?)(?:,? (?P<year>\d{{4}}))?",
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
        r"(?P<month>0?[1-9]|1[0-2])[/-](?P<day>\d\d?)[/-](?P<year>\d{4})",
        r"(?P<day>\d\d)[/-](?P<month>\d\d?)[/-](?P<year>\d{4})",
        r"(?P<year>\d\d)[/-](?P<month>\d\d)[/-](?P<day>\d\d)",
        r"(?:\b[IWEF]|(?P<year>20\d\d))(?P<month>[01]\d)(?P<day>[0-3]\d)",  # klog, and compact
        r"(?P<month>\d\d?)[-/月] *(?P<day>\d\d?)日?",
    )
)
_CLOCK = re.compile(
    r"(?<!\d)([0-2]?\d):([0-5]\d):([0-5]\d)(?:[.,:](\d{1,9}))?"
    r"(?: ?([AP]M))?(?:Z| ?[+-]\d\d:?\d\d\b)?",
    re.ASCII,
)
_OTHER_STAMP = re.compile(
    r"""(?x) (?: ^\[? | \b(?:ts|time|timestamp|t)(?:=|":\ ?) )
      (?P<epoch>1\d{9}(?:\d{3}){0,3}(?:\.\d+)?)\b
    | ^\[\ *\+?(?P<uptime>\d{1,9}\.\d+)s?\] | ^\[?[tT]?[+=](?P<elapsed>\d{1,9}(?:\.\d+)?)s\b
    | ^\[?(?:\d\d)?\d{4}(?P<day>[0-3]\d)[ T-](?P<hour>[0-2]\d)(?P<min>[0-5]\d)(?P<sec>[0-5]\d)\b
    | ^\[?(?P<date>\d{4}-\d\d-\d\d[ T])?(?P<hh>[0-2]\d):(?P<mm>[0-5]\d)\b""",
    re.ASCII,
)


def take_time(line: str) -> tuple[float | None, str]:
    """The line's time in seconds, and the line without it."""
    if clock := _CLOCK.search(line, 0, 160):
        hour, minute, second, fraction, half = clock.groups()
        hours = int(hour) % 12 + 12 * (half == "PM") if half else int(hour)
        days, before = _take_date(line[: clock.start()])
        seconds = days * DAY + hours * 3600 + int(minute) * 60 + float(f"{second}.{fraction or 0}")
        return seconds, before + line[clock.end() :]
    if not (stamp := _OTHER_STAMP.search(line, 0, 160)):
        return None, line
    rest = line[: stamp.start()] + line[stamp.end() :]
    if stamp["epoch"]:
        return from_epoch(float(stamp["epoch"])), rest
    if stamp["day"]:
        hours = int(stamp["day"]) * 24 + int(stamp["hour"])
        return hours * 3600 + int(stamp["min"]) * 60 + int(stamp["sec"]), rest
    if stamp["hh"]:
        days, _ = _take_date(stamp["date"] or "")
        return days * DAY + int(stamp["hh"]) * 3600 + int(stamp["mm"]) * 60, rest
    return float(stamp["uptime"] or stamp["elapsed"]), rest


def from_epoch(value: float) -> float | None:
    """Takes seconds, milliseconds, microseconds or nanoseconds."""
    for unit in (1, 10**3, 10**6, 10**9):
        if 0 <= value < 10**11 * unit:
            return value / unit + date(1970, 1, 1).toordinal() * DAY
    return None


@lru_cache(maxsize=256)
def _take_date(before: str) -> tuple[int, str]:
    for form in _DATES:
        if found := form.search(before, max(0, len(before) - 32)):
            month = found["month"].lower()
            year = int(found.groupdict().get("year") or 2000)
            with suppress(ValueError):
                day = date(
                    year if year > 99 else 2000 + year,
                    int(month) if month.isdigit() else _MONTHS.index(month) + 1,
                    int(found["day"]),
                )
                level = {"E": "ERROR", "F": "FATAL", "W": "WARN"}.get(found[0][0], "")
                klog = level if found[0][1].isdigit() else ""
                return day.toordinal(), before[: found.start()] + klog
    return 0, before
