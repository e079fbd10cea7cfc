"""Every database of a ClickHouse server, each as a schema. Its primary keys only sort rows, so none is read."""

import re

from sqlalchemy import Connection

from sqlagent.db.reflect.listing import Listing, TableRow, fetch

_OWN = "lower(database) NOT IN ('system', 'information_schema') AND database <> ''"
# Reading a queue's table takes its messages. `.inner` tables hold the rows of materialized views.
_TABLES = f"""SELECT database, name, engine = 'View', comment, as_select, total_rows FROM system.tables
WHERE {_OWN} AND NOT startsWith(name, '.inner')
  AND engine NOT IN ('Kafka', 'RabbitMQ', 'NATS', 'FileLog', 'S3Queue', 'AzureQueue') ORDER BY 1, 2"""
_COLUMNS = f"SELECT database, table, name, type, comment FROM system.columns WHERE {_OWN} ORDER BY 1, 2, position"
_WRAPPED = re.compile(r"(?:(?:LowCardinality|Nullable)\()*(\w+)")
_FAMILIES = ((r"U?Int\d+", "int"), (r"B?Float|Decimal", "decimal"), ("Date", "date"), ("(Fixed)?String|Enum", "text"))


def signs(connection: Connection) -> object:
    return listing(connection).without_estimates()


def listing(connection: Connection) -> Listing:
    [(default,)] = fetch(connection, "SELECT currentDatabase()")
    found = Listing(default)
    found.tables = [TableRow(*row) for row in fetch(connection, _TABLES)]
    for database, table, name, declared, comment in fetch(connection, _COLUMNS):
        nullable = "Nullable(" in declared
        found.add_columns([(database, table, name, declared, _family(declared), nullable, comment, "")])
    return found


def _family(declared: str) -> str:
    bare = _WRAPPED.findall(declared)[0]
    return next((family for pattern, family in _FAMILIES if re.match(pattern, bare)), bare)
