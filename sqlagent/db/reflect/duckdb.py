"""DuckDB's schema, from its metadata functions. Attached databases are left out."""

from sqlalchemy import Connection

from sqlagent.db.reflect.listing import KeyRow, Listing, TableRow, fetch
from sqlagent.db.reflect.statements import generated_columns, view_query

_OWN = "database_name = current_database()"
_RELATIONS = f"""SELECT schema_name, table_name, false AS is_view, comment, sql, estimated_size
FROM duckdb_tables() WHERE {_OWN} AND NOT internal
UNION ALL SELECT schema_name, view_name, true, comment, sql, NULL FROM duckdb_views() WHERE {_OWN} AND NOT internal"""
_COLUMNS = f"""SELECT schema_name, table_name, column_name, data_type, data_type, is_nullable, comment
FROM duckdb_columns() WHERE {_OWN} AND NOT internal ORDER BY column_index"""
_KEYS = f"""SELECT schema_name, table_name, constraint_index, lower(split_part(constraint_type, ' ', 1)),
  unnest(constraint_column_names), schema_name, referenced_table, unnest(referenced_column_names)
FROM (FROM duckdb_constraints() ORDER BY constraint_index)
WHERE {_OWN} AND constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY')"""
# `main` is searched last, whatever the `search_path` says.
_ON_PATH = f"""SELECT arg_min(schema_name, list_position(current_schemas(false) || ['main'], schema_name)),
  arg_min(table_name, list_position(current_schemas(false) || ['main'], schema_name))
FROM ({_RELATIONS}) WHERE in_search_path(current_database(), schema_name) GROUP BY lower(table_name)"""
_SIGNS = f"""SELECT current_database(), current_schema(), current_schemas(false)::TEXT,
(SELECT sum(hash(concat_ws('|', schema_name, table_name, comment, sql))) FROM ({_RELATIONS})),
(SELECT sum(hash(concat_ws('|', schema_name, table_name, column_name, data_type, comment)))
 FROM duckdb_columns() WHERE {_OWN} AND NOT internal)"""


def signs(connection: Connection) -> object:
    return fetch(connection, _SIGNS)


def listing(connection: Connection) -> Listing:
    found = Listing(*fetch(connection, "SELECT current_schema(), current_database()")[0])
    generated = {}
    for schema, name, is_view, comment, create, rows in fetch(connection, f"{_RELATIONS} ORDER BY 1, 3, 2"):
        definition = view_query(create or "", "duckdb") if is_view else None
        found.tables.append(TableRow(schema, name, is_view, comment, definition, rows))
        if not is_view and "GENERATED ALWAYS" in create:
            generated[schema, name] = generated_columns(create, "duckdb")
    found.add_columns([(*row, generated.get(row[:2], {}).get(row[2])) for row in fetch(connection, _COLUMNS)])
    found.keys = [KeyRow(*row) for row in fetch(connection, _KEYS)]
    found.on_path = fetch(connection, _ON_PATH)
    return found
