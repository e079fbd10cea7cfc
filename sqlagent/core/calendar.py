"""A stretch of days, and the one that it is compared with."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


@dataclass(frozen=True, order=True)
class Span:
    first: date
    last: date

    @classmethod
    def of_months(cls, start: int, length: int = 1) -> "Span":
        """Months are counted from year 0."""
        first, beyond = (date(month // 12, month % 12 + 1, 1) for month in (start, start + length))
        return cls(first, beyond - timedelta(1))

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
        return Span(_back(self.first, months), _back(self.last, months))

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


def _back(day: date, months: int) -> date:
    year, month = divmod(month_of(day) - months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
