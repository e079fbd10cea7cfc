"""Fetch the parts of a query from their sources, within a budget."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlglot import exp, parse_one

from sqlagent.core.catalog import MAIN, Catalog, Table
from sqlagent.core.errors import QueryError, RefusedError
from sqlagent.db.fetch import MAX_RESULT_BYTES
from sqlagent.db.several.catalog import Origin
from sqlagent.db.several.matching_keys import Tie, narrowed, ties_in
from sqlagent.db.several.remote import in_own_words
from sqlagent.db.several.splitting import Part, Splitter
from sqlagent.db.several.workbench import Workbench, quoted
from sqlagent.db.single import SingleSource
from sqlagent.sql.quoting import quote, quote_table

MOST_ROWS = 1_000_000
_MOST_KEYS, _MOST_KEY_CHARACTERS = 5_000, 60_000  # the guard limits a query's length
_KEY_TYPES = (("VARCHAR",), ("SMALLINT", "INTEGER", "BIGINT"))


@dataclass
class Fetcher:
    catalog: Catalog
    origins: Mapping[str, Origin]
    members: Mapping[str, SingleSource]
    workbench: Workbench

    def load_parts(self, tree: exp.Expr) -> str:
        """Gives the rest of the query, which reads the parts."""
        splitter = Splitter(tree, self.catalog, self.origins, self.members, self.workbench)
        rest = splitter.rest()
        ties, arrived = list(ties_in(rest)), dict[str, Part]()
        for part in sorted(splitter.parts, key=_size):
            query = part.query
            for tie in (tie for tie in ties if tie.part == part.name and tie.other in arrived):
                keys = self._keys(tie, part, arrived[tie.other])
                if keys is not None:
                    query = narrowed(query, list(dict(part.outputs)).index(tie.column), keys)
                    break
            sql = in_own_words(query, self.catalog, self.origins, self.members[part.source])
            if sql is None:
                raise QueryError(f"A part of the query cannot be put in the words of {part.source}.")
            self.workbench.load(part.name, part.outputs, self._rows(part.source, sql, part.tables), part.source)
            arrived[part.name] = part
        self.workbench.drop_stand_ins()
        return rest.sql("duckdb")

    def load_tables(self, named: set[tuple[str, Table]]) -> None:
        """Whole, each in the schema that is given with it, for a query that cannot be divided."""
        self.workbench.drop_stand_ins()
        for schema, table in named:
            source, outputs = self.origins[table.name].source, [(each.name, each.type) for each in table.columns]
            columns = ", ".join(quote(name, "duckdb") for name, _ in outputs)
            query = parse_one(f"SELECT {columns} FROM {quote_table(table, 'duckdb')}", dialect="duckdb")
            sql = in_own_words(query, self.catalog, self.origins, self.members[source])
            if sql is None:
                raise QueryError(f"The columns of {table.name} cannot be put in the words of {source}.")
            name = f"{quoted(schema or MAIN)}.{quoted(table.bare_name)}"
            self.workbench.load(name, outputs, self._rows(source, sql, (table,)), source)

    def _keys(self, tie: Tie, part: Part, other: Part) -> list[Any] | None:
        """None where they are too many, or of a type that engines write in different ways."""
        types = {dict(part.outputs)[tie.column], dict(other.outputs)[tie.other_column]}
        if not any(types.issubset(family) for family in _KEY_TYPES):
            return None
        keys = self.workbench.values(other.name, tie.other_column, _MOST_KEYS + 1)
        is_short = len(keys) <= _MOST_KEYS and len(repr(keys)) <= _MOST_KEY_CHARACTERS
        return keys if is_short and all(str(key).isprintable() for key in keys) else None

    def _rows(self, source: str, sql: str, tables: tuple[Table, ...]) -> list[tuple[Any, ...]]:
        try:
            result = self.members[source].execute(sql, MOST_ROWS)
        except QueryError as error:
            if error.code == "result_too_large":
                raise _too_large(tables) from None
            raise
        if result.truncated:
            raise _too_large(tables)
        return result.rows


def _size(part: Part) -> float:
    return max(math.inf if table.estimated_rows is None else table.estimated_rows for table in part.tables)


def _too_large(tables: tuple[Table, ...]) -> RefusedError:
    names = ", ".join(table.name for table in tables)
    return RefusedError(
        f"This query would copy more of {names} than is allowed: {MOST_ROWS:,} rows or {MAX_RESULT_BYTES >> 20} MB. "
        "Filter or aggregate it first. For larger joins, put the sources behind Trino and connect to that.",
        "too_large",
    )
