"""Each engine's differences from `Adapter`, in a file of its own. None imports its driver until it is used."""

from sqlglot import Dialect

from sqlagent.core.errors import SetupError
from sqlagent.db.engines.adapter import Adapter
from sqlagent.db.engines.bigquery import BigQuery
from sqlagent.db.engines.clickhouse import ClickHouse
from sqlagent.db.engines.duckdb import DuckDB
from sqlagent.db.engines.mysql import MySQL
from sqlagent.db.engines.postgres import Postgres
from sqlagent.db.engines.redshift import Redshift
from sqlagent.db.engines.snowflake import Snowflake
from sqlagent.db.engines.sql_server import SQLServer
from sqlagent.db.engines.sqlite import SQLite
from sqlagent.db.engines.trino import Trino

_ADAPTERS: dict[str, type[Adapter]] = {
    "sqlite": SQLite,
    "duckdb": DuckDB,
    "postgres": Postgres,
    "mysql": MySQL,
    "trino": Trino,
    "snowflake": Snowflake,
    "bigquery": BigQuery,
    "mssql": SQLServer,
    "redshift": Redshift,
    "clickhousedb": ClickHouse,
}
_SAME_AS = {"postgresql": "postgres", "mariadb": "mysql"}
_DIALECTS = {"mssql": "tsql", "clickhousedb": "clickhouse", "awsathena": "athena"}


def adapter_for(backend: str) -> Adapter:
    """By SQLAlchemy's name for the engine."""
    engine = _SAME_AS.get(backend, backend)
    dialect = _DIALECTS.get(engine, engine)
    if engine not in _ADAPTERS and not Dialect.get(dialect):
        raise SetupError(f"sqlagent cannot check the SQL of {backend}. Use one of: {', '.join(_ADAPTERS)}.")
    return _ADAPTERS.get(engine, Adapter)(dialect)
