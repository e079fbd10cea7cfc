"""Arithmetic that gives a believable wrong number."""

import re
from collections.abc import Callable, Iterator

from sqlglot import exp

from sqlagent.core.words import words
from sqlagent.sql.checks.fault import Fault
from sqlagent.sql.checks.probes import any_group, any_row, group_keys, profile
from sqlagent.sql.query import Field, Query, first_select

_FLOATING = re.compile("real|floa|doub", re.I)  # the declared types for which SQLite never stores an integer
_DECIMAL = re.compile("dec|numeric|number|money", re.I)
_NO_PLACES = re.compile(r"(decimal|numeric|number) ?\(\d+(, ?0)?\)", re.I)


def integer_division(query: Query) -> Iterator[Fault]:
    for division in query.tree.find_all(exp.Div):
        if not division.args.get("typed") or _is_deliberate(query, division) or not _drops_fraction(query, division):
            continue
        # Dividing by a constant may be meant to count whole hours or pages.
        by_constant = not division.right.find(exp.Column, exp.AggFunc, exp.Select, exp.Window)
        expects_fraction = _reads_decimals(query, division) or isinstance(division.parent, exp.Round)
        chooses_rows = _is_tested(query, division) or _is_grouped_by(query, division)
        certain = not by_constant or (expects_fraction and not chooses_rows)
        message = f"{query.text(division)} divides whole numbers, which drops the fraction."
        if any(_is_idle_cast(query, node) for node in division.walk()):  # it would be printed as a cast to REAL
            message = "In SQLite a whole number stays whole when cast to DECIMAL or NUMERIC, so dividing it drops "
            message += "the fraction. Cast it to REAL."
        yield Fault("integer_division", message, division, _with_fraction(query, division) if certain else None)


def short_decimal(query: Query) -> Iterator[Fault]:
    """On Trino `1.0` is a DECIMAL with one place, and so is a quotient that it is part of."""
    for division in query.tree.find_all(exp.Div) if query.dialect == "trino" else ():
        factors = [*_factors(division.left), *_factors(division.right)]
        decimals = [f for f in factors if _is_decimal(f)]
        if decimals and all(_is_decimal(factor) or _is_whole(query, factor, _always_whole) for factor in factors):
            message = f"{query.text(division)} keeps only as many decimal places as {decimals[0].name} has."
            yield Fault("integer_division", message, division, _with_fraction(query, division))


def key_arithmetic(query: Query) -> Iterator[Fault]:
    for call in query.tree.find_all(exp.Sum, exp.Avg):
        field = query.field(call.this)
        if field and field.table.is_key(field.column.name) and words(field.column.name)[-1:] == ["id"]:
            yield Fault("key_arithmetic", f"{query.text(call)} treats the identifier {field} as a quantity.", call)


def _drops_fraction(query: Query, division: exp.Div) -> bool:
    sides = (division.left, division.right)
    if all(_is_whole(query, side, _always_whole) for side in sides):
        return True
    if query.dialect != "sqlite" or not all(_is_whole(query, side, _may_be_whole) for side in sides):
        return False
    # SQLite stores 10.00 as 10 and 12.50 as 12.5, so it depends on the row.
    differs = f"{query.text(division)} <> {query.text(_with_fraction(query, division))}"
    select = division.parent_select
    probe = any_group if division.find(exp.AggFunc) else any_row
    seen = probe(query, select, differs) if select else None
    return all(_is_whole(query, side, _sometimes_whole) for side in sides) if seen is None else seen


def _always_whole(query: Query, field: Field) -> bool:
    if query.dialect == "sqlite":
        values = profile(query, field).common
        return bool(values) and all(isinstance(value, int) for value in values)
    # Trino gives a quotient of decimals no more places than they have.
    has_no_places = query.dialect == "trino" and bool(_NO_PLACES.fullmatch(field.column.type))
    return field.column.kind == "integer" or has_no_places


def _sometimes_whole(query: Query, field: Field) -> bool:
    return any(isinstance(value, int) for value in profile(query, field).common)


def _may_be_whole(query: Query, field: Field) -> bool:
    return not _FLOATING.search(field.column.type)


def _reads_decimals(query: Query, division: exp.Div) -> bool:
    """Whoever divides a column with decimal places expects a fraction."""
    fields = map(query.field, division.left.find_all(exp.Column))
    types = [field.column.type for field in fields if field]
    return any(_DECIMAL.match(each) and not _NO_PLACES.fullmatch(each) for each in types)


def _is_idle_cast(query: Query, node: exp.Expr) -> bool:
    return query.dialect == "sqlite" and isinstance(node, exp.Cast) and node.to.is_type("decimal")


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
    if _reads_decimals(query, division):
        return bool(remainder or _is_grouped_by(query, division))
    shown = isinstance(parent, exp.Alias | exp.Select | exp.Round)
    return bool(remainder or not shown or (select and select.args.get("group")) or division.left.find(exp.Add, exp.Sub))


def _is_tested(query: Query, division: exp.Div) -> bool:
    """Whether it stands in a condition, itself or by its alias."""
    compared = (query.expand(column) for column in query.columns() if column.find_ancestor(exp.Predicate))
    by_alias = any(node is division for value in compared for node in value.walk())
    return by_alias or bool(division.find_ancestor(exp.Predicate))


def _is_grouped_by(query: Query, division: exp.Div) -> bool:
    keys = group_keys(query, division.parent_select) if division.parent_select else []
    return any(node == division for key in keys for node in key.walk())


def _is_whole(query: Query, node: exp.Expr | None, holds_whole: Callable[[Query, Field], bool], depth: int = 0) -> bool:
    if node is None or depth > 20:  # a recursive CTE never ends
        return False
    node = node.unnest().unalias()
    parts: list[exp.Expr | None]
    if isinstance(node, exp.Count | exp.Length | exp.Predicate | exp.Null) or node.is_int:
        return True
    if _is_idle_cast(query, node):
        return _is_whole(query, node.this, holds_whole, depth + 1)
    if isinstance(node, exp.Cast):
        return node.to.is_type(*exp.DataType.INTEGER_TYPES)
    if isinstance(node, exp.Sum) and query.dialect == "postgres" and _sums_to_numeric(query, node):
        return False
    if field := query.field(node):
        return holds_whole(query, field)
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
    return all(_is_whole(query, part, holds_whole, depth + 1) for part in parts)
