"""Arithmetic that gives a believable wrong number."""

from collections.abc import Iterator

from sqlglot import exp

from sqlagent.core.words import words
from sqlagent.sql.checks.fault import Fault
from sqlagent.sql.checks.probes import profile
from sqlagent.sql.query import Query, first_select


def integer_division(query: Query) -> Iterator[Fault]:
    for division in query.tree.find_all(exp.Div):
        whole = division.args.get("typed") and _is_whole(query, division.left) and _is_whole(query, division.right)
        if not whole or _is_deliberate(query, division):
            continue
        right = _with_fraction(query, division)
        # Dividing by a constant may be meant to count whole hours or pages.
        certain = not division.right.is_number or isinstance(division.parent, exp.Round)
        message = f"{query.text(division)} divides whole numbers, which drops the fraction."
        yield Fault("integer_division", message, division, right if certain else None)


def short_decimal(query: Query) -> Iterator[Fault]:
    """On Trino `1.0` is a DECIMAL with one place, and so is a quotient that it is part of."""
    for division in query.tree.find_all(exp.Div) if query.dialect == "trino" else ():
        factors = [*_factors(division.left), *_factors(division.right)]
        decimals = [f for f in factors if _is_decimal(f)]
        if decimals and all(_is_decimal(factor) or _is_whole(query, factor) for factor in factors):
            message = f"{query.text(division)} keeps only as many decimal places as {decimals[0].name} has."
            yield Fault("integer_division", message, division, _with_fraction(query, division))


def key_arithmetic(query: Query) -> Iterator[Fault]:
    for call in query.tree.find_all(exp.Sum, exp.Avg):
        field = query.field(call.this)
        if field and field.table.is_key(field.column.name) and words(field.column.name)[-1:] == ["id"]:
            yield Fault("key_arithmetic", f"{query.text(call)} treats the identifier {field} as a quantity.", call)


def _factors(node: exp.Expr) -> list[exp.Expr]:
    node = node.unnest()
    return [*_factors(node.left), *_factors(node.right)] if isinstance(node, exp.Mul) else [node]


def _is_decimal(node: exp.Expr) -> bool:
    return node.is_number and "." in node.name and "e" not in node.name.lower()


def _with_fraction(query: Query, division: exp.Div) -> exp.Expr:
    right, scaled = division.copy(), exp.Mul(this=division.left.copy(), expression=exp.Literal.number("1.0"))
    right.set("this", exp.cast(division.left, "DOUBLE") if query.dialect == "trino" else scaled)
    return right


def _sums_to_numeric(query: Query, call: exp.Sum) -> bool:
    """PostgreSQL adds up BIGINT, which a count is, as NUMERIC."""
    fields = [query.field(column) for column in call.find_all(exp.Column) if not column.find_ancestor(exp.Predicate)]
    return bool(call.find(exp.Count)) or any(not field or "BIG" in field.column.type.upper() for field in fields)


def _is_deliberate(query: Query, division: exp.Div) -> bool:
    parent = division.parent
    while isinstance(parent, exp.Paren):
        parent = parent.parent
    if isinstance(parent, exp.Floor) or (
        isinstance(parent, exp.Cast) and parent.to.is_type(*exp.DataType.INTEGER_TYPES)
    ):
        return True
    if not division.right.is_number:
        return False
    if not division.left.find(exp.AggFunc, exp.Column) or division.find_ancestor(exp.Limit, exp.Offset):
        return True
    if isinstance(parent, exp.Mul) and division.right in (parent.left, parent.right):
        return True  # a bucket, as in age / 10 * 10
    if division.left.find(exp.Sum):
        return False
    select = division.parent_select
    remainder = select and select.find(exp.Mod)  # whole units beside what is left over
    shown = isinstance(parent, exp.Alias | exp.Select | exp.Round)
    return bool(remainder or not shown or (select and select.args.get("group")) or division.left.find(exp.Add, exp.Sub))


def _is_whole(query: Query, node: exp.Expr | None, depth: int = 0) -> bool:
    if node is None or depth > 20:  # a recursive CTE never ends
        return False
    node = node.unnest().unalias()
    parts: list[exp.Expr | None]
    if isinstance(node, exp.Count | exp.Length | exp.Predicate | exp.Null) or node.is_int:
        return True
    if isinstance(node, exp.Cast):
        return node.to.is_type(*exp.DataType.INTEGER_TYPES)
    if isinstance(node, exp.Sum) and query.dialect == "postgres" and _sums_to_numeric(query, node):
        return False
    if field := query.field(node):
        if query.dialect != "sqlite":
            return field.column.kind == "integer"
        values = profile(query, field).common  # SQLite keeps whole values of a NUMERIC column as integers
        return bool(values) and all(isinstance(value, int) for value in values)
    if isinstance(node, exp.Column):
        inner = next((first_select(source.inner) for source in query.owners(node) if source.inner), None)
        outputs = inner.expressions if inner else []
        parts = [next((o for o in outputs if o.output_name.lower() == node.name.lower()), query.aliased(node))]
    elif isinstance(node, exp.Select):
        parts = [node.expressions[0]]
    elif isinstance(node, exp.Add | exp.Sub | exp.Mul):
        parts = [node.left, node.right]
    elif isinstance(node, exp.Case):
        parts = [*node.args["ifs"], node.args.get("default") or exp.Null()]
    elif isinstance(node, exp.If):
        parts = [node.args["true"], node.args.get("false") or exp.Null()]
    elif isinstance(node, exp.Sum | exp.Min | exp.Max | exp.Abs | exp.Nullif | exp.Coalesce | exp.Window | exp.Filter):
        parts = [node.this, *node.expressions]
    else:
        return False
    return all(_is_whole(query, part, depth + 1) for part in parts)
