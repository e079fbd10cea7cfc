"""What is known about a database: its tables, keys and a profile of its values."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeVar

from sqlagent.core.joins import ForeignKey, shortest_chains
from sqlagent.core.notes import SkippedTable
from sqlagent.core.words import phrase, stems

Kind = Literal["integer", "number", "text", "date", "boolean", "other"]
Storage = Literal["date", "timestamp", "epoch_seconds", "epoch_milliseconds", "numeric_text"]
MAIN = "main"  # the source of this name is the default schema among several, so its tables keep their names
_PADDED = re.compile(r"(n?char|character|bpchar)\b(?! varying)", re.I)


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    kind: Kind
    nullable: bool = True
    description: str = ""  # the database's comment, or the knowledge base's
    # These four come from the knowledge base.
    label: str = ""
    synonyms: tuple[str, ...] = ()
    unit: str = ""
    codes: Mapping[Any, str] = field(default_factory=dict, hash=False)
    expression: str = ""  # what a generated column is computed from

    @property
    def spoken(self) -> str:
        return self.label or phrase(self.name)

    @property
    def in_cents(self) -> bool:
        return self.unit == "cents" or "cents" in phrase(self.name).split()

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("integer", "number")

    @property
    def is_padded(self) -> bool:
        """Whether some engines fill its text up with blanks, as in a CHAR(8)."""
        return bool(_PADDED.match(self.type))


@dataclass(frozen=True)
class Stack:
    """How a table is made of like files or sheets, each of which is a table of the same schema."""

    column: str  # says where each row came from
    labels: Mapping[str, str] = field(hash=False)  # that column's value, by each part's name without its schema
    is_series: bool  # the parts' names differ only in a number or a month, so the whole stands in for them
    left_out: tuple[str, ...]  # tables that resemble the parts


@dataclass(frozen=True)
class Table:
    name: str  # `orders` in the connection's default schema, and `archive.orders` in any other
    columns: tuple[Column, ...]
    primary_key: tuple[str, ...] = ()
    foreign_keys: tuple[ForeignKey, ...] = ()
    unique: tuple[tuple[str, ...], ...] = ()
    is_view: bool = False
    description: str = ""
    synonyms: tuple[str, ...] = ()
    schema: str = ""  # empty for the default schema
    definition: str = ""  # a view's query, where the account may read it
    estimated_rows: int | None = field(default=None, compare=False)  # the engine's guess, when the schema was read
    engine: str = ""  # among several sources, the dialect of the one that holds it
    stack: Stack | None = None
    is_only_one: bool = False  # among several sources, no other table has its bare name
    is_ruled: bool = False  # a row rule leaves out some of its rows, so `estimated_rows` must not be told
    shows: frozenset[tuple[str, str]] = frozenset()  # other tables' columns, as a full-text index shows them

    @property
    def bare_name(self) -> str:
        """The name without its schema."""
        return self.name.removeprefix(f"{self.schema}.") if self.schema else self.name

    @property
    def plain_name(self) -> str:
        """For people: without its source's name, unless that tells it from another table."""
        return self.bare_name if self.is_only_one else self.name

    @property
    def part_names(self) -> list[str]:
        prefix = f"{self.schema}." if self.schema else ""
        return [prefix + name for name in self.stack.labels] if self.stack else []

    def schema_among(self, source: str) -> str:
        """Its schema among several sources: `shop` for that source's default one, and `shop_archive` for another."""
        if source.lower() == MAIN:
            return self.schema or MAIN
        return f"{source}_{self.schema}" if self.schema else source

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return _spellings(self.columns)

    @cached_property
    def terms(self) -> frozenset[str]:
        """The words of its name and of its columns' names."""
        return frozenset(stems(" ".join((self.name, *(column.name for column in self.columns)))))

    def column(self, name: str) -> Column | None:
        return self._by_name.get(name) or self._by_name.get(name.lower())

    def is_key(self, column: str) -> bool:
        """Whether the column is part of the primary key or of a foreign key."""
        return column in self.primary_key or any(column in key.columns for key in self.foreign_keys)


