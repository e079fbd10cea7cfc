"""Parse, apply the rules, print."""

from dataclasses import dataclass

import sqlglot

from sqlagent.core.errors import QueryError
from sqlagent.core.records import Finding
from sqlagent.sql.data import Data
from sqlagent.sql.translation.dialects import dialect_name


@dataclass(frozen=True)
class Translation:
    sql: str
    findings: tuple[Finding, ...] = ()


def translate(sql: str, read: str, write: str, data: Data | None = None) -> Translation:
    read, write = dialect_name(read), dialect_name(write)
    try:
        return Translation(";\n".join(sqlglot.transpile(sql, read, write)))
    except sqlglot.errors.SqlglotError:
        raise QueryError("The SQL does not parse.", "syntax_error") from None
