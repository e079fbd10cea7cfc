"""The typed query: what is asked, in the names that a team and its catalog use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import date
from difflib import get_close_matches
from typing import Any, Self

from sqlagent.core.calendar import GRAINS, Span
from sqlagent.core.errors import SetupError

_LISTS = ("metrics", "by", "where", "order", "per")
_MOST_ENTRIES = 50
_LONGEST_ENTRY = 20_000


@dataclass(frozen=True)
class MetricQuery:
    metrics: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    period: str | tuple[str | None, str | None] | None = None  # in words, or the first and last day
    order: tuple[str, ...] = ()
    limit: int | None = None
    per: tuple[str, ...] = ()

    @classmethod
    def of(cls, parts: Mapping[str, Any]) -> Self:
        """From a program's arguments. One entry may stand for a list of one, and None for nothing."""
        known = [each.name for each in fields(cls)]
        for name in parts.keys() - known:
            close = get_close_matches(str(name), known, n=1)
            cure = f"Did you mean {close[0]}?" if close else f"Use {', '.join(known)}."
            raise SetupError(f"A query has no part '{str(name)[:40]}'. {cure}")
        lists = {name: _entries(name, parts.get(name)) for name in _LISTS}
        return cls(**lists, period=_period(parts.get("period")), limit=_limit(parts.get("limit")))

    @property
    def grain(self) -> str:
        """The length of period that it is split by, if any."""
        return next((entry for entry in self.by if entry in GRAINS), "")

    def to_dict(self) -> dict[str, Any]:
        """The parts that are given, as arguments of `query`."""
        parts = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in parts.items() if value}


def as_period(days: Span) -> tuple[str | None, str | None]:
    return None if days.first == date.min else str(days.first), None if days.last == date.max else str(days.last)


def _entries(name: str, given: Any) -> tuple[str, ...]:
    entries = () if given is None else (given,) if isinstance(given, str) else given
    is_list = isinstance(entries, Sequence) and all(isinstance(each, str) and each.strip() for each in entries)
    if not is_list:
        raise SetupError(f"{name} must be a list of texts, none of them empty.")
    if len(entries) > _MOST_ENTRIES or any(len(each) > _LONGEST_ENTRY for each in entries):
        raise SetupError(f"{name} is too long. Give at most {_MOST_ENTRIES} entries of {_LONGEST_ENTRY:,} characters.")
    return tuple(dict.fromkeys(each.strip() for each in entries))


def _period(given: Any) -> str | tuple[str | None, str | None] | None:
    if not isinstance(given, list | tuple):
        return _day(given)
    if len(given) != 2:
        raise SetupError('period takes one period, such as "2025-Q1", or two: the first and the last day.')
    first, last = map(_day, given)
    return (first, last) if first or last else None


def _day(given: Any) -> str | None:
    if isinstance(given, date):
        return f"{given:%Y-%m-%d}"
    if isinstance(given, bool) or not isinstance(given, str | int | None):
        raise SetupError('period must be text, such as "2025-Q1", or a list of the first and the last day.')
    return None if given is None else str(given).strip() or None


def _limit(given: Any) -> int | None:
    is_count = isinstance(given, int) and not isinstance(given, bool) and 0 < given < 2**31
    if given is not None and not is_count:
        raise SetupError(f"limit must be a whole number above 0, not {str(given)[:40]!r}.")
    return given
