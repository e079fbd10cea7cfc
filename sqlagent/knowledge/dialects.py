"""Knowledge that was written for one engine, in the SQL of several sources.

`name LIKE 'test%'` ignores case in SQLite and not in DuckDB, so unchanged it would keep other rows.
"""

import re
from typing import TypeVar

from sqlglot import exp

from sqlagent.core.errors import QueryError
from sqlagent.knowledge.records import Filter, Knowledge, Metric, Variant
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import quote_table
from sqlagent.sql.translation import parse, translate

_Defined = TypeVar("_Defined", Metric, Variant, Filter)
_IN_BACKTICKS = re.compile(r"`([^`]+)`")


def for_duckdb(known: Knowledge, data: Data) -> Knowledge:
    """`data` is the database that it was written for."""
    examples = (each.model_copy(update={"sql": _query(each.sql, data)}) for each in known.examples)
    notes = (each.model_copy(update={"text": prose_for_duckdb(each.text, data)}) for each in known.notes)
    changed = {
        "metrics": tuple(_defined(each, data) for each in known.metrics),
        "filters": tuple(_defined(each, data) for each in known.filters),
        "formulas": tuple(each.model_copy(update={"where": _expression(each.where, data)}) for each in known.formulas),
        "examples": tuple(examples),
        "notes": tuple(notes),
    }
    return known.model_copy(update=changed)


def prose_for_duckdb(text: str, data: Data) -> str:
    return _IN_BACKTICKS.sub(lambda found: f"`{_expression(found[1], data)}`", text)


def _defined(entry: _Defined, data: Data) -> _Defined:
    changed: dict[str, object] = {"sql": _expression(entry.sql, data, entry.table)}
    if not isinstance(entry, Filter):
        changed["where"] = _expression(entry.where, data, entry.table)
    if isinstance(entry, Metric):
        changed["variants"] = tuple(_defined(each, data) for each in entry.variants)
    return entry.model_copy(update=changed)


def _expression(sql: str, data: Data, table_name: str = "") -> str:
    """A name, or anything else that is no expression, stays as it is."""
    dialect, table = data.catalog.dialect, data.catalog.table(table_name)
    source = f" FROM {quote_table(table, dialect)}" if table else ""
    try:
        [written] = parse(f"SELECT {sql}{source}", dialect)
        if not written.find(exp.Func, exp.Binary) or "{" in sql:
            return sql
        for division in list(written.find_all(exp.Div)):  # a definition never divides by whole numbers
            division.set("this", exp.paren(division.this) * 1.0)
        [moved] = parse(_query(written.sql(dialect), data), "duckdb")
    except (QueryError, ValueError):
        return sql
    return ", ".join(output.sql("duckdb") for output in moved.expressions)


def _query(sql: str, data: Data) -> str:
    try:
        return translate(sql, data.catalog.dialect, "duckdb", data).sql
    except QueryError:
        return sql
