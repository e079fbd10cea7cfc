"""MySQL and MariaDB: a read-only session, an unbuffered cursor, and KILL from a second connection."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine

from sqlagent.db.engines.adapter import CONNECT_SECONDS, Adapter, Reader, driver_connection, server_limit_ms

# Under these modes, and those that imply them, the server would read a query otherwise than the guard does.
_OTHER_READINGS = frozenset(
    ("ANSI_QUOTES", "NO_BACKSLASH_ESCAPES", "PIPES_AS_CONCAT", "ANSI", "DB2", "MAXDB", "MSSQL", "ORACLE", "POSTGRESQL")
)
_UNSAFE_OPTIONS = ("local_infile", "client_flag")  # the flags can allow several statements at once
_DATE_TYPES, _BIT_TYPE, _BINARY_FLAG = (7, 10, 12), 16, 128  # as the protocol numbers them
_OUTAGES = frozenset((1021, 1030, 1034, 1040, 1045, 1047, 1053, 1194, 1195, 1226, 1927, 2002, 2003, 2006, 2013))
_CONFLICTS = frozenset((1205, 1213, 1317, 1412))  # with a lock, a cluster's other node, an administrator or an ALTER


class MySQL(Adapter):
    driver, extra, goes_stale = "mysql+pymysql", "mysql", True
    explain = "EXPLAIN FORMAT=TRADITIONAL"

    def create(self, url: URL) -> Engine:
        url = url.set(query={"connect_timeout": str(CONNECT_SECONDS), "charset": "utf8mb4", **url.query})
        return create_engine(url.difference_update_query(_UNSAFE_OPTIONS), pool_pre_ping=True, max_overflow=-1)

    @contextmanager
    def reading(self, connection: Connection, timeout: float) -> Iterator[Reader]:
        raw, dialect = driver_connection(connection), connection.dialect
        limit = server_limit_ms(timeout)
        # Lower limits would silently drop rows, and the end of a GROUP_CONCAT.
        wanted: dict[str, Any] = {"sql_select_limit": 2**64 - 1, "group_concat_max_len": 2**30}
        if getattr(dialect, "is_mariadb", False):
            wanted |= {"tx_read_only": 1, "max_statement_time": limit / 1000}
        else:
            wanted |= {"transaction_read_only": 1, "max_execution_time": limit}
        names = ["sql_mode", *wanted]
        [(thread, *values)] = _run(raw, f"SELECT CONNECTION_ID(), {', '.join(f'@@{name}' for name in names)} LIMIT 1")
        wanted["sql_mode"] = ",".join(mode for mode in values[0].split(",") if mode not in _OTHER_READINGS)
        streaming = getattr(dialect, "_sscursor", None)
        cursor = raw.cursor(streaming) if streaming else raw.cursor()
        execute = partial(_start, cursor) if dialect.driver == "pymysql" else cursor.execute
        reader = Reader(execute, cursor, lambda: _kill(connection.engine, thread))
        try:
            _set(raw, wanted)
            _run(raw, "START TRANSACTION READ ONLY")
            yield reader
        except dialect.loaded_dbapi.Error:
            reader.finished = True  # an error ends the result
            raise
        finally:
            if reader.finished:
                try:
                    cursor.close()
                    raw.rollback()
                    _set(raw, dict(zip(names, values, strict=True)))
                except Exception:
                    _abandon(connection, raw)
            else:
                _abandon(connection, raw)
                with suppress(Exception):
                    reader.interrupt()

    def cure(self, error: Exception) -> str | None:
        code = error.args[0] if error.args else None
        if code in _CONFLICTS:
            return "The server broke the query off for other work. Try again."
        return "Check the server." if code in _OUTAGES else None

    def message(self, error: Exception) -> str:
        return str(error.args[-1] if error.args else error)


def _start(cursor: Any, sql: str) -> None:
    """Reads a zero date as NULL and a BIT as a number, in this result alone: the connection may be the user's."""
    cursor.execute(sql)
    result = cursor._result  # noqa: SLF001 (PyMySQL has no public way to a column's flags)
    for place, field in enumerate(result.fields if cursor.description else ()):
        encoding, convert = result.converters[place]
        if field.type_code in _DATE_TYPES and encoding and convert:
            result.converters[place] = (encoding, partial(_date_or_none, convert))
        elif field.type_code == _BIT_TYPE:
            result.converters[place] = (None, partial(_bits_as_number, bool(field.flags & _BINARY_FLAG)))


def _date_or_none(convert: Callable[[str], object], text: str) -> object:
    return None if text.startswith("0000-00-00") else convert(text)


def _bits_as_number(is_computed: bool, bits: bytes) -> int:
    """MariaDB sends a stored BIT as bytes, and a computed one, such as its MAX, as digits."""
    return int(bits) if is_computed and bits.isdigit() else int.from_bytes(bits, "big")


def _run(raw: Any, sql: str, *parameters: object) -> Any:
    with closing(raw.cursor()) as cursor:
        cursor.execute(sql, parameters or None)
        return cursor.fetchall() if cursor.description else ()


def _set(raw: Any, variables: dict[str, Any]) -> None:
    _run(raw, "SET " + ", ".join(f"SESSION {name} = %s" for name in variables), *variables.values())


def _abandon(connection: Connection, raw: Any) -> None:
    """Hang up, since PyMySQL would read every remaining row to close the cursor."""
    if result := getattr(raw, "_result", None):
        result.unbuffered_active = result.has_next = False
    connection.invalidate()


def _kill(engine: Engine, thread: int) -> None:
    pool = engine.pool.recreate()  # a user's own pool may have no connection to spare
    try:
        with closing(pool.connect()) as other:
            _run(other, f"KILL QUERY {thread}")
    finally:
        pool.dispose()
