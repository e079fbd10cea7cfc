"""The schema as a model reads it."""

from collections.abc import Sequence

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.metrics.samples import per_table
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import literal, quote, quote_table, short_name

_MOST_LISTED = 6
_STORAGE_NOTES = {"epoch_seconds": "Unix time in seconds", "epoch_milliseconds": "Unix time in milliseconds"}


def fitting_tables(catalog: Catalog, linked: Sequence[Table], most_columns: int) -> list[Table]:
    """The whole schema if it fits, which keeps the prompt's start stable. Otherwise the linked tables, best
    first, with those that join them."""
    if _columns(catalog.tables) <= most_columns:
        return list(catalog.tables)
    chosen: dict[str, Table] = {}
    for table in linked or catalog.tables:
        path = catalog.path(chosen, table.name) or []
        bridges = [catalog.table(end) for key in path for end in (key.table, key.target)] if len(path) <= 3 else []
        grown = chosen | {each.name: each for each in (table, *bridges) if each}
        if chosen and _columns(list(grown.values())) > most_columns:
            break
        chosen = grown
    return list(chosen.values())


def outline(table: Table, columns: Sequence[Column], dialect: str) -> str:
    """For a small model, on which every token costs time: names alone."""
    return f"{short_name(table.name, dialect)}({', '.join(short_name(column.name, dialect) for column in columns)})"


def create_table(table: Table, data: Data, samples: bool) -> str:
    """For a capable model: types, keys, the team's notes and, where they may be shared, a few values."""
    dialect = data.catalog.dialect

    def names(columns: Sequence[str]) -> str:
        return ", ".join(quote(name, dialect) for name in columns)

    lines, sampled = [], _sample_notes(data, table) if samples else {}
    for column in table.columns:
        notes = [field_note(column, dialect)]
        notes += sampled.get(column.name, ())
        note = " ".join("; ".join(filter(None, notes)).split())
        lines.append(f"{quote(column.name, dialect)} {column.type}".strip() + (f", -- {note}" if note else ","))
    lines += [f"PRIMARY KEY ({names(table.primary_key)}),"] if table.primary_key else []
    for key in table.foreign_keys:
        if parent := data.catalog.table(key.target):
            target = f"{quote_table(parent, dialect)} ({names(key.target_columns)})"
            lines.append(f"FOREIGN KEY ({names(key.columns)}) REFERENCES {target},")
    about = f" -- {' '.join(table.description.split())}" if table.description else ""
    return "\n  ".join([f"CREATE TABLE {quote_table(table, dialect)} ({about}", *lines]).removesuffix(",") + "\n);"


def field_note(column: Column, dialect: str) -> str:
    codes = ", ".join(f"{literal(code, dialect)} = {meaning}" for code, meaning in column.codes.items())
    return "; ".join(filter(None, (" ".join(column.description.split()), column.unit and f"in {column.unit}", codes)))


def stored_note(table: Table, column: Column, data: Data) -> str:
    profile = data.profile(table.name, column.name)
    if profile.storage in _STORAGE_NOTES:
        return _STORAGE_NOTES[profile.storage]
    texts = [value for value in profile.common if isinstance(value, str) and len(value) <= 40]
    shown = texts if profile.distinct <= _MOST_LISTED else texts[:2]
    listed = ", ".join(literal(value, data.catalog.dialect) for value in shown)
    if not shown:
        return ""
    if len(shown) < profile.distinct:
        return f"such as {listed}, among others"
    return f"all values: {listed}" if profile.complete else f"such as {listed}, and perhaps others"


@per_table
def _sample_notes(data: Data, table: Table) -> dict[str, tuple[str, str]]:
    return {each.name: (stored_note(table, each, data), _null_note(table, each, data)) for each in table.columns}


def _null_note(table: Table, column: Column, data: Data) -> str:
    profile = data.profile(table.name, column.name)
    if not profile.nulls:
        return ""
    percent = min(max(round(100 * profile.nulls / profile.rows), 1), 100 if profile.nulls == profile.rows else 99)
    return f"{percent}% NULL" if profile.complete else f"{percent}% NULL in the first rows"


def _columns(tables: Sequence[Table]) -> int:
    return sum(len(table.columns) for table in tables)
