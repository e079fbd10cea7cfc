"""What the verdicts on metrics and on filters share."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum

from sqlglot import exp, parse_one

from sqlagent.core.words import mentions
from sqlagent.expert.matching.conditions import Condition, all_of, implies, plainly_differ
from sqlagent.expert.matching.tracing import Tracer
from sqlagent.metrics.expressions import outer_columns
from sqlagent.metrics.references import find_table
from sqlagent.sql.data import Data
from sqlagent.sql.query import Query
from sqlagent.sql.quoting import quote_table


class Verdict(IntEnum):
    IGNORED = 0  # the query plainly does not compute it
    UNSURE = 1
    COMPUTED = 2


@dataclass(frozen=True)
class Asked:
    """What the question allows a query to do with a definition."""

    text: str
    computes_more: bool  # a share, a mean or a difference of its figures
    gives_number: bool
    may_deny: bool


def defining_query(data: Data, table: str, expression: str, where: str = "") -> Query:
    """A definition's SQL in a SELECT of its own, so that its names can be traced."""
    dialect = data.catalog.dialect
    trees = (parse_one(text, dialect=dialect) for text in (expression, where) if text)
    named = sorted({column.text("table") for tree in trees for column in outer_columns(tree, dialect)})
    found = (find_table(data.catalog, name) for name in (table, *named))
    tables = {each.bare_name: each for each in reversed(list(found)) if each}  # its own wins a shared name
    sources = ", ".join(quote_table(each, dialect) for each in tables.values())
    return Query(f"SELECT {expression} FROM {sources}{where and f' WHERE {where}'}", data)


def needed_columns(data: Data, table: str, expression: str) -> set[str]:
    """No spelling of a definition can do without these. A key may be counted or joined in many ways."""
    if not expression:
        return set()
    defined = defining_query(data, table, expression)
    fields = filter(None, map(defined.field, defined.columns()))
    return {str(field) for field in fields if not field.table.is_key(field.column.name)}


def used_columns(query: Query, tested: bool = False) -> set[str]:
    """The catalog's columns that a query reads, or only those that it tests or groups by."""
    tracer, tests = Tracer(query), (exp.Predicate, exp.Group, exp.Where, exp.If, exp.Case)
    columns = (column for column in query.columns() if not tested or column.find_ancestor(*tests))
    keys = (query.expand(key) for group in query.tree.find_all(exp.Group) for key in group.expressions)
    return {str(field) for node in (*columns, *keys) for field in tracer.fields(node)}


def contradicts(found: Collection[Condition], wanted: Condition, asked: Asked) -> bool:
    """Whether some rows are plainly chosen otherwise, and not just narrowed as the question asks."""
    related = all_of([each for each in found if each.subjects & wanted.subjects])
    if not related.subjects >= wanted.subjects or not plainly_differ(related, wanted):
        return False
    is_asked_for = any(_is_named(test, asked) for test in related.tests)
    return not (is_asked_for and implies(related, wanted))


def _is_named(test: Condition, asked: Asked) -> bool:
    column = test.subject.column if test.subject else None
    if column and column.codes:
        return mentions(asked.text, column.codes.get(test.value) or str(test.value))
    return mentions(asked.text, test.value) if isinstance(test.value, str) else asked.gives_number
