"""The one reader of periods. A small model cannot count back from today, so code turns words into dates."""

from sqlagent.language.periods.finding import find_periods, joined, periods
from sqlagent.language.periods.period import Doubt, Period
from sqlagent.language.periods.reading import read_period

__all__ = ["Doubt", "Period", "find_periods", "joined", "periods", "read_period"]
