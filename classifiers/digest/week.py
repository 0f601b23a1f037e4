"""The ISO week, from Monday to Sunday, that a digest covers."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Self

YEARS = range(1970, 3000)  # far enough from the calendar's ends to count weeks both ways


@dataclass(frozen=True, slots=True, order=True)
class Week:
    year: int
    number: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads "2026-W30", in either case. Raises ValueError for anything else."""
        match = re.fullmatch(r"([0-9]{4})-[Ww]([0-9]{1,2})", text.strip())
        if match is None or int(match[1]) not in YEARS:
            raise ValueError("a week is written like 2026-W30")
        year, number = int(match[1]), int(match[2])
        last = date(year, 12, 28).isocalendar().week
        if not 1 <= number <= last:
            raise ValueError(f"{year} has the weeks W01 to W{last}")
        return cls(year, number)

    @classmethod
    def containing(cls, moment: datetime, zone: tzinfo) -> Self:
        return cls(*moment.astimezone(zone).isocalendar()[:2])

    def __str__(self) -> str:
        return f"{self.year}-W{self.number:02}"

    @property
    def monday(self) -> date:
        return date.fromisocalendar(self.year, self.number, 1)

    @property
    def sunday(self) -> date:
        return date.fromisocalendar(self.year, self.number, 7)

    def start(self, zone: tzinfo) -> datetime:
        return datetime.combine(self.monday, time(), zone)

    def end(self, zone: tzinfo) -> datetime:
        """The first moment of the next week."""
        return self.shifted(1).start(zone)

    def shifted(self, weeks: int) -> Self:
        return type(self)(*(self.monday + timedelta(weeks=weeks)).isocalendar()[:2])
