"""What each name in a typed query was taken to mean, in words."""

import re
from collections.abc import Sequence

from sqlglot import exp

from sqlagent.core.catalog import Table
from sqlagent.core.errors import QueryError
from sqlagent.core.records import Finding
from sqlagent.knowledge.records import Filter, Formula, Metric
from sqlagent.metrics.breakdowns import column_dimension
from sqlagent.metrics.definitions import Definitions, Term
from sqlagent.metrics.expression_words import reader_of
from sqlagent.metrics.expressions import bind, parse
from sqlagent.metrics.naming import table_words
from sqlagent.metrics.routes import Ref, table_named
from sqlagent.metrics.table_figures import description_beside
from sqlagent.sql.data import Data


def term_note(term: Term, chosen_by: Sequence[Ref], data: Data, definitions: Definitions) -> Finding:
    """`chosen_by` are the columns that the query filters or splits its rows by."""
    if isinstance(term, Filter) or definitions.is_teams(term.name):
        meaning = term.description.rstrip(".") or _meaning(term, data)
        return Finding("definition", "info", f"Used “{term.name}”: {meaning}.")
    aside = description_beside(data, term, chosen_by) if isinstance(term, Metric) else term.description
    said = "; ".join(filter(None, [_meaning(term, data), aside.rstrip(".")]))
    return Finding("definition", "info", f"The knowledge base does not define “{term.name}”. It is taken as {said}.")


def _meaning(term: Term, data: Data) -> str:
    if isinstance(term, Filter):
        return _in_words(term.sql, table_named(data.catalog, term.table), data)
    if isinstance(term, Formula):
        table, how = None, re.sub("[{}]", "", term.formula)
    else:
        table = table_named(data.catalog, term.table)
        how = f"the {_in_words(term.sql, table, data)} in {table_words(table)}"
    return f"{how} where {_in_words(term.where, table, data)}" if term.where else how


def _in_words(sql: str, table: Table | None, data: Data) -> str:
    try:
        expression = bind(data, parse(sql, data.catalog.dialect), table)
    except QueryError:  # a form of the metric that the query does not use
        return sql
    reader = reader_of(expression, data, lambda ref: column_dimension(data, ref).title)
    if reader:
        return reader.say(reader.node)
    return "number of rows" if isinstance(expression.tree, exp.Count) else sql
