"""The term that a model's reading of a definition comes to."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlagent.expert.reading.changes import rows_of
from sqlagent.expert.reading.dates import as_sql
from sqlagent.expert.reading.draft import Draft, UnreadError
from sqlagent.expert.reading.lines import Line
from sqlagent.expert.reading.names import Scope
from sqlagent.expert.reading.reading import Reading
from sqlagent.expert.reading.selects import read_select
from sqlagent.expert.reading.trees import as_entry, is_figure, rewritten, tables_of
from sqlagent.expert.reading.typed import Typist
from sqlagent.knowledge.records import Filter, Metric
from sqlagent.metrics.aggregates import finest_table
from sqlagent.metrics.routes import Ref, table_named


def term_of_sql(reading: Reading, name: str, sql: str) -> Metric | Filter:
    """`SELECT SUM(fee) FROM …` defines a metric, and `SELECT * FROM pet WHERE …` a filter."""
    typist = reading.typist()
    draft = typist.of_select(read_select(sql))
    is_metric = len(draft.shown) == 1 and is_figure(typist.scope, draft.shown[0]) and not draft.by
    if draft.limit or not draft.tables:
        raise UnreadError("A definition is no ranking.")
    return _metric(typist.scope, name, draft) if is_metric else _filter(typist, name, draft)


def term_of_lines(reading: Reading, name: str, lines: Sequence[Line], rows: str) -> Metric | Filter:
    """A filter on the table `rows`, or without one a metric. A phrase that cannot be read is taken for a comment."""
    typist, understood = reading.understood(lines)
    draft = understood.whole
    if rows:
        return _filter(typist, name, Draft((exp.Star(),), where=draft.where, tables=(rows,)))
    figures = [each for each in draft.shown if is_figure(typist.scope, each)]
    if len(figures) != 1:
        raise UnreadError("A metric is one figure.")
    return _metric(typist.scope, name, Draft((figures[0],), where=draft.where))


def _metric(scope: Scope, name: str, draft: Draft) -> Metric:
    table = finest_table(scope.data, tables_of(scope, draft.shown[0]) or list(draft.tables))
    if not table or any(is_figure(scope, test) for test in draft.where):
        raise UnreadError("A metric is of the rows of one table.")
    where = _in_sql(scope, exp.and_(*draft.where)) if draft.where else ""
    return Metric(name=name, table=table, sql=_in_sql(scope, draft.shown[0]), where=where)


def _filter(typist: Typist, name: str, draft: Draft) -> Filter:
    scope = typist.scope
    table = table_named(scope.data.catalog, next(iter(tables_of(scope, draft.shown[0])), draft.tables[0]))
    if not draft.where:
        raise UnreadError("A filter needs a condition.")
    if not any(is_figure(scope, test) for test in draft.where):
        return Filter(name=name, table=table.name, sql=_in_sql(scope, exp.and_(*draft.where)))
    if len(table.primary_key) != 1:
        raise UnreadError("The rows have no key.")
    key = scope.node(Ref(table.name, (), table.primary_key[0]))
    tests = rows_of(scope, replace(draft, shown=(key,), by=()), None, typist.subquery)
    return Filter(name=name, table=table.name, sql=_in_sql(scope, exp.and_(*tests)))


def _in_sql(scope: Scope, tree: exp.Expr) -> str:
    """With the definition of each filter that it builds on."""

    def spelt_out(node: exp.Expr) -> exp.Expr | None:
        term = scope.meaning(node)
        return exp.var(f"({term.sql})") if isinstance(term, Filter) else None

    return as_entry(scope, rewritten(as_sql(scope, tree), spelt_out))
