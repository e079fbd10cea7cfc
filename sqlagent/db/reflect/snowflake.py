"""Every schema of one Snowflake database, with each name in the letter case in which it is stored."""

from typing import Any

from sqlalchemy import Connection

from sqlagent.core.errors import SetupError
from sqlagent.db.reflect.listing import KeyRow, Listing, TableRow, fetch
from sqlagent.db.reflect.statements import view_query
from sqlagent.sql.quoting import quote

_OWN = "table_schema <> 'INFORMATION_SCHEMA'"
_TABLES = f"""SELECT table_schema, table_name, table_type, comment, row_count
FROM information_schema.tables WHERE {_OWN} ORDER BY 1, 2"""
_VIEWS = f"SELECT table_schema, table_name, view_definition FROM information_schema.views WHERE {_OWN}"
_COLUMNS = f"""SELECT table_schema, table_name, column_name, data_type, numeric_precision, numeric_scale, is_nullable,
  comment FROM information_schema.columns WHERE {_OWN} ORDER BY table_schema, table_name, ordinal_position"""


def signs(connection: Connection) -> object:
    return listing(connection).without_estimates()


def listing(connection: Connection) -> Listing:
    [(database, schema)] = fetch(connection, "SELECT CURRENT_DATABASE(), CURRENT_SCHEMA()")
    if not database:
        raise SetupError("The Snowflake role may use no such database. Write snowflake://user@account/database/schema.")
    found = Listing(schema or "", database)
    views = {row[:2]: view_query(row[2] or "", "snowflake") for row in fetch(connection, _VIEWS)}
    for owner, name, kind, comment, rows in fetch(connection, _TABLES):
        found.tables.append(TableRow(owner, name, kind.endswith("VIEW"), comment, views.get((owner, name)), rows))
    found.add_columns([_column(*row) for row in fetch(connection, _COLUMNS)])
    found.keys = _keys(connection, database)
    return found


def _column(*row: Any) -> tuple[Any, ...]:
    schema, table, name, declared, precision, scale, nullable, comment = row
    family = declared
    if declared == "NUMBER":  # which is also what INT is stored as
        declared, family = (f"NUMBER({precision},{scale})", "decimal") if scale else ("BIGINT", "bigint")
    return schema, table, name, declared, family, nullable == "YES", comment, ""


def _keys(connection: Connection, database: str) -> list[KeyRow]:
    def shown(kind: str) -> list[Any]:
        sql = f"SHOW {kind} KEYS IN DATABASE {quote(database, 'snowflake')}"
        rows = connection.exec_driver_sql(sql, execution_options={"no_parameters": True}).mappings()
        return sorted(rows, key=lambda row: row["key_sequence"])

    keys = []
    for role in ("primary", "unique"):
        for row in shown(role.upper()):
            keys.append(KeyRow(row["schema_name"], row["table_name"], row["constraint_name"], role, row["column_name"]))
    for row in shown("IMPORTED"):
        if row["pk_database_name"] == database:
            own = (row["fk_schema_name"], row["fk_table_name"], row["fk_name"], "foreign", row["fk_column_name"])
            keys.append(KeyRow(*own, row["pk_schema_name"], row["pk_table_name"], row["pk_column_name"]))
    return keys
