"""Hold a knowledge base against the live data."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from sqlagent.core.catalog import Column, Table
from sqlagent.core.errors import QueryError
from sqlagent.core.joins import ForeignKey
from sqlagent.knowledge.annotate import stored_code
from sqlagent.knowledge.expressions import qualified
from sqlagent.knowledge.load import title
from sqlagent.knowledge.names import Names, Stale
from sqlagent.knowledge.records import Example, Filter, Join, Knowledge, Metric
from sqlagent.knowledge.usable import usable
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import literal, quote, quote_table

_CODE = re.compile(r"`([^`\n]+)`")
_DOTTED = re.compile(r"(?<![\w./@-])[^\W\d]\w*(?:\.[^\W\d]\w*)+(?![\w(/])")
_NOT_A_NAME = re.compile(r".*\.(md|ya?ml|csv|xlsx?|json|sql|py|js|txt|pdf|toml|html|db|com|org|net|io)", re.I)


@dataclass(frozen=True, order=True)
class Fault:
    file: str
    line: int
    message: str


def check_knowledge(knowledge: Knowledge, data: Data, hidden: Collection[str] = ()) -> list[Fault]:
    """Every fault, in order of file and line."""
    names, fit = Names(data.catalog, hidden), usable(knowledge, data.catalog, hidden)
    found = [*fit.warnings, *_codes(knowledge, names, data), *_mentions(knowledge, names)]
    entries: tuple[Join | Metric | Filter | Example, ...] = (*fit.joins, *fit.metrics, *fit.filters, *fit.examples)
    for entry in entries:
        try:
            _run(entry, names, data)
        except (Stale, QueryError) as error:
            found.append(f"{fit.places.get(entry, '')}: {title(entry)}: {str(error).rstrip('.')}.")
    return sorted({_fault(text) for text in found if not names.reveals(text)})


def _fault(text: str) -> Fault:
    place = re.match(r"(.*?):(\d+): (.*)", text, re.DOTALL)
    return Fault(place[1], int(place[2]), place[3]) if place else Fault("", 0, text)


def _run(entry: Join | Metric | Filter | Example, names: Names, data: Data) -> None:
    if isinstance(entry, Example):
        data.execute(entry.sql, 1)
    elif isinstance(entry, Join):
        _run_join(entry, names, data)
    elif isinstance(entry, Filter):
        if not _finds(f"{_from(entry.table, [entry.sql], names)} WHERE {entry.sql}", data):
            raise Stale("no row meets it")
    else:
        for form in entry.forms:
            rows = _from(form.table, [form.sql, form.where], names) + f" WHERE {form.where}" * bool(form.where)
            if len(data.execute(f"SELECT {form.sql} {rows}", 2).rows) > 1:
                raise Stale("it gives many figures, and must give one")
            if form.where and not _finds(rows, data):
                raise Stale("no row meets its condition")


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


def _from(name: str, expressions: list[str], names: Names) -> str:
    """A FROM clause for a term's table, and for the others that its expressions name."""
    dialect, own = names.catalog.dialect, names.table(name)
    clause, joined = f"FROM {quote_table(own, dialect)}", [own.name]
    for other in (table for sql in expressions if sql for table in qualified(sql, own, names)[1]):
        if (path := names.catalog.path(joined, other.name)) is None:
            raise Stale(f"no join leads from '{own.name}' to '{other.name}'. Add one under 'joins'")
        for key in path:
            joined.append(key.target if key.table in joined else key.table)
            clause += f" JOIN {quote_table(names.table(joined[-1]), dialect)} ON {_on(key, names)}"
    return clause


def _on(key: ForeignKey, names: Names) -> str:
    def name(table: str, column: str) -> str:
        return ".".join(quote(part, names.catalog.dialect) for part in (names.table(table).bare_name, column))

    pairs = zip(key.columns, key.target_columns, strict=True)
    return " AND ".join(f"{name(key.table, own)} = {name(key.target, other)}" for own, other in pairs)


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
