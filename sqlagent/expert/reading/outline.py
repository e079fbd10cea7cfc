"""The tables as a small model reads them: one line each, with keys, dates and short lists of values."""

from collections.abc import Iterator, Sequence

from sqlagent.core.catalog import Column, Table
from sqlagent.expert.reading.vocabulary import Vocabulary
from sqlagent.metrics.columns import judged_quantities
from sqlagent.metrics.grain import document_of
from sqlagent.metrics.row_times import is_date
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import literal

_MOST_VALUES = 6
_LONGEST_VALUE = 24


def outline(tables: Sequence[Table], data: Data, names: Vocabulary, shares_values: bool) -> str:
    lines = []
    for table in tables:
        columns = (_column(table, column, data, names, shares_values) for column in table.columns)
        lines.append(f"{names.table_name(table.name)}({', '.join(columns)})")
    lines += [note for table in tables for note in _grain_notes(table, data, names)]
    is_one_sheet = len(data.catalog.tables) == 1
    if is_one_sheet and shares_values:
        lines += _size_notes(tables[0], data, names)
    return "\n".join(lines)


def _column(table: Table, column: Column, data: Data, names: Vocabulary, shares_values: bool) -> str:
    name = names.column_name(table, column)
    key = next((key for key in table.foreign_keys if key.columns[0] == column.name), None)
    if key:
        return f"{name} -> {names.table_name(key.target)}"
    if is_date(data, table, column):
        return f"{name} date"
    if column.codes:
        return f"{name} {'|'.join(literal(meaning, 'sqlite') for meaning in column.codes.values())}"
    values = _few_values(table, column, data) if shares_values else ""
    return " ".join(filter(None, [name, values, column.unit and f"in {column.unit}"]))


def _few_values(table: Table, column: Column, data: Data) -> str:
    profile = data.profile(table.name, column.name)
    is_flag = profile.distinct == 2 and set(profile.common) == {0, 1}
    are_short_texts = all(isinstance(value, str) and len(value) <= _LONGEST_VALUE for value in profile.common)
    is_category = are_short_texts and profile.distinct <= _MOST_VALUES and not profile.is_unique
    return "|".join(literal(value, "sqlite") for value in sorted(profile.common)) if is_flag or is_category else ""


def _grain_notes(table: Table, data: Data, names: Vocabulary) -> Iterator[str]:
    document = document_of(data, table)
    if document and not table.is_key(document.column) and (column := table.column(document.column)):
        yield f"A row of {names.table_name(table.name)} is one line of a {names.column_name(table, column)}."


def _size_notes(sheet: Table, data: Data, names: Vocabulary) -> Iterator[str]:
    """From the headings alone, a small model takes the profit for the sales as readily as any other amount."""
    amounts = [each for each in judged_quantities(data, sheet).values() if each.adds_up]
    if len(amounts) > 1:
        largest = max(amounts, key=lambda each: each.size)
        yield f"The largest amount is {names.column_name(sheet, largest.column)}."
