"""One catalog from those of several sources, with each column's type as DuckDB will hold it."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from sqlagent.core.caches import digest
from sqlagent.core.catalog import MAIN, Catalog, Column, Kind, Table
from sqlagent.core.cells import is_number
from sqlagent.core.errors import SetupError
from sqlagent.core.notes import SkippedTable
from sqlagent.db.reflect.listing import kind_named
from sqlagent.db.single import SingleSource
from sqlagent.sql.moments import has_offset, is_duration

_USUAL_TYPES = {"integer": "BIGINT", "number": "DOUBLE", "text": "VARCHAR", "boolean": "BOOLEAN", "other": "VARCHAR"}
_DECIMAL = re.compile(r"(?:numeric|decimal|number)\((\d+), ?(\d+)\)", re.I)
_WIDEST_DECIMAL = 38
_ZONED = re.compile(r"with (local )?time zone|(?<!_n)tz\b|offset", re.I)  # Snowflake's TIMESTAMP_NTZ has no zone
_OTHER_TYPES = {
    "uuid": "UUID",
    "json": "JSON",
    "jsonb": "JSON",
    "bytea": "BLOB",
    "blob": "BLOB",
}


@dataclass(frozen=True)
class Origin:
    """Where a table of the one catalog is held, and what it is called there."""

    source: str
    table: Table


def outer_name(source: str, catalog: Catalog, name: str) -> str:
    """What the one catalog calls a source's table. The table need not be listed."""
    table = catalog.table(name) or Table(name, ())
    schema = _schema(source, table)
    return f"{schema}.{table.bare_name}" if schema else table.bare_name


def combined(catalogs: Mapping[str, Catalog]) -> tuple[Catalog, dict[str, Origin]]:
    """The columns still have their own engines' types."""
    tables: list[Table] = []
    origins: dict[str, Origin] = {}
    skipped: list[SkippedTable] = []
    for source, catalog in catalogs.items():
        skipped += [replace(each, name=outer_name(source, catalog, each.name)) for each in catalog.skipped]
        for own in catalog.tables:
            table = _renamed(source, catalog, own)
            if table.name in origins:
                other = origins[table.name].source
                raise SetupError(f"The sources {other} and {source} would both have {table.name}. Rename one source.")
            tables.append(table)
            origins[table.name] = Origin(source, own)
    uses = Counter(table.bare_name.lower() for table in tables)
    tables = [replace(table, is_only_one=uses[table.bare_name.lower()] == 1) for table in tables]
    unqualified = tuple(table.name for table in tables if table.schema and table.is_only_one)
    fingerprint = digest(*((source, catalog.fingerprint) for source, catalog in catalogs.items()))
    whole = Catalog("duckdb", tuple(tables), tuple(skipped), MAIN, fingerprint=fingerprint, unqualified=unqualified)
    return whole, origins


def with_duckdb_types(catalog: Catalog, origins: Mapping[str, Origin], members: Mapping[str, SingleSource]) -> Catalog:
    tables = []
    for table in catalog.tables:
        origin = origins[table.name]
        columns = tuple(_retyped(column, origin.table, members[origin.source]) for column in table.columns)
        tables.append(replace(table, columns=columns))
    return replace(catalog, tables=tuple(tables))


def _schema(source: str, table: Table) -> str:
    schema = table.schema_among(source)
    return "" if schema == MAIN else schema


def _renamed(source: str, catalog: Catalog, table: Table) -> Table:
    name = outer_name(source, catalog, table.name)
    keys = tuple(replace(key, table=name, target=outer_name(source, catalog, key.target)) for key in table.foreign_keys)
    # A view's text is in its own engine's words and names.
    return replace(
        table, name=name, schema=_schema(source, table), foreign_keys=keys, definition="", engine=catalog.dialect
    )


def _retyped(column: Column, table: Table, member: SingleSource) -> Column:
    dialect = member.catalog.dialect
    if dialect == "duckdb":
        return column
    if dialect == "sqlite" and column.kind in ("date", "boolean", "other"):
        held_as, kind = _by_its_values(column, table, member)
        return replace(column, type=held_as, kind=kind, expression="")
    return replace(column, type=_duckdb_type(column, dialect), expression="")


def _by_its_values(column: Column, table: Table, member: SingleSource) -> tuple[str, Kind]:
    """In SQLite a declared type promises nothing."""
    seen = member.profile(table.name, column.name)
    is_empty_date = column.kind == "date" and not seen.common
    is_zoned = any(has_offset(str(value)) for value in seen.common)  # SQLite applies it, and DuckDB's cast drops it
    if column.kind == "boolean" and {0, 1}.issuperset(seen.common):
        return "BOOLEAN", "boolean"
    if seen.storage == "date":
        return "DATE", "date"
    if (seen.storage == "timestamp" and not is_zoned) or is_empty_date:
        return "TIMESTAMP", "date"
    if seen.common and all(isinstance(value, int) for value in seen.common):
        return "BIGINT", "integer"
    if seen.common and all(map(is_number, seen.common)):
        return "DOUBLE", "number"
    return ("BLOB", "other") if column.type == "BLOB" else ("VARCHAR", "text")


def _duckdb_type(column: Column, dialect: str) -> str:
    declared = column.type.lower()
    if declared.endswith("[]"):
        item = declared.removesuffix("[]")
        return f"{_duckdb_type(replace(column, type=item, kind=kind_named(item)), dialect)}[]"
    if column.kind == "date":
        is_a_day = "time" not in declared and dialect != "oracle"
        return "DATE" if is_a_day else "TIMESTAMPTZ" if _ZONED.search(declared) else "TIMESTAMP"
    if declared == "money" and dialect == "postgres":
        return "DECIMAL(20,3)"  # its widest amount, with the decimals of any currency
    digits = _DECIMAL.match(declared)
    if digits and dialect != "sqlite" and int(digits[2]) <= int(digits[1]) <= _WIDEST_DECIMAL:
        return f"DECIMAL({digits[1]},{digits[2]})"
    if is_duration(column, dialect):
        return "INTERVAL"
    if column.kind == "other" and declared.partition("(")[0] in ("time", "time without time zone"):
        return "TIME"
    return _OTHER_TYPES.get(declared, "VARCHAR") if column.kind == "other" else _USUAL_TYPES[column.kind]
