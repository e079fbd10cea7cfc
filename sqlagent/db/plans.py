"""Read an engine's plan. Its text may quote hidden names and stored values, so none of it leaves this file."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, inspect

from sqlagent.core.catalog import Table
from sqlagent.core.records import Rows

INDEXED_ENGINES = ("sqlite", "postgres", "mysql")  # the others scan columns, and gain little or nothing from an index
_REPEATED = {
    "sqlite": r"CORRELATED \w+ SUBQUERY",
    "mysql": "DEPENDENT SUBQUERY",
    "postgres": r"(?<!hashed )SubPlan \d+\)|'SubPlan'",
}


@dataclass(frozen=True)
class Plan:
    scanned: frozenset[str] = frozenset()  # the tables or aliases, in lower case, that no index narrows
    repeats_subquery: bool = False


def read_plan(rows: Rows, dialect: str, names: Collection[str]) -> Plan:
    """`names` are those that the query itself uses. Others, such as the tables behind a view, are dropped."""
    scanned = {name.lower() for name in _scanned(rows, dialect)} & {name.lower() for name in names}
    text = str(rows.rows)
    repeats = dialect in _REPEATED and re.search(_REPEATED[dialect], text) and "hashed SubPlan" not in text
    return Plan(frozenset(scanned), bool(repeats))


def leading_columns(connection: Connection, table: Table) -> frozenset[str]:
    """The columns that an index of the table starts with."""
    if connection.dialect.name == "sqlite":  # SQLAlchemy passes over an index that has an expression in it
        listing = "SELECT c.name FROM pragma_index_list(?) i, pragma_index_info(i.name) c WHERE c.seqno = 0"
        first = list(connection.exec_driver_sql(listing, (table.bare_name,)).scalars())
    else:
        indexes = inspect(connection).get_indexes(table.bare_name, table.schema or None)
        first = [index["column_names"][0] for index in indexes if index["column_names"]]
    first += [key[0] for key in (table.primary_key, *table.unique) if key]
    return frozenset(column.name for name in first if name and (column := table.column(name)))


def _scanned(rows: Rows, dialect: str) -> Iterator[str]:
    if dialect == "sqlite":
        for *_, step in rows.rows:
            if found := re.match(
                r"SCAN (.+?)(?: USING .*| LEFT-JOIN)?$|SEARCH (.+?) USING AUTOMATIC|SEARCH (\S+)$", step
            ):
                yield found[1] or found[2] or found[3]
    elif dialect == "mysql":
        steps = (dict(zip(rows.columns, row, strict=True)) for row in rows.rows)
        yield from (str(step.get("table")) for step in steps if step.get("type") in ("ALL", "index"))
    elif dialect == "postgres":
        yield from _postgres_scans(rows.rows[0][0][0]["Plan"])
    else:
        text = "\n".join(str(cell) for row in rows.rows for cell in row)
        yield from re.findall(r'(?i)"table" ?: "(?:[^"]*\.)?([^".]+)"', text)


def _postgres_scans(step: dict[str, Any]) -> Iterator[str]:
    if "Relation Name" in step and "Index Cond" not in step and "Recheck Cond" not in step:
        yield step["Alias"]
        yield step["Relation Name"]
    for inner in step.get("Plans", ()):
        yield from _postgres_scans(inner)
