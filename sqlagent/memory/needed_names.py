"""The tables and columns that a memory needs, so that it goes quiet when one is hidden or gone."""

import re

from sqlagent.core.catalog import Catalog
from sqlagent.core.errors import QueryError
from sqlagent.sql.data import Data
from sqlagent.sql.names import unknown_columns, unknown_tables
from sqlagent.sql.query import Query

Names = tuple[tuple[str, str], ...]


def names_in_query(query: Query) -> Names:
    tables = [(s.table.name, "") for select in query.selects() for s in query.sources(select) if s.table]
    fields = filter(None, map(query.field, query.columns()))
    return tuple(dict.fromkeys([*tables, *((field.table.name, field.column.name) for field in fields)]))


def names_in_words(text: str, catalog: Catalog) -> Names:
    """A column that is named without its table is kept without one: any table may supply it."""
    text, found = text.lower(), list[tuple[str, str]]()

    def named(name: str) -> bool:
        name = name.lower()
        return name in text and bool(re.search(rf"(?<![a-z0-9_]){re.escape(name)}(?![a-z0-9_])", text))

    for table in catalog.tables:
        found += [(table.name, "")] * named(table.bare_name)
        for column in (column.name for column in table.columns if named(column.name)):
            found.append((table.name if named(f"{table.bare_name}.{column}") else "", column))
    return tuple(dict.fromkeys(found))


def missing(names: Names, catalog: Catalog) -> str:
    """The first of the names that the catalog lacks, if any."""
    for name, column in names:
        tables = filter(None, [catalog.table(name)] if name else catalog.tables)
        if not any(not column or table.column(column) for table in tables):
            return ".".join(filter(None, (name, column)))
    return ""


def fits(sql: str, data: Data) -> bool:
    """Whether SQL passes the guard and names only what is there."""
    try:
        query = Query(sql, data)
        return not [*unknown_tables(query), *unknown_columns(query)]
    except QueryError:
        return False
