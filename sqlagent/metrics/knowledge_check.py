"""Hold a knowledge base against the live data."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from sqlagent.core.catalog import Column, Table
from sqlagent.core.errors import QueryError
from sqlagent.knowledge.annotate import stored_code
from sqlagent.knowledge.load import title
from sqlagent.knowledge.names import Names, Stale
from sqlagent.knowledge.records import Example, Filter, Formula, Join, Knowledge, Metric
from sqlagent.knowledge.usable import usable
from sqlagent.metrics.definitions import Definitions
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.running import fetch_query
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import literal, quote, quote_table

_CODE = re.compile(r"`([^`\n]+)`")
_DOTTED = re.compile(r"(?<![\w./@-])[^\W\d]\w*(?:\.[^\W\d]\w*)+(?![\w(/])")
_NOT_A_NAME = re.compile(r".*\.(md|ya?ml|csv|xlsx?|json|sql|py|js|txt|pdf|toml|html|db|com|org|net|io)", re.I)

_Entry = Join | Metric | Formula | Filter | Example


@dataclass(frozen=True, order=True)
class Fault:
    file: str
    line: int
    message: str


def check_knowledge(knowledge: Knowledge, data: Data, hidden: Collection[str] = ()) -> list[Fault]:
    """Every fault, in order of file and line."""
    names, fit = Names(data.catalog, hidden), usable(knowledge, data.catalog, hidden)
    found = [*fit.warnings, *_codes(knowledge, names, data), *_mentions(knowledge, names)]
    entries: tuple[_Entry, ...] = (*fit.joins, *fit.metrics, *fit.formulas, *fit.filters, *fit.examples)
    for entry in entries:
        try:
            _run(entry, fit, names, data)
        except (Stale, QueryError) as error:
            found.append(f"{fit.places.get(entry, '')}: {title(entry)}: {str(error).rstrip('.')}.")
    return sorted({_fault(text) for text in found if not names.reveals(text)})


def _fault(text: str) -> Fault:
    place = re.match(r"(.*?):(\d+): (.*)", text, re.DOTALL)
    return Fault(place[1], int(place[2]), place[3]) if place else Fault("", 0, text)


def _run(entry: _Entry, fit: Knowledge, names: Names, data: Data) -> None:
    if isinstance(entry, Example):
        data.execute(entry.sql, 1)
    elif isinstance(entry, Join):
        _run_join(entry, names, data)
    elif isinstance(entry, Filter):
        if not _has_rows(entry.table, entry.sql, data):
            raise Stale("no row meets it")
    elif isinstance(entry, Formula):
        _run_metric(entry, fit, data)
    else:
        for form in entry.forms:
            alone = entry.model_copy(update=dict(form) | {"variants": ()})
            _run_metric(alone, Knowledge(metrics=(alone,)), data)
            if form.where and not _has_rows(form.table, form.where, data):
                raise Stale("no row meets its condition")


def _run_metric(metric: Metric | Formula, known: Knowledge, data: Data) -> None:
    """Over all its rows; and by year, if it has a date of its own or compares periods."""
    query, definitions = MetricQuery(metrics=(metric.name,)), Definitions(known)
    try:
        fetch_query(query, data, definitions)
        needs_periods = bool(metric.time)
    except QueryError as error:
        if error.code != "bad_query":
            raise
        needs_periods = True
    if needs_periods:
        fetch_query(replace(query, by=("year",)), data, definitions, 1)


def _has_rows(table: str, condition: str, data: Data) -> bool:
    rows = Metric(name="rows", table=table, sql="COUNT(*)", where=condition)
    outcome = fetch_query(MetricQuery(metrics=(rows.name,)), data, Definitions(Knowledge(metrics=(rows,))))
    return bool(outcome.result.rows[0][0])


def _run_join(join: Join, names: Names, data: Data) -> None:
    dialect = names.catalog.dialect
    table, target = (quote_table(names.table(name), dialect) for name in (join.table, join.target))
    keys = [quote(name, dialect) for name in join.target_columns]
    given = " AND ".join(f"{key} IS NOT NULL" for key in keys)
    if _finds(f"FROM {target} WHERE {given} GROUP BY {', '.join(keys)} HAVING COUNT(*) > 1", data):
        raise Stale("its target is not unique, so it would repeat rows. Join from the many to the one")
    own = [f"a.{quote(name, dialect)}" for name in join.columns]
    on = " AND ".join(f"{column} = b.{key}" for column, key in zip(own, keys, strict=True))
    matches = _finds(f"FROM {table} a JOIN {target} b ON {on}", data)
    if not matches and _finds(f"FROM {table} a WHERE {own[0]} IS NOT NULL", data):
        raise Stale("it matches no rows")


def _finds(rows: str, data: Data) -> bool:
    return bool(data.execute(f"SELECT 1 AS found {rows} LIMIT 1", 1).rows)


def _codes(knowledge: Knowledge, names: Names, data: Data) -> Iterator[str]:
    for written, about in knowledge.tables.items():
        table = names.find(written)
        for name, info in about.columns.items():
            if table and (column := table.column(name)):
                absent = [c for c in info.codes if not _is_stored(stored_code(c, column.kind), table, column, data)]
                if absent:
                    place = knowledge.places.get((written, name), "")
                    yield f"{place}: no row of '{table.name}.{column.name}' holds the code {', '.join(absent)}."


def _is_stored(code: Any, table: Table, column: Column, data: Data) -> bool:
    # A column with no declared type holds numbers as well as text.
    codes = {code, stored_code(code, "number")} if column.kind == "other" else {code}
    if codes & set(data.profile(table.name, column.name).common):
        return True
    if isinstance(code, str) and (column.is_numeric or column.kind == "boolean") and data.catalog.dialect != "sqlite":
        return False
    dialect = data.catalog.dialect
    rows = f"FROM {quote_table(table, dialect)} WHERE {quote(column.name, dialect)} = {literal(code, dialect)}"
    try:
        return _finds(rows, data)
    except QueryError as error:
        return error.code == "timeout"  # no proof that it is absent; any other error says that it does not fit


def _mentions(knowledge: Knowledge, names: Names) -> Iterator[str]:
    """Each `table.column` that Markdown sets as code, or gives as a note's title."""
    for note in knowledge.notes:
        for code in (*_CODE.findall(note.text), *([note.title] if names.find(note.title.rpartition(".")[0]) else [])):
            for name in _DOTTED.findall(re.sub(r"'[^']*'", "", code)):
                written, _, column = name.rpartition(".")
                alias = name != code and not names.find(written) and re.search(rf"(?i)\s{written}(?![\w.])", code)
                if not names.find(name) and not alias and (names.find(written) or not _NOT_A_NAME.fullmatch(name)):
                    try:
                        names.column(names.table(written), column)
                    except Stale as error:
                        yield f"{note.source}: {error}."
