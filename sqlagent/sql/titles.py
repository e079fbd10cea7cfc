"""A result's columns in people's words: "total unit price" for `SUM(t.UnitPrice)`."""

from collections.abc import Callable

from sqlglot import exp

from sqlagent.core.catalog import Column
from sqlagent.core.words import phrase
from sqlagent.language.inflection import plural
from sqlagent.sql.meanings import starred_columns, unit_holder
from sqlagent.sql.query import Query, first_select
from sqlagent.sql.reading import Reader, with_cents

_CALLS: dict[type, str] = {
    exp.Sum: "total",
    exp.Avg: "average",
    exp.Min: "lowest",
    exp.Max: "highest",
    exp.Median: "median",
}
_LONGEST = 80


def output_titles(query: Query, names: list[str]) -> dict[str, str]:
    """For the columns that the query does not name itself, with the labels of the knowledge base."""
    select = first_select(query.tree)
    titles = {name: _spoken(column) for name, column in starred_columns(query, names).items() if column.label}
    outputs = select.expressions if select and not select.is_star else []
    for name, output in zip(names, outputs, strict=False):
        node = output.unalias()
        if isinstance(node, exp.Column) and node.name.lower() == name.lower():
            field = query.field(node) if select is query.tree else None  # a UNION's other rows may be other things
            titles[name] = _spoken(field.column) if field and field.column.label else ""
        elif not (isinstance(output, exp.Alias) and name.isidentifier()):
            titles[name] = _unnamed(query, output)
    said = list(titles.values())
    return {name: title for name, title in titles.items() if title and said.count(title) == 1}


def _spoken(column: Column) -> str:
    """Where the column's unit is shown beside it."""
    return column.spoken if column.unit else with_cents(column)


def _unnamed(query: Query, output: exp.Expr) -> str:
    """The engine would call it by its SQL, or "?column?". A quoted name that the query gives is better than most."""
    node = output.unalias()
    is_left_alone = isinstance(output, exp.Alias) and not in_words(node)
    if is_left_alone or not (in_words(node) or node.find(exp.Column, exp.Star)):
        return ""
    text = expression_title(query, node)
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"


def expression_title(query: Query, node: exp.Expr) -> str:
    """In a few words, or else as the reading says it."""
    keeps_unit = isinstance(unit_holder(node), exp.Column)

    def spoken(column: exp.Column) -> str:
        if not (field := query.field(column)):
            return phrase(column.name)
        return _spoken(field.column) if keeps_unit else with_cents(field.column)

    return in_words(node, spoken) or Reader(query, says_cents=True).say(node)


def in_words(node: exp.Expr, spoken: Callable[[exp.Column], str] = lambda column: phrase(column.name)) -> str:
    """What an expression computes, or "" where a few words cannot say it."""
    if isinstance(node, exp.Column):
        return spoken(node)
    if isinstance(node, exp.Count) and isinstance(node.this, exp.Distinct):
        counted = [in_words(each, spoken) for each in node.this.expressions]
        if len(counted) == 1 and counted[0].endswith(" id"):
            return f"number of {plural(counted[0].removesuffix(' id'))}"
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
