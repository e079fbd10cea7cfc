"""A first knowledge base, from what the catalog and the data's profile tell."""

from collections.abc import Collection
from contextlib import suppress

from sqlagent.core.catalog import Column, ColumnProfile, Table
from sqlagent.core.errors import QueryError
from sqlagent.core.joins import ForeignKey
from sqlagent.core.words import words
from sqlagent.knowledge.names import Names
from sqlagent.knowledge.records import ColumnInfo, Join, Knowledge, TableInfo
from sqlagent.knowledge.usable import usable
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import quote, quote_table

_UNITS = {word: word for word in ("cents", "pence", "percent", "seconds", "minutes", "hours", "days", "bytes")}
_UNITS |= {word: word for word in ("kg", "km", "cm", "mm", "grams", "miles", "milliseconds")}
_UNITS |= {word: word.upper() for word in ("usd", "eur", "gbp", "cny", "jpy")}
_UNITS |= {"pct": "percent", "ms": "milliseconds", "sec": "seconds", "secs": "seconds", "mins": "minutes"}
_CODED = frozenset(("status", "state", "type", "kind", "code", "flag", "category", "level", "priority", "状态", "类型"))
_MOST_CODES = 12
_STORAGE = {
    "epoch_seconds": "Unix time in seconds",
    "epoch_milliseconds": "Unix time in milliseconds",
    "numeric_text": "a number stored as text",
    "date": "a date stored as text",
    "timestamp": "a date and time stored as text",
}


def outline(data: Data, known: Knowledge, hidden: Collection[str] = ()) -> Knowledge:
    """The joins that `known` lacks, and the tables and columns of which there is something to say."""
    names, known = Names(data.catalog, hidden), usable(known, data.catalog, hidden)

    def comment(table: Table, text: str) -> str:
        return "" if names.reveals(table.name, text) else text

    tables = {}
    for table in data.catalog.tables:
        old = known.tables.get(table.name)
        new = (column for column in table.columns if not old or column.name not in old.columns)
        found = {column.name: _column(table, column, comment(table, column.description), data) for column in new}
        info = TableInfo(
            description="" if old else comment(table, table.description),
            columns={name: said for name, said in found.items() if said != ColumnInfo()},
        )
        if info != TableInfo():
            tables[table.name] = info
    joined = {(join.table, frozenset(join.columns)) for join in known.joins}
    keys = (key for table in data.catalog.tables for key in table.foreign_keys)
    joins = (_join(key) for key in keys if (key.table, frozenset(key.columns)) not in joined)
    return Knowledge(tables=tables, joins=tuple(joins))


def _join(key: ForeignKey) -> Join:
    return Join(table=key.table, columns=key.columns, target=key.target, target_columns=key.target_columns)


def _column(table: Table, column: Column, comment: str, data: Data) -> ColumnInfo:
    if table.is_key(column.name):
        return ColumnInfo(description=comment)
    profile, last = data.profile(table.name, column.name), (words(column.name) or [""])[-1]
    # A column that is declared a date needs no word, unless it holds numbers.
    evident = column.kind == "date" and profile.storage in ("date", "timestamp")
    storage = "" if evident else _STORAGE.get(profile.storage or "", "")
    return ColumnInfo(
        description="; ".join(filter(None, (comment, storage))),
        unit=_UNITS.get(last, "") if column.is_numeric and not storage else "",
        codes=dict.fromkeys(_codes(table, column, profile, data), ""),
    )


def _codes(table: Table, column: Column, profile: ColumnProfile, data: Data) -> list[str]:
    """A few values that repeat and do not explain themselves."""
    values = profile.common
    if not 0 < profile.distinct <= _MOST_CODES or profile.is_unique:
        return []
    numbers = all(type(value) is int for value in values) and _CODED.intersection(words(column.name))
    letters = all(isinstance(value, str) and 0 < len(value) < 3 and value.isascii() for value in values)
    if not numbers and not letters:
        return []
    if not profile.complete:  # the first rows are often old, and lack the codes for what is still under way
        name, source = quote(column.name, data.catalog.dialect), quote_table(table, data.catalog.dialect)
        with suppress(QueryError):
            found = data.execute(f"SELECT DISTINCT {name} FROM {source} WHERE {name} IS NOT NULL", _MOST_CODES + 1)
            values = tuple(row[0] for row in found.rows)
    codes = sorted(map(str, values), key=lambda code: (len(code), code))
    return codes if 1 < len(codes) <= _MOST_CODES else []
