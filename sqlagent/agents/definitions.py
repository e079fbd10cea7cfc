"""Hold a query against the definitions of the terms that its question uses."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from sqlagent.agents.prompts import definition
from sqlagent.core.errors import RefusedError
from sqlagent.core.records import Finding
from sqlagent.semantics.knowledge import Filter, Metric
from sqlagent.sql.query import Query
from sqlagent.sql.quoting import quote


def ignored_definitions(query: Query, terms: Sequence[Metric | Filter]) -> Iterator[Finding]:
    """A definition's condition may be spelt in many ways, but none can do without its columns."""
    tested = {str(query.field(c)) for c in query.columns() if c.find_ancestor(exp.Predicate)}
    for term in terms:
        condition = term.where if isinstance(term, Metric) else term.sql
        defined = _parsed(query, term, condition) if condition else None
        if defined and not {str(defined.field(column)) for column in defined.columns()} <= tested:
            yield Finding("ignored_definition", "warning", f"The query ignores a definition: {definition(term)}.")


def metric_units(query: Query, names: list[str], metrics: Sequence[Metric]) -> dict[str, str]:
    """The unit of each output that is computed exactly as a metric is."""
    if not isinstance(query.tree, exp.Select) or query.tree.is_star:
        return {}
    defined = ((_parsed(query, metric, metric.sql), metric.unit) for metric in metrics if metric.unit)
    units = {_formula(each, each.tree.expressions[0]): unit for each, unit in defined if each}
    formulas = zip(names, (_formula(query, output) for output in query.tree.expressions), strict=False)
    return {name: units[formula] for name, formula in formulas if formula in units}


def _parsed(query: Query, term: Metric | Filter, expression: str) -> Query | None:
    try:
        return Query(f"SELECT {expression} FROM {quote(term.table, query.dialect)}", query.data)
    except RefusedError:
        return None


def _formula(query: Query, output: exp.Expr) -> tuple[str, ...]:
    node = output.unalias()
    node = node.this if isinstance(node, exp.Round) else node
    parts = node.dfs(prune=lambda part: isinstance(part, exp.Column))
    return tuple(str(query.field(part) or (part.name if isinstance(part, exp.Literal) else part.key)) for part in parts)
