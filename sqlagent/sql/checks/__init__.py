"""Name SQL that runs but misleads."""

from sqlagent.core.records import Finding, Rows
from sqlagent.sql.names import check_names
from sqlagent.sql.query import Query


def check(query: Query) -> list[Finding]:
    return check_names(query)


def check_result(query: Query, result: Rows) -> list[Finding]:
    return []
