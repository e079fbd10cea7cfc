"""The schema of one Trino catalog, or of one schema in it. Trino declares no keys."""

from typing import Any

from sqlalchemy import Connection

from sqlagent.core.errors import SetupError
from sqlagent.db.reflect.listing import Listing, TableRow, fetch
from sqlagent.sql.quoting import literal

_COLUMNS = "table_schema, table_name, column_name, data_type, data_type, is_nullable = 'YES', comment, ''"
_VIEWS = "table_schema, table_name, view_definition"
_MATERIALIZED = "schema_name, name, definition"
_COMMENTS = "schema_name, table_name, comment"


def signs(connection: Connection) -> object:
    sums = (f"(SELECT checksum(ROW({fields})) {source})" for fields, source in _sources(connection).items())
    return _scope(connection), fetch(connection, f"SELECT {', '.join(sums)}")


def listing(connection: Connection) -> Listing:
    def rows(fields: str, order: str = "1, 2") -> list[tuple[Any, ...]]:
        return fetch(connection, f"SELECT {fields} {_sources(connection)[fields]} ORDER BY {order}")

    catalog, schema = _scope(connection)
    found = Listing(schema, catalog)
    found.add_columns(rows(_COLUMNS, "ordinal_position"))
    queries = {row[:2]: row[2] for row in rows(_VIEWS) + rows(_MATERIALIZED)}
    comments = {row[:2]: row[2] for row in rows(_COMMENTS)}
    for place in sorted({*found.columns, *queries, *comments}, key=lambda place: (place[0], place in queries, place)):
        found.tables.append(TableRow(place[0], place[1], place in queries, comments.get(place), queries.get(place)))
    return found


def _scope(connection: Connection) -> tuple[str, str]:
    session: Any = connection.connection.dbapi_connection
    if not session.catalog or session.catalog == "system":  # the driver's default
        raise SetupError("The Trino URL names no catalog of data. Write it as trino://user@host:8080/catalog/schema.")
    return session.catalog.lower(), (session.schema or "").lower()


def _sources(connection: Connection) -> dict[str, str]:
    catalog, schema = _scope(connection)
    wanted = f"= {literal(schema, 'trino')}" if schema else "<> 'information_schema'"
    in_catalog = f"WHERE catalog_name = {literal(catalog, 'trino')} AND schema_name {wanted}"
    return {
        _COLUMNS: f"FROM information_schema.columns WHERE table_schema {wanted}",
        _VIEWS: f"FROM information_schema.views WHERE table_schema {wanted}",
        _MATERIALIZED: f"FROM system.metadata.materialized_views {in_catalog}",
        _COMMENTS: f"FROM system.metadata.table_comments {in_catalog}",
    }
