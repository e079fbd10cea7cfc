"""Put what a team says of its tables, columns and joins into the catalog."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from sqlagent.core.catalog import Catalog, Column, Kind, Table
from sqlagent.core.joins import ForeignKey
from sqlagent.knowledge.load import combined
from sqlagent.knowledge.names import Names, Stale
from sqlagent.knowledge.records import ColumnInfo, Knowledge, Note, TableInfo

_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}
_Info = TypeVar("_Info", TableInfo, ColumnInfo)


def annotate(knowledge: Knowledge, catalog: Catalog, hidden: Collection[str] = ()) -> Catalog:
    """The catalog with descriptions, labels, synonyms, units, codes and joins filled in."""
    names = Names(catalog, hidden)
    tables, _ = descriptions(knowledge, names)
    keys: dict[str, list[ForeignKey]] = {}
    for written in knowledge.joins:
        with suppress(Stale):
            join = names.join(written)
            keys.setdefault(join.table, []).append(ForeignKey(**dict(join)))
    return replace(catalog, tables=tuple(_table(t, tables.get(t.name), keys.get(t.name, [])) for t in catalog.tables))


def descriptions(
    knowledge: Knowledge, names: Names, warn: Callable[[tuple[str, str], Stale], object] = lambda key, error: None
) -> tuple[dict[str, TableInfo], list[Note]]:
    """The tables' entries in the catalog's spelling, and the notes that did not become a column's description."""
    tables: dict[str, TableInfo] = {}
    columns: dict[str, dict[str, ColumnInfo]] = {}

    def add(table: Table, column: Column, info: ColumnInfo) -> None:
        known = columns.setdefault(table.name, {})
        known[column.name] = combined(known[column.name], info) if column.name in known else info

    for written, about in knowledge.tables.items():
        if names.is_hidden(written):
            continue
        try:
            table = names.table(written)
        except Stale as error:
            warn((written, ""), error)
            continue
        tables[table.name] = combined(tables.get(table.name, TableInfo()), _discreet(about, table, names))
        for name, info in about.columns.items():
            try:
                add(table, names.column(table, name), _discreet(info, table, names))
            except Stale as error:
                warn((written, name), error)
    notes = []
    for note in (note for note in knowledge.notes if not names.reveals(note.title, note.text, note.section)):
        place = names.described_by(note)
        said = columns.get(place[0].name, {}).get(place[1].name) if place else None
        text = re.sub(r"^[`*_]*\s*([:：=]|[-–—]+)?\s*", "", note.text.partition(note.title)[2])
        if place and text and (not said or not said.description or said.draft):
            add(*place, ColumnInfo(description=text))
        else:
            notes.append(note)
    whole = {n: tables.get(n, TableInfo()).model_copy(update={"columns": columns.get(n, {})}) for n in tables | columns}
    return whole, notes


def stored_code(code: str, kind: Kind) -> Any:
    """A code as the column holds it: `01` is 1 among integers, and stays "01" among text."""
    if kind == "boolean":
        return _BOOLEANS.get(code.lower(), code)
    if kind in ("integer", "number"):
        for number in (int, float):
            with suppress(ValueError):
                return number(code)
    return code


def _discreet(info: _Info, table: Table, names: Names) -> _Info:
    """Without the parts that name something hidden."""
    kept: dict[str, Any] = {name: "" for name, v in info if v and isinstance(v, str) and names.reveals(table.name, v)}
    kept["synonyms"] = tuple(word for word in info.synonyms if not names.reveals(table.name, word))
    if isinstance(info, ColumnInfo):
        kept["codes"] = {code: text for code, text in info.codes.items() if not names.reveals(table.name, text)}
    return info.model_copy(update=kept)


def _table(table: Table, info: TableInfo | None, keys: list[ForeignKey]) -> Table:
    if keys:
        others = (old for old in table.foreign_keys if all(set(old.columns) != set(key.columns) for key in keys))
        table = replace(table, foreign_keys=tuple(dict.fromkeys((*others, *keys))))
    if info is None:
        return table
    return replace(
        table,
        description=info.description or table.description,
        synonyms=info.synonyms or table.synonyms,
        columns=tuple(_column(column, info.columns.get(column.name)) for column in table.columns),
    )


def _column(column: Column, info: ColumnInfo | None) -> Column:
    if info is None:
        return column
    return replace(
        column,
        description=info.description or column.description,
        label=info.label or column.label,
        synonyms=info.synonyms or column.synonyms,
        unit=info.unit or column.unit,
        codes={stored_code(code, column.kind): text for code, text in info.codes.items() if text} or column.codes,
    )
