"""MySQL's and MariaDB's schema, from `information_schema`, which lists only what the account has some right to."""

from sqlalchemy import Connection

from sqlagent.db.reflect.listing import KeyRow, Listing, TableRow, fetch

_TABLES = "table_schema, table_name, table_type LIKE '%VIEW', IF(table_type LIKE '%VIEW', '', table_comment)"
_VIEWS = "table_schema, table_name, view_definition"
_COLUMNS = """table_schema, table_name, column_name, column_type, column_type, is_nullable = 'YES', column_comment,
  generation_expression"""
_UNIQUE = "table_schema, table_name, index_name, IF(index_name = 'PRIMARY', 'primary', 'unique'), column_name"
_FOREIGN = """table_schema, table_name, constraint_name, 'foreign', column_name,
  referenced_table_schema, referenced_table_name, referenced_column_name"""
_SOURCES = {
    _TABLES: "tables WHERE table_type <> 'SEQUENCE'",
    _VIEWS: "views WHERE TRUE",
    _COLUMNS: "columns WHERE privileges LIKE '%select%'",
    _UNIQUE: "statistics WHERE non_unique = 0",
    _FOREIGN: "key_column_usage WHERE referenced_table_name IS NOT NULL",
}


def signs(connection: Connection) -> object:
    sums = (f"(SELECT SUM(CRC32(CONCAT_WS('|', {fields}))) {_source(connection, fields)})" for fields in _SOURCES)
    return fetch(connection, f"SELECT DATABASE(), {', '.join(sums)}")


def listing(connection: Connection) -> Listing:
    def rows(fields: str, order: str, more: str = "") -> list[tuple]:
        return fetch(connection, f"SELECT {fields}{more} {_source(connection, fields)} ORDER BY {order}")

    found = Listing(connection.dialect.default_schema_name or "")
    queries = {(schema, name): query for schema, name, query in rows(_VIEWS, "1")}
    for schema, name, is_view, comment, size in rows(_TABLES, "1, 3, 2", ", table_rows"):
        found.tables.append(TableRow(schema, name, is_view, comment, queries.get((schema, name)), size))
    found.add_columns(rows(_COLUMNS, "ordinal_position"))
    found.keys = [KeyRow(*row) for row in rows(_UNIQUE, "3, seq_in_index") + rows(_FOREIGN, "3, ordinal_position")]
    return found


def _source(connection: Connection, fields: str) -> str:
    # The server looks into one database only where the condition is this plain.
    named = connection.dialect.default_schema_name
    scope = "= DATABASE()" if named else "NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')"
    return f"FROM information_schema.{_SOURCES[fields]} AND table_schema {scope}"
