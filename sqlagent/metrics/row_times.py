"""How a table's rows stand in time: one for each period, or each in force from one date to another."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import combinations, pairwise, permutations
from typing import Any

from sqlagent.core.catalog import Column, Table
from sqlagent.core.words import words
from sqlagent.metrics.naming import AMOUNTS, EVENTS, PARTS, PRICES, has_word, is_quantity_name
from sqlagent.metrics.samples import Sample
from sqlagent.sql.data import Data

_CALENDAR = frozenset(("year", "quarter", "month", "week", "weekday", "day", "hour", "date", "period"))
_LARGEST_PART = 366
_PERIOD_CODE = re.compile(r"(1[89]|20)\d\d(-?(0[1-9]|1[0-2])([0-3]\d)?|[- ]?[QW]\d\d?)?")
_ENDS = "end until to cancelled canceled cancellation termination churned closed left"
_NO_ENDS = "last updated modified birth dob"
_MOST_CANDIDATES = 10
_WIDEST_KEY = 5
_CONTINUING_SHARE = 0.7


@dataclass(frozen=True)
class Series:
    """One row for each period and each value of `per`, as in a table of totals by year and state."""

    period: tuple[str, ...]
    per: tuple[str, ...]


def is_date(data: Data, table: Table, column: Column) -> bool:
    return column.kind == "date" or data.profile(table.name, column.name).storage not in (None, "numeric_text")


def is_period(sample: Sample, column: Column) -> bool:
    """A year, a month or the like, that is not stored as a date."""
    values, said = set(sample.filled(column.name)), words(column.name)
    is_whole = sample.is_whole(column.name)
    named = bool(said) and not _CALENDAR.isdisjoint((said[0], said[-1])) and "per" not in said
    if not is_whole and column.kind != "text":
        return False
    if named and (len(said) == 1 or (said[-1] in _CALENDAR and column.kind == "text")):
        return True
    if not values or is_figure_name(column.name):
        return False
    if named and is_whole and (said[-1] in _CALENDAR or "of" in said) and max(values) <= _LARGEST_PART:
        return True
    are_codes = all(_PERIOD_CODE.fullmatch(str(int(value)) if is_whole else str(value)) for value in values)
    # Two or three counts may all lie near 2000, but then they seldom repeat or follow each other.
    is_run = is_whole and max(values) - min(values) == len(values) - 1 > 0
    return are_codes and (named or not is_whole or is_run or len(values) < len(sample.filled(column.name)))


def is_figure_name(name: str) -> bool:
    return is_quantity_name(name) or has_word(name, f"{AMOUNTS} {PARTS} {PRICES} profit")


def find_series(sample: Sample, periods: Sequence[str], labels: Sequence[str]) -> Series | None:
    """The fewest columns that tell the rows apart, if what one period has is mostly in the next one too."""
    times = [name for name in periods if sample.distinct(name) > 1]
    others = [name for name in labels if 1 < sample.distinct(name) <= sample.size / 2]
    for key in _unique_sets(sample, [*times[:3], *others][:_MOST_CANDIDATES]):
        series = Series(tuple(n for n in key if n in times), tuple(n for n in key if n not in times))
        if series.period and (_continues(sample, series) if series.per else _is_regular(sample, series)):
            return series
    return None


def successive_rows(sample: Sample, series: Series) -> list[tuple[int, int]]:
    """Each row, with the row of the same thing in the next period."""
    periods, things = sample.tuples(series.period), sample.tuples(series.per)
    following = dict(pairwise(sorted(set(periods), key=_in_time)))
    rows = {place: row for row, place in enumerate(zip(periods, things, strict=True))}
    nexts = ((row, (following.get(period), thing)) for (period, thing), row in rows.items())
    return [(row, rows[place]) for row, place in nexts if place in rows]


def find_lifespan(table: Table, sample: Sample, dates: Sequence[str]) -> tuple[str, str] | None:
    """A date that every row has, and a later one that many do not have yet."""
    if has_word(table.bare_name, EVENTS):  # an order that is not shipped yet is not "in force"
        return None
    for start, end in permutations((name for name in dates if not has_word(name, _NO_ENDS)), 2):
        ended = [pair for pair in sample.tuples((start, end)) if None not in pair]
        if not ended or len(sample.filled(start)) < 0.98 * sample.size or has_word(start, _ENDS):
            continue
        is_later = sum(str(first)[:10] <= str(last)[:10] for first, last in ended) >= 0.98 * len(ended)
        open_share = 1 - len(ended) / sample.size
        is_end = open_share > 0 if has_word(end, _ENDS) else open_share >= 0.3 and len(dates) == 2
        if is_later and is_end:
            return start, end
    return None


def _unique_sets(sample: Sample, names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    found: list[set[str]] = []
    for size in range(1, _WIDEST_KEY + 1):
        for key in combinations(names, size):
            if not any(smaller <= set(key) for smaller in found) and sample.is_unique(key):
                found.append(set(key))
                yield key


def _continues(sample: Sample, series: Series) -> bool:
    periods = sample.tuples(series.period)
    earlier = sample.size - periods.count(max(periods, key=_in_time))
    return earlier > 1 and len(successive_rows(sample, series)) >= _CONTINUING_SHARE * earlier


def _is_regular(sample: Sample, series: Series) -> bool:
    """Events may each have a date of their own too, but not at even steps."""
    values = sample.filled(series.period[0])
    try:
        days = sorted(date.fromisoformat(str(value)[:10]).toordinal() for value in values)
    except ValueError:  # years, months and the like
        return sample.size > 2 and not any(_is_epoch(value) for value in values)
    gaps = [later - earlier for earlier, later in pairwise(days)]
    steps = Counter(gap if gap < 28 else 30 * round(gap / 30) for gap in gaps if gap)
    return len(gaps) > 1 and max(steps.values(), default=0) >= _CONTINUING_SHARE * len(gaps)


def _is_epoch(value: Any) -> bool:
    return isinstance(value, int | float) and value > 1e8


def _in_time(period: tuple[Any, ...]) -> list[str]:
    return [str(part).zfill(4) for part in period]
