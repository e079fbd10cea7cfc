"""The names that people give to dialects."""

import re

from sqlglot.dialects import DIALECT_MODULE_NAMES

from sqlagent.core.errors import SetupError
from sqlagent.sql.translation.job import ENGINES

_ALIASES = {
    "postgres": ("postgresql", "pg", "psql", "pgsql"),
    "mysql": ("mariadb", "maria"),
    "tsql": ("mssql", "sqlserver", "mssqlserver", "microsoftsqlserver", "transactsql"),
    "sqlite": ("sqlite3",),
    "bigquery": ("bq", "googlebigquery", "googlesql"),
    "oracle": ("plsql",),
    "spark": ("sparksql",),
}
_NAMES = {name: name for name in DIALECT_MODULE_NAMES} | {a: name for name, each in _ALIASES.items() for a in each}


def dialect_name(text: object) -> str:
    """sqlglot's name for a dialect, however it is spelt."""
    if name := _NAMES.get(re.sub(r"[\s_/-]", "", str(text).lower())):
        return name
    raise SetupError(f"Unknown SQL dialect {text!r}. Choose one of: {', '.join(sorted(DIALECT_MODULE_NAMES))}.")


def dialect_title(name: str) -> str:
    return ENGINES.get(name, name)
