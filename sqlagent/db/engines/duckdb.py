"""DuckDB: a read-only file, cut off from other files, the network and extensions."""

import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine

from sqlagent.core.errors import RefusedError
from sqlagent.db.engines.adapter import Adapter, Reader, driver_connection

# Connections to one file must agree on every setting. By default DuckDB would spill beside the user's file.
_SETTINGS: dict[str, Any] = {
    "temp_directory": str(Path(tempfile.gettempdir()) / f"sqlagent-{uuid.uuid4().hex}"),
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "enable_external_access": False,
    "lock_configuration": True,
}


class DuckDB(Adapter):
    def create(self, url: URL) -> Engine:
        import duckdb
        from duckdb_sqlalchemy import ConnectionWrapper

        def connect() -> ConnectionWrapper:
            return ConnectionWrapper(duckdb.connect(str(url.database), read_only=True, config=_SETTINGS))

        return create_engine(url, creator=connect, poolclass=NullPool)  # an open reader would lock writers out

    @contextmanager
    def reading(self, connection: Connection, timeout: float) -> Iterator[Reader]:
        import duckdb

        raw = driver_connection(connection)

        def execute(sql: str) -> None:
            # A read-only transaction would still allow COPY TO, over the database's own file too.
            if [statement.type for statement in raw.extract_statements(sql)] != [duckdb.StatementType.SELECT]:
                raise RefusedError("The session is read-only: it runs one SELECT at a time.", "not_read_only")
            raw.execute(sql)

        raw.execute("BEGIN TRANSACTION READ ONLY")
        try:
            yield Reader(execute, raw, raw.interrupt)
        except RuntimeError as error:
            if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
                raw.interrupt()
                raise KeyboardInterrupt from None
            raise
        finally:
            raw.execute("ROLLBACK")

    def cure(self, error: Exception) -> str | None:
        if type(error).__name__ == "ConnectionException":
            return "Close this program's other connection to it, or pass that connection's Engine."
        if type(error).__name__ in ("IOException", "FatalException"):
            return "Check the file, and that no other program has it open for writing."
        return None

    def message(self, error: Exception) -> str:
        return str(error).split("\n\nLINE ")[0]
