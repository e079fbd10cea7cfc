"""A column in the words of a finding. Whoever made a query with chips has never seen its SQL."""

import re
from collections.abc import Iterable
from dataclasses import replace

from sqlglot import exp

from sqlagent.core.catalog import Column, Table
from sqlagent.core.records import Finding
from sqlagent.core.words import phrase
from sqlagent.metrics.naming import spoken
from sqlagent.sql.query import Query


def column_words(table: Table, column: Column) -> str:
    return f"“{spoken(table, column)}” of {phrase(table.plain_name)}"


def with_columns_in_words(findings: Iterable[Finding], statement: Query) -> list[Finding]:
    """The checks on SQL name a column as SQL does, since a model mends its own query by them."""
    findings = list(findings)
    words = _spellings(statement) if findings else {}
    if not words:
        return findings
    longest_first = sorted(words, key=len, reverse=True)
    name = re.compile(rf"(?<![\w.'“])({'|'.join(map(re.escape, longest_first))})(?!\w)")
    return [replace(each, message=name.sub(lambda found: words[found[1]], each.message)) for each in findings]


def _spellings(statement: Query) -> dict[str, str]:
    """Each column of the tables that it reads: as the catalog names it, and as the statement does."""
    words: dict[str, str] = {}
    for node in statement.tree.find_all(exp.Column):
        field = statement.field(node)
        if not field:
            continue
        words |= {f"{field.table.name}.{each.name}": column_words(field.table, each) for each in field.table.columns}
        if node.table:
            words[statement.text(node)] = f"“{spoken(field.table, field.column)}”"
            words[str(field)] = column_words(field.table, field.column)
    return words
