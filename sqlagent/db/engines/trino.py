"""Trino: a read-only transaction, whose id we must carry ourselves."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine
from sqlglot import TokenType, tokenize

from sqlagent.core.errors import SetupError
from sqlagent.db.engines.adapter import Adapter, Reader, driver_connection, server_limit_ms

_BAD_QUERY = ("GENERIC_INTERNAL_ERROR", "COMPILER_ERROR", "OPTIMIZER_TIMEOUT", "EXCEEDED_")
# Trino counts these among a user's errors. A coordinator that was restarted knows no earlier transaction.
_BROKEN_OFF = ("ABANDONED_QUERY", "ADMINISTRATIVELY_KILLED", "TRANSACTION_CONFLICT", "UNKNOWN_TRANSACTION")


class Trino(Adapter):
    driver = extra = "trino"
    explain = "EXPLAIN (TYPE IO, FORMAT JSON)"  # other forms name a table in its connector's own way

    def create(self, url: URL) -> Engine:
        return create_engine(url.set(query={"source": "sqlagent", **url.query}), max_overflow=-1)

    @contextmanager
    def reading(self, connection: Connection, timeout: float) -> Iterator[Reader]:
        from trino.dbapi import Cursor

        raw = driver_connection(connection)
        session, request = raw._client_session, raw._create_request()
        before = session.properties, session.transaction_id
        cursor = Cursor(raw, request, legacy_primitive_types=raw.legacy_primitive_types)
        session.transaction_id = _begin(request)
        try:
            session.properties = {"query_max_run_time": f"{server_limit_ms(timeout)}ms", **session.properties}
            yield Reader(lambda sql: cursor.execute(_unterminated(sql)), cursor, cursor.cancel)
        finally:
            with suppress(Exception):
                cursor.cancel()  # closing the connection would leave the query running
            with suppress(Exception):
                cursor.execute("ROLLBACK").fetchall()
            session.properties, session.transaction_id = before

    def cure(self, error: Exception) -> str | None:
        from trino import exceptions

        if isinstance(error, exceptions.TrinoQueryError):
            if error.error_name in _BROKEN_OFF:
                return "The cluster broke the query off. Try again."
            at_fault = error.error_type == "USER_ERROR" or (error.error_name or "").startswith(_BAD_QUERY)
            return None if at_fault else "Check the cluster and its catalog."
        lost = isinstance(error, exceptions.OperationalError | exceptions.HttpError | OSError)
        return "Check the address and the account, and that the cluster is running." if lost else None

    def message(self, error: Exception) -> str:
        return str(getattr(error, "message", error))


def _begin(request: Any) -> str:
    """The client's own transactions can write, and it forgets the id of one that is begun as text."""
    response, found = request.post("START TRANSACTION READ ONLY"), None
    while True:
        found = response.headers.get("X-Trino-Started-Transaction-Id", found)
        if not (following := request.process(response).next_uri):
            break
        response = request.get(following)
    if not found:
        raise SetupError("Trino began no read-only transaction. Check that no proxy drops its X-Trino headers.")
    return str(found)


def _unterminated(sql: str) -> str:
    """Trino takes no closing semicolon."""
    tokens = tokenize(sql, "trino") if ";" in sql else []
    while tokens and tokens[-1].token_type == TokenType.SEMICOLON:
        sql = sql[: tokens.pop().start]
    return sql
