"""The ways to a table's rows that do not name it. They are looked up only where something is hidden."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sqlalchemy import Connection

from sqlagent.core.catalog import Catalog, Table
from sqlagent.db.reflect.listing import fetch
from sqlagent.sql.hiding.patterns import Place, places

# One that overloads a built-in name cannot be told from it. An immutable one promises to read no table.
_STORED_FUNCTIONS = {
    "postgres": """SELECT proname FROM pg_proc p WHERE provolatile <> 'i'
        AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e')
        EXCEPT SELECT proname FROM pg_proc WHERE pronamespace = 'pg_catalog'::regnamespace""",
    "duckdb": "SELECT lower(function_name) FROM duckdb_functions() GROUP BY ALL HAVING NOT bool_or(internal)",
    "mysql": """SELECT routine_name FROM information_schema.routines
        WHERE routine_type = 'FUNCTION' AND routine_schema = DATABASE()""",
}
_VIRTUAL_TABLES = "SELECT name, sql FROM sqlite_master WHERE type = 'table' AND NOT COALESCE(rootpage, 0)"
_NAME = r"""('(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^]]*]|[^\s,()]+)"""
_CONTENT = re.compile(rf"[(,\s]content\s*=\s*{_NAME}", re.I)
_WORDS_OF = re.compile(rf"\busing\W+(?:fts5vocab|fts4aux)\W*?\(\s*{_NAME}", re.I)
_STATISTICS = re.compile(r"\busing\W+(?:dbstat|sqlite_dbpage)\b", re.I)
# SQLite keeps the contents of a full-text or spatial table in ordinary tables that are named after it.
_SHADOW = re.compile(r"(.+)_(?:content|data|idx|docsize|stat|segments|segdir|node|rowid|parent)")


def with_indirect_reads(connection: Connection, catalog: Catalog) -> Catalog:
    if catalog.dialect == "sqlite":
        virtual = dict(fetch(connection, _VIRTUAL_TABLES))
        tables = (replace(table, shows=frozenset(_shown_by(table, virtual, catalog))) for table in catalog.tables)
        return replace(catalog, tables=tuple(tables))
    if catalog.dialect in _STORED_FUNCTIONS:
        names = fetch(connection, _STORED_FUNCTIONS[catalog.dialect])
        return replace(catalog, stored_functions=frozenset(name.lower() for (name,) in names))
    return catalog


def _shown_by(table: Table, virtual: dict[str, str], catalog: Catalog) -> Iterator[Place]:
    """`virtual` has the CREATE statement of each virtual table."""
    shadow = _SHADOW.fullmatch(table.name)
    if shadow and shadow[1] in virtual and (owner := catalog.table(shadow[1])):
        yield from places(owner)
    create = virtual.get(table.name, "")
    if indexed := _table_in(_CONTENT, create, catalog):
        yield from ((indexed.name, (indexed.column(own.name) or own).name) for own in table.columns)
    if index := _table_in(_WORDS_OF, create, catalog):
        yield from places(index)
    if _STATISTICS.search(create):
        yield from (place for other in catalog.tables if other.name not in virtual for place in places(other))


def _table_in(argument: re.Pattern[str], create: str, catalog: Catalog) -> Table | None:
    found = argument.search(create)
    if not found:
        return None
    name, mark = found[1], found[1][0]
    is_quoted = mark in "'\"`["
    return catalog.table(name[1:-1].replace(mark * 2, mark) if is_quoted else name)
