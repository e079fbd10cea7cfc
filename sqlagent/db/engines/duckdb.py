"""DuckDB: a read-only file, cut off from other files, the network and extensions."""

import tempfile
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine

from sqlagent.core.errors import RefusedError
from sqlagent.db.engines.adapter import Adapter, Reader, driver_connection

_LOCK_DOWN = """SET temp_directory = '{}'; SET autoinstall_known_extensions = false;
SET autoload_known_extensions = false; SET enable_external_access = false; SET lock_configuration = true"""
_opening = threading.Lock()  # connections to one file share their settings


class DuckDB(Adapter):
    def create(self, url: URL) -> Engine:
        import duckdb
        from duckdb_sqlalchemy import ConnectionWrapper

        def connect() -> ConnectionWrapper:
            spill = Path(tempfile.gettempdir()) / f"sqlagent-{uuid.uuid4().hex}"  # not beside the user's file
            with _opening:
                # The agent's name keeps us from sharing, and so locking, a connection of the user's own.
                raw = duckdb.connect(str(url.database), read_only=True, config={"custom_user_agent": "sqlagent"})
                if raw.execute("SELECT current_setting('lock_configuration')").fetchall() != [(True,)]:
                    raw.execute(_LOCK_DOWN.format(str(spill).replace("'", "''")))
            return ConnectionWrapper(raw)

        return create_engine(url, creator=connect, poolclass=NullPool)  # an open reader would lock writers out

    @contextmanager
    def reading(self, connection: Connection, timeout: float, prefix: str = "") -> Iterator[Reader]:
        import duckdb

        raw = driver_connection(connection)

        def execute(sql: str) -> None:
            # A read-only transaction would still allow COPY TO, over the database's own file too.
            if [statement.type for statement in raw.extract_statements(sql)] != [duckdb.StatementType.SELECT]:
                raise RefusedError("The session is read-only: it runs one SELECT at a time.", "not_read_only")
            raw.execute(prefix + sql)

        raw.execute("BEGIN TRANSACTION READ ONLY")
        try:
            yield Reader(execute, raw, raw.interrupt, deaf=True)
        finally:
            raw.execute("ROLLBACK")

    @contextmanager
    def planning(self, connection: Connection, timeout: float) -> Iterator[Reader]:
        with self.reading(connection, timeout, "EXPLAIN (FORMAT JSON) ") as reader:
            yield reader

    def cure(self, error: Exception) -> str | None:
        if type(error).__name__ == "ConnectionException":
            return "Close this program's other connection to it, or pass that connection's Engine."
        if type(error).__name__ in ("IOException", "FatalException"):
            return "Check the file, and that no other program has it open for writing."
        return None

    def message(self, error: Exception) -> str:
        return str(error).split("\n\nLINE ")[0]
