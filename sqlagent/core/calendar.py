"""The one calendar: stretches of days, and arithmetic on months. Weeks start on Monday."""

from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

GRAINS = ("day", "week", "month", "quarter", "year")
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


@dataclass(frozen=True, order=True)
class Span:
    """Both days are included. An open end is `date.min` or `date.max`."""

    first: date
    last: date

    @classmethod
    def of_months(cls, start: int, length: int = 1) -> "Span":
        """Months are counted from year 0."""
        first, beyond = (date(month // 12, month % 12 + 1, 1) for month in (start, start + length))
        return cls(first, beyond - timedelta(1))

    @classmethod
    def around(cls, day: date, grain: str) -> "Span":
        """The day, week, month, quarter or year that holds a day."""
        if length := MONTHS_IN.get(grain):
            return cls.of_months(month_of(day) // length * length, length)
        if grain == "week":
            monday = day - timedelta(day.weekday())
            return cls(monday, monday + timedelta(6))
        return cls(day, day)

    @property
    def is_open(self) -> bool:
        return self.first == date.min or self.last == date.max

    def periods(self, grain: str) -> Iterator["Span"]:
        """The whole periods that it touches, in order."""
        period = Span.around(self.first, grain)
        while period.first <= self.last:
            yield period
            period = Span.around(period.last + timedelta(1), grain)

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def months(self) -> int:
        """0 unless it is made of whole months."""
        whole = self.first.day == 1 and (self.last + timedelta(1)).day == 1
        return month_of(self.last) - month_of(self.first) + 1 if whole else 0

    def before(self) -> "Span":
        if self.months:
            return self.back(self.months)
        return Span(self.first - timedelta(self.days), self.first - timedelta(1))

    def back(self, months: int) -> "Span":
        if self.months:
            return Span.of_months(month_of(self.first) - months, self.months)
        return Span(add_months(self.first, -months), add_months(self.last, -months))

    def label(self, chinese: bool = False) -> str:
        year, month = self.first.year, self.first.month
        if self.months == 1:
            return f"{year}年{month}月" if chinese else f"{MONTHS[month - 1]} {year}"
        if self.months == 3 and month % 3 == 1:
            return f"{year}年Q{month // 3 + 1}" if chinese else f"Q{month // 3 + 1} {year}"
        if self.months == 12 and month == 1:
            return f"{year}年" if chinese else str(year)
        return str(self.first) if self.days == 1 else f"{self.first} – {self.last}"


ALWAYS = Span(date(1900, 1, 1), date(2999, 12, 31))  # leaves out placeholders such as 9999-12-31 and 'n/a'


def month_of(day: date) -> int:
    return day.year * 12 + day.month - 1


def add_months(day: date, months: int) -> date:
    """The same day of another month, or its last day if that month is shorter."""
    year, month = divmod(month_of(day) + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
