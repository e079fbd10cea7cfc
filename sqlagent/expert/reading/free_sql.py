"""SQL that a small model wrote for SQLite and in plain names, made fit for the database."""

from sqlglot import exp

from sqlagent.core.errors import QueryError
from sqlagent.expert.reading.vocabulary import Vocabulary
from sqlagent.expert.sqlite_view import SqliteView
from sqlagent.sql.data import Data
from sqlagent.sql.guard import guard
from sqlagent.sql.repairs import Repaired, complete_joins


def for_database(sql: str, data: Data, names: Vocabulary, question: str) -> Repaired:
    view = SqliteView(data)
    return view.for_engine(complete_joins(_in_real_names(sql, names), view, question), question)


def _in_real_names(sql: str, names: Vocabulary) -> str:
    try:
        tree = guard(sql, "sqlite")
    except QueryError:
        return sql  # running it will say why
    tables = {names.table_name(table.name): table for table in names.catalog.tables}
    read = [tables[node.name.lower()] for node in tree.find_all(exp.Table) if node.name.lower() in tables]
    columns = {
        names.column_name(table, each): each.name for table in (*tables.values(), *read) for each in table.columns
    }
    is_changed = False
    for name in tree.find_all(exp.Identifier):
        is_table = isinstance(name.parent, exp.Table) or name.arg_key == "table"
        table = tables.get(name.name.lower())
        real = (table and table.name) if is_table else columns.get(name.name.lower())
        if real and real.lower() != name.name.lower():
            name.set("this", real)
            name.set("quoted", True)
            is_changed = True
    return tree.sql("sqlite") if is_changed else sql
