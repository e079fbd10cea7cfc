"""What each engine's reader hands over: flat rows, in the order in which they are to be shown."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, types

from sqlagent.core.catalog import Column, Kind

Place = tuple[str, str]  # schema, table

_BY_NAME: tuple[tuple[str, Kind], ...] = (
    (r".*\]$", "other"),  # an array
    (r"bool|(tinyint|bit)\(1\)", "boolean"),
    (r"u?(tiny|small|medium|big|huge)?int(eger)?\b|year\b|bit\(", "integer"),
    (r"(numeric|decimal|real|double|float|money)\b", "number"),
    (r"date\b|datetime|timestamp", "date"),
    (r"((var)?char|character|(tiny|medium|long)?text|enum|set)\b", "text"),
)
_BY_CLASS: tuple[tuple[Any, Kind], ...] = (
    (types.Boolean, "boolean"),
    (types.Integer, "integer"),
    ((types.Numeric, types.Float), "number"),
    ((types.Date, types.DateTime), "date"),
    (types.String, "text"),
)


class TableRow(NamedTuple):
    schema: str
    name: str
    is_view: bool
    description: str | None = None
    definition: str | None = None
    estimated_rows: float | None = None
    fault: str | None = None  # why it cannot be read


class KeyRow(NamedTuple):
    """One column of a key."""

    schema: str
    table: str
    key: object  # tells a table's keys apart
    role: str  # "primary", "unique" or "foreign"
    column: str | None
    target_schema: str = ""
    target: str = ""
    target_column: str | None = None  # None stands for the target's primary key


@dataclass
class Listing:
    default_schema: str
    database: str = ""
    tables: list[TableRow] = field(default_factory=list)
    columns: dict[Place, list[Column]] = field(default_factory=dict)
    keys: list[KeyRow] = field(default_factory=list)
    on_path: list[Place] = field(default_factory=list)  # what a bare name reaches, where that is not one schema

    def without_estimates(self) -> "Listing":
        """What changes only when the schema does."""
        return replace(self, tables=[table._replace(estimated_rows=None) for table in self.tables])

    def add_columns(self, rows: list[tuple[Any, ...]]) -> None:
        for schema, table, name, declared, family, nullable, comment, expression in rows:
            declared = family if family == "money" else declared  # a domain of it needs the same casts
            column = Column(
                name, declared, kind_named(family), bool(nullable), comment or "", expression=expression or ""
            )
            self.columns.setdefault((schema, table), []).append(column)


def fetch(connection: Connection, sql: str) -> list[tuple[Any, ...]]:
    return [tuple(row) for row in connection.exec_driver_sql(sql, execution_options={"no_parameters": True}).all()]


def type_and_kind(found: types.TypeEngine[Any]) -> tuple[str, Kind]:
    kind: Kind = next((kind for family, kind in _BY_CLASS if isinstance(found, family)), "other")
    return "" if isinstance(found, types.NullType) else str(found), kind


@lru_cache(maxsize=1_024)
def kind_named(type_name: str) -> Kind:
    return next((kind for pattern, kind in _BY_NAME if re.match(pattern, type_name, re.I | re.S)), "other")
