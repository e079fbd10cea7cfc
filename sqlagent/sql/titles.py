"""A result's columns in people's words: "total unit price" for `SUM(t.UnitPrice)`."""

from collections.abc import Callable

from sqlglot import exp

from sqlagent.core.words import phrase
from sqlagent.sql.query import Query

_CALLS: dict[type, str] = {
    exp.Sum: "total",
    exp.Avg: "average",
    exp.Min: "lowest",
    exp.Max: "highest",
    exp.Median: "median",
}


def output_titles(query: Query, names: list[str]) -> dict[str, str]:
    """For the columns that the query does not name itself, with the labels of the knowledge base."""

    def spoken(column: exp.Column) -> str:
        if not (field := query.field(column)):
            return phrase(column.name)
        # A label must not hide that an amount is in cents.
        silent = field.column.in_cents and not field.column.unit and "cents" not in field.column.spoken
        return field.column.spoken + " in cents" * silent

    if not isinstance(query.tree, exp.Select) or query.tree.is_star:
        return {}
    titles = {}
    for name, output in zip(names, query.tree.expressions, strict=False):
        node = output.unalias()
        if isinstance(node, exp.Column) and node.name.lower() == name.lower():
            titles[name] = spoken(node) if (field := query.field(node)) and field.column.label else ""
        elif not (isinstance(output, exp.Alias) and name.isidentifier()):
            titles[name] = in_words(node, spoken)
    said = list(titles.values())
    return {name: title for name, title in titles.items() if title and said.count(title) == 1}


def in_words(node: exp.Expr, spoken: Callable[[exp.Column], str] = lambda column: phrase(column.name)) -> str:
    """What an expression computes, or "" where a few words cannot say it."""
    if isinstance(node, exp.Column):
        return spoken(node)
    if isinstance(node, exp.Count) and isinstance(node.this, exp.Distinct):
        counted = [in_words(each, spoken) for each in node.this.expressions]
        return f"different {' and '.join(counted)} values" if all(counted) else ""
    if isinstance(node, exp.Count):
        return f"count of {spoken(node.this)}" if isinstance(node.this, exp.Column) else "count"
    inner = in_words(node.this, spoken) if isinstance(node.this, exp.Expr) else ""
    if not inner or isinstance(node, exp.Paren | exp.Round | exp.Cast | exp.Coalesce):
        return inner
    if call := _CALLS.get(type(node)):
        return inner if call in inner.split() else f"{call} {inner}"
    if isinstance(node, exp.Div) and node.expression.sql() in ("100", "100.0") and inner.endswith(" cents"):
        return inner.removesuffix(" cents").removesuffix(" in")
    if isinstance(node, exp.Mul) and (factor := in_words(node.expression, spoken)):
        return f"{inner} × {factor}"
    return ""