@dataclass(frozen=True)
class Catalog:
    dialect: str  # as sqlglot names it
    tables: tuple[Table, ...]
    skipped: tuple[SkippedTable, ...] = ()
    default_schema: str = "main"
    database: str = ""  # the name that may stand before a schema's, on engines that have one
    fingerprint: str = field(default="", compare=False)  # changes when the schema does
    source: str = ""  # its name, if it is one of several sources
    unqualified: tuple[str, ...] = ()  # the tables of other schemas that a name without its schema also reaches
    unlisted: tuple[Table, ...] = ()  # the parts of a series, which only their own names reach
    set_aside: tuple[ForeignKey, ...] = ()  # declared keys that the data contradicts; no table lists them
    stored_functions: frozenset[str] = frozenset()  # in lower case. Known only where something is hidden

    @cached_property
    def _by_name(self) -> dict[str, Table]:
        return _spellings((*self._unlisted_with_keys, *self.tables))

    @cached_property
    def _unlisted_with_keys(self) -> list[Table]:
        """A part joins what its whole joins."""
        wholes = {name: table for table in self.tables for name in table.part_names}
        found = []
        for part in self.unlisted:
            shared = wholes[part.name].foreign_keys if part.name in wholes else ()
            keys = [replace(key, table=part.name) for key in shared if all(map(part.column, key.columns))]
            found.append(replace(part, foreign_keys=tuple(dict.fromkeys((*part.foreign_keys, *keys)))))
        return found

    def parts_of(self, table: Table) -> list[Table]:
        return [self._by_name[name] for name in table.part_names]

    def without_series_parts(self) -> "Catalog":
        """So that no search, prompt or overview takes one month's table for the year's."""
        parts = {name for table in self.tables if table.stack and table.stack.is_series for name in table.part_names}
        if not parts:
            return self
        listed = tuple(table for table in self.tables if table.name not in parts)
        return replace(self, tables=listed, unlisted=tuple(table for table in self.tables if table.name in parts))

    @cached_property
    def _by_bare_name(self) -> dict[str, Table]:
        """Where two differ only in case, each is found by its own spelling, and else the default schema's."""
        reached = set(self.unqualified)
        own = [table for table in self.tables if not table.schema]
        tables = [*(table for table in self._by_name.values() if table.name in reached), *own]
        return {table.bare_name.lower(): table for table in tables} | {table.bare_name: table for table in tables}

    def engine_of(self, table: Table) -> str:
        """The dialect of the engine that reads a table, which says what reading it costs."""
        return table.engine or self.dialect

    @cached_property
    def _edges(self) -> dict[str, list[ForeignKey]]:
        edges: dict[str, list[ForeignKey]] = {}
        for key in (key for table in self.tables for key in table.foreign_keys):
            for end in dict.fromkeys((key.table, key.target)):
                edges.setdefault(end, []).append(key)
        return edges | {part.name: list(part.foreign_keys) for part in self._unlisted_with_keys}

    def table(self, name: str, schema: str = "", database: str = "") -> Table | None:
        """By its name in the catalog, or by the parts that a query gives."""
        if database and database.lower() != self.database.lower():
            return None
        own = schema.lower() in ("", self.default_schema.lower())
        full = name if own else f"{schema}.{name}"
        found = self._by_name.get(full) or self._by_name.get(full.lower())
        if schema or (found and found.name == name):
            return found
        return self._by_bare_name.get(name) or found or self._by_bare_name.get(name.lower())

    def place(self, written: str) -> tuple[Table, Column] | None:
        """The column of `table.column`, though either name may hold a dot."""
        for cut in (place for place, mark in enumerate(written) if mark == "."):
            table = self.table(written[:cut])
            if table and (column := table.column(written[cut + 1 :])):
                return table, column
        return None

    def keys_of(self, table: str) -> list[ForeignKey]:
        """The foreign keys that leave or reach a table."""
        return self._edges.get(table, [])

    def path(self, starts: Collection[str], goal: str) -> list[ForeignKey] | None:
        """The shortest chain of keys from any of `starts` to `goal`."""
        found = shortest_chains(starts, [goal], self.keys_of)
        return list(found[0][1]) if found else None

    def parent_keys(self, table: str) -> list[ForeignKey]:
        """The foreign keys that leave a table."""
        return [key for key in self.keys_of(table) if key.table == table]


_Named = TypeVar("_Named", Column, Table)


def _spellings(items: Sequence[_Named]) -> dict[str, _Named]:
    """Any letter case finds a name. Where two differ only in case, each is found by its own spelling."""
    return {item.name.lower(): item for item in items} | {item.name: item for item in items}


@dataclass(frozen=True)
class ColumnProfile:
    """A column as seen in a table's first rows. It guides and never supplies a figure."""

    rows: int
    complete: bool  # whether those rows were the whole table
    nulls: int
    distinct: int
    common: tuple[Any, ...]  # the most frequent values, most frequent first
    storage: Storage | None  # how dates or numbers are really stored, where the values tell

    @property
    def is_unique(self) -> bool:
        return self.distinct == self.rows - self.nulls
