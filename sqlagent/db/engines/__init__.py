"""Each engine's differences from `Adapter`, in a file of its own. None imports its driver until it is used."""

from sqlglot import Dialect

from sqlagent.core.errors import SetupError
from sqlagent.db.engines.adapter import Adapter
from sqlagent.db.engines.duckdb import DuckDB
from sqlagent.db.engines.mysql import MySQL
from sqlagent.db.engines.postgres import Postgres
from sqlagent.db.engines.sqlite import SQLite
from sqlagent.db.engines.trino import Trino

_ADAPTERS = {"sqlite": SQLite, "duckdb": DuckDB, "postgres": Postgres, "mysql": MySQL, "trino": Trino}
_DIALECTS = {"postgresql": "postgres", "mariadb": "mysql", "mssql": "tsql", "awsathena": "athena"}


def adapter_for(backend: str) -> Adapter:
    """By SQLAlchemy's name for the engine."""
    dialect = _DIALECTS.get(backend, backend)
    if dialect not in _ADAPTERS and not Dialect.get(dialect):
        raise SetupError(f"sqlagent cannot check the SQL of {backend}. Use one of: {', '.join(_ADAPTERS)}.")
    return _ADAPTERS.get(dialect, Adapter)(dialect)
