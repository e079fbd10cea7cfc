"""SQL Server has no read-only session, and no LIMIT. Nothing is ever committed."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection
from sqlglot import TokenType, exp, tokenize

from sqlagent.db.engines.adapter import Adapter, Reader
from sqlagent.sql.guard import guard


class SQLServer(Adapter):
    driver, extra, goes_stale = "mssql+pyodbc", "sqlserver", True
    explain = ""  # it would take EXPLAIN for a procedure's name, and then run the query

    @contextmanager
    def reading(self, connection: Connection, timeout: float) -> Iterator[Reader]:
        with super().reading(connection, timeout) as reader:
            execute = reader.execute
            reader.execute = lambda sql: execute(_with_unicode(_with_top(sql)))
            reader.deaf = hasattr(reader.cursor, "cancel")  # only then does listening for Ctrl-C help
            yield reader

    def cure(self, error: Exception) -> str | None:
        state = str(error.args[0]) if error.args else ""  # ODBC's SQLSTATE
        if state.startswith("IM"):
            return "Install Microsoft's ODBC driver, and name it with ?driver= in the URL."
        return "Check the server." if state.startswith("08") else None


def _with_top(sql: str) -> str:
    """Our own small queries end in LIMIT, as on every other engine."""
    if all(token.token_type != TokenType.LIMIT for token in tokenize(sql, "tsql")):
        return sql
    tree = guard(sql, "tsql")
    for group in tree.find_all(exp.Group):
        _spell_out_positions(group)
    for inner in tree.find_all(exp.Subquery):
        if not any(inner.this.args.get(clause) for clause in ("limit", "offset")):
            inner.this.set("order", None)  # it has no effect there, and SQL Server refuses it
    text = tree.sql("tsql", comments=False)
    guard(text, "tsql")
    return text


def _with_unicode(sql: str) -> str:
    """Without its N, '北京' would be read as '??' and find no row."""
    for token in reversed(tokenize(sql, "tsql")):
        if token.token_type == TokenType.STRING and not token.text.isascii():
            sql = f"{sql[: token.start]} N{sql[token.start :]}"
    return sql


def _spell_out_positions(group: exp.Group) -> None:
    outputs = group.parent_select.expressions if group.parent_select else []
    for key in list(group.expressions):
        if key.is_int and 0 < int(key.name) <= len(outputs):
            key.replace(outputs[int(key.name) - 1].unalias().copy())
