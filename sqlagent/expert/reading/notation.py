"""A query that ran, written as a small model writes one, so that a follow-up can change it."""

from contextlib import suppress
from datetime import date, timedelta

from sqlglot import exp

from sqlagent.core.calendar import GRAINS, Span
from sqlagent.core.errors import QueryError
from sqlagent.expert.reading.names import label_columns
from sqlagent.expert.reading.trees import call, rewritten
from sqlagent.expert.reading.vocabulary import plain_name
from sqlagent.knowledge.records import Figure
from sqlagent.metrics.aggregates import is_aggregate
from sqlagent.metrics.definitions import Definitions
from sqlagent.metrics.expressions import name_parts, parse, term_name
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.resolving import resolve
from sqlagent.sql.data import Data
from sqlagent.sql.guard import guard


def of_sql(sql: str, data: Data) -> str:
    """On one line, in the names that the model is shown."""
    with suppress(QueryError):
        return _in_plain_names(guard(sql, data.catalog.dialect)).sql("sqlite", comments=False)
    return sql


def of_query(query: MetricQuery, data: Data, definitions: Definitions) -> str:
    """As `SELECT month(visit.seen_on), income FROM visit WHERE regular GROUP BY month(visit.seen_on)`."""
    plan = resolve(query, data, definitions)
    dated = next((each.timing.date.ref for each in plan.aggregates if each.timing), None)
    own_date = dated.as_path(data.catalog) if dated else ""
    writer = _Writer(data, definitions, own_date)
    figures = [writer.entry(each) for each in query.metrics]
    groups = [column for each in query.by for column in writer.group(each)]
    of_groups = [each for each in query.where if writer.tests_figure(each)]
    of_rows = [writer.entry(each, is_test=True) for each in query.where if each not in of_groups]
    expressions = [*(each.expression for each in plan.keys), *(each.expression for each in plan.conditions)]
    refs = (ref for expression in expressions if expression for ref in expression.refs)
    tables = [*(each.root for each in plan.aggregates), *(ref.start for ref in refs)]
    clauses = {
        "SELECT": ", ".join([*groups, *figures]),
        "FROM": " JOIN ".join(map(plain_name, dict.fromkeys(tables))),
        "WHERE": " AND ".join([*of_rows, *([_period(writer.entry(own_date), plan.span)] if plan.span else [])]),
        "GROUP BY": ", ".join(groups if figures or of_groups else []),
        "HAVING": " AND ".join(writer.entry(each, is_test=True) for each in of_groups),
        "ORDER BY": ", ".join(map(writer.sort, query.order)),
        "LIMIT": str(query.limit or ""),
        "PER": ", ".join(column for each in query.per for column in writer.group(each)),
    }
    return " ".join(f"{keyword} {body}" for keyword, body in clauses.items() if body)


class _Writer:
    def __init__(self, data: Data, definitions: Definitions, own_date: str) -> None:
        self._data, self._definitions, self._own_date = data, definitions, own_date

    def entry(self, entry: str, is_test: bool = False) -> str:
        tree = self._tree(entry).unalias()
        if days := _days_kept(tree):
            return _period(*days)
        needs_brackets = is_test and isinstance(tree, exp.Or)
        return (exp.paren(tree) if needs_brackets else tree).sql("sqlite", normalize_functions=False)

    def group(self, entry: str) -> list[str]:
        """Whole rows are written as their names, which the reader takes for those rows again."""
        if entry in GRAINS:
            return [f"{entry}({self.entry(self._own_date)})"]
        if table := self._data.catalog.table(entry):
            labels = label_columns(self._data, table) or table.primary_key
            return [f"{plain_name(table.name)}.{plain_name(label)}" for label in labels]
        return [self.entry(entry.removesuffix(".*"))]

    def sort(self, entry: str) -> str:
        key = self.group(entry.removeprefix("-"))[0]
        return f"{key} DESC" if entry.startswith("-") else key

    def tests_figure(self, entry: str) -> bool:
        if self._definitions.find(entry):
            return False
        nodes = parse(entry, self._data.catalog.dialect).walk(prune=lambda node: isinstance(node, exp.Select))
        return any(is_aggregate(node) or self._is_figure(term_name(node)) for node in nodes)

    def _is_figure(self, name: str | None) -> bool:
        return name is not None and isinstance(self._definitions.find(name), Figure)

    def _tree(self, entry: str) -> exp.Expr:
        if self._definitions.find(entry):
            return exp.column(plain_name(entry))
        return _in_plain_names(rewritten(parse(entry, self._data.catalog.dialect), self._shortened))

    def _shortened(self, node: exp.Expr) -> exp.Expr | None:
        if name := term_name(node):
            return exp.column(name)
        parts = name_parts(node) if isinstance(node, exp.Column) else []
        if parts[1:] and parts[1] == "*":
            return exp.column(parts[0])
        is_only_table = len(parts) == 2 and len(self._data.catalog.tables) == 1
        if is_only_table:
            return exp.column(parts[1])
        if isinstance(node, exp.Cast) and is_aggregate(node.this):  # the compiler never divides whole numbers anyway
            return node.this
        is_part_of_year = isinstance(node, exp.Year | exp.Quarter | exp.Month | exp.Week | exp.Day)
        return call(node.key, next(node.find_all(exp.Column)).copy()) if is_part_of_year else None


def _period(column: str, span: Span) -> str:
    if span.last == date.max:
        return f"{column} >= '{span.first}'"
    if span.first == date.min:
        return f"{column} <= '{span.last}'"
    if span == Span.of_year(span.first.year):
        return f"year({column}) = {span.first.year}"
    return f"{column} BETWEEN '{span.first}' AND '{span.last}'"


def _days_kept(test: exp.Expr) -> tuple[str, Span] | None:
    """Of `day >= '2021-01-01' AND day < '2022-01-01'`."""
    start, end = test.args.get("this"), test.args.get("expression")
    is_range = isinstance(test, exp.And) and isinstance(start, exp.GTE) and isinstance(end, exp.LT)
    if not is_range or not start or not end or start.this != end.this:
        return None
    try:
        first, after = (date.fromisoformat(each.expression.name) for each in (start, end))
    except ValueError:
        return None
    return start.this.sql("sqlite"), Span(first, after - timedelta(1))


def _in_plain_names(tree: exp.Expr) -> exp.Expr:
    for name in tree.find_all(exp.Identifier):
        name.set("this", plain_name(name.name))
        name.set("quoted", False)
    return tree
