"""When a table's rows happened, where no definition says so."""

from itertools import islice

from sqlagent.core.catalog import Column, Table
from sqlagent.core.joins import rings
from sqlagent.core.words import stems, words
from sqlagent.metrics.clock import clock_of
from sqlagent.metrics.naming import has_word
from sqlagent.sql.data import Data

_SIDE_DATES = "birth dob updated modified deleted due end expiry termination cancelled last"
_DOCUMENTS = "order invoice sale transaction payment booking"
_CALENDARS = ({"date"}, {"dates"}, {"calendar"}, {"time"}, {"days"})
_COARSENESS = {"day": 0, "month": 1, "year": 2}


def own_date(data: Data, table: Table) -> tuple[Table, Column] | None:
    return next(iter(date_columns(data, table)), None)


def date_columns(data: Data, table: Table) -> list[tuple[Table, Column]]:
    """The likeliest first. A parent's date counts only for its own lines: a sale is not dated by a sign-up."""
    ranked = []
    for distance, holder in [(0, table), *((1, parent) for parent in _dating_parents(data, table))]:
        for column in holder.columns:
            seen = data.profile(holder.name, column.name)
            is_declared = column.kind == "date"
            if has_word(column.name, _SIDE_DATES) or not (is_declared or seen.distinct):
                continue
            if clock := clock_of(data, holder, column):
                missing = round(seen.nulls / max(seen.rows, 1), 1)
                ranked.append(((_COARSENESS[clock.finest], distance, seen.distinct < 2, missing), holder, column))
    return [(holder, column) for _, holder, column in sorted(ranked, key=lambda entry: entry[0])]


def is_calendar(table: Table) -> bool:
    return set(words(table.bare_name)) - {"dim", "d"} in _CALENDARS


def _dating_parents(data: Data, table: Table) -> list[Table]:
    nearest = (name for ring in islice(rings([table.name], data.catalog.parent_keys), 1, 2) for name in ring)
    parents = filter(None, map(data.catalog.table, nearest))
    return [parent for parent in parents if _holds_lines_of(table, parent) or is_calendar(parent)]


def _holds_lines_of(table: Table, parent: Table) -> bool:
    return set(stems(parent.bare_name)) < set(stems(table.bare_name)) or has_word(parent.bare_name, _DOCUMENTS)
