"""Hold a query against the definitions of the terms that its question uses."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from sqlagent.agents.brief import Brief
from sqlagent.core.errors import RefusedError
from sqlagent.core.records import Finding
from sqlagent.core.words import mentions
from sqlagent.semantics.knowledge import Filter, Metric
from sqlagent.sql.data import Data
from sqlagent.sql.query import Query
from sqlagent.sql.quoting import identifier, quote
from sqlagent.sql.repairs import complete_joins
from sqlagent.sql.repairs.printing import read, survives_printing, write


def definition(term: Metric | Filter) -> str:
    where = f" WHERE {term.where}" if isinstance(term, Metric) and term.where else ""
    return f"{term.name} means {term.sql}{where}"


def apply_definitions(sql: str, brief: Brief, data: Data) -> tuple[str, list[Finding]]:
    """Add a forgotten condition where it can only belong to the whole query: one figure, over inner joins."""
    try:
        query = read(Query(sql, data))
    except RefusedError:
        return sql, []
    select, ignored = query.tree, list(_ignored(query, brief))
    if not ignored or not isinstance(select, exp.Select) or len(query.selects()) > 1:
        return sql, []
    figures = {query.text(call) for call in select.find_all(exp.AggFunc)}
    outer = any(join.side for join in select.args.get("joins") or [])
    if len(figures) > 1 or outer or not survives_printing(sql, query.dialect):
        return sql, []
    aliases = {source.table.name: source.alias for source in query.sources(select) if source.table}
    findings = []
    for term, defined in ignored:
        if isinstance(term, Metric) or not brief.cues & {"negation", "percentage", "either"}:
            for column, field in [(column, defined.field(column)) for column in defined.columns()]:
                if field:
                    column.set("table", identifier(aliases.get(field.table.name, field.table.name), query.dialect))
            select.where(defined.tree.expressions[0], copy=False)
            findings.append(Finding("repaired", "info", f"Applied the definition: {definition(term)}."))
    return (complete_joins(write(query), data, brief.question) if findings else sql), findings


def ignored_definitions(query: Query, brief: Brief) -> list[Finding]:
    messages = (f"The query ignores a definition: {definition(term)}." for term, _ in _ignored(query, brief))
    return [Finding("ignored_definition", "warning", message) for message in messages]


def _ignored(query: Query, brief: Brief) -> Iterator[tuple[Metric | Filter, Query]]:
    """A definition's condition may be spelt in many ways, but none can do without its columns."""
    tested = {str(query.field(c)) for c in query.columns() if c.find_ancestor(exp.Predicate, exp.Group)}
    for term in brief.grounding.terms:
        condition = term.where if isinstance(term, Metric) else term.sql
        defined = _parsed(query, term, condition) if condition else None
        fields = [field for column in defined.columns() if (field := defined.field(column))] if defined else []
        # "Including cancelled orders" overrides the definition.
        overridden = any(mentions(brief.question, f"including {m}") for f in fields for m in f.column.codes.values())
        if defined and not overridden and not set(map(str, fields)) <= tested:
            yield term, defined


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
