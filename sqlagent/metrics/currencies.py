"""The currency of a table's amounts."""

from itertools import islice

from sqlagent.core.catalog import Column, Table
from sqlagent.core.errors import QueryError
from sqlagent.core.joins import rings
from sqlagent.core.words import words
from sqlagent.db.previews import on_previews
from sqlagent.db.sampling import first_rows
from sqlagent.metrics.naming import has_word
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import quote

_CURRENCIES = ("USD", "EUR", "GBP", "CNY", "JPY")
_FARTHEST_PARENT = 3
_CHECKED_ROWS = 1_000_000


def currency_of(column: Column) -> str:
    """The code that its name or unit holds, if any."""
    said = {*words(column.name), *words(column.unit)}
    return next((code for code in _CURRENCIES if code.lower() in said), "")


def mixes_currencies(data: Data, table: Table) -> bool:
    """By the nearest table that says which currency a row is in."""
    for ring in islice(rings([table.name], data.catalog.parent_keys), _FARTHEST_PARENT + 1):
        tables = filter(None, map(data.catalog.table, ring))
        found = [
            (t, c) for t in tables for c in t.columns if _holds_currencies(data, t, c, is_own=t.name == table.name)
        ]
        if found:
            return any(_varies(data, holder, column) for holder, column in found)
    return False


def _holds_currencies(data: Data, table: Table, column: Column, is_own: bool) -> bool:
    if has_word(column.name, "currency ccy"):
        return column.kind != "number"
    values = data.profile(table.name, column.name).common if is_own and column.kind == "text" else ()
    are_codes = all(isinstance(value, str) and len(value) == 3 and value.isupper() for value in values)
    return are_codes and any(value in _CURRENCIES for value in values)


def _varies(data: Data, table: Table, column: Column) -> bool:
    profile = data.profile(table.name, column.name)
    if profile.distinct > 1 or profile.complete:
        return profile.distinct > 1
    # The first rows are often from before a second currency came.
    dialect = data.catalog.dialect
    head = first_rows(table, [f"{quote(column.name, dialect)} AS c"], _CHECKED_ROWS, dialect)
    try:
        return bool(on_previews(data, table).execute(f"SELECT COUNT(DISTINCT c) FROM ({head}) head").rows[0][0] > 1)
    except QueryError:
        return False
