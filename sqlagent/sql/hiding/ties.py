"""Where a query joins a table to another's visible rows, that join already leaves out what a rule would.

    SELECT ... FROM orders o JOIN customers c ON c.id = o.customer_id

Here no order of a forbidden customer can reach the result, so the orders need not look their customers up again.
Only the plainest joins count. In any other, the rule is applied in full.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp

from sqlagent.core.catalog import Column
from sqlagent.sql.heads import clauses_of
from sqlagent.sql.hiding.reach import Reach, Reference
from sqlagent.sql.query import conjuncts


@dataclass(frozen=True)
class Tie:
    table: str  # the other one
    pairs: frozenset[tuple[str, str]]  # each own column, with the one of that table which it must equal


def ties_of(reach: Reach, reference: Reference) -> list[Tie]:
    select = reference.node.parent_select
    sources = _plain_sources(select) if isinstance(select, exp.Select) else []
    if not select or not any(source is reference.node for source in sources):
        return []
    by_node = {id(each.node): each for each in reach.references}
    pairs: dict[Reference, set[tuple[str, str]]] = defaultdict(set)
    for test, in_sight in _equalities(select, sources):
        sides = [_owner(side, in_sight, by_node) for side in (test.this, test.expression)]
        for own, other in (sides, sides[::-1]):
            if own and other and own[0] is reference and other[0] is not reference and _are_alike(own[1], other[1]):
                pairs[other[0]].add((own[1].name, other[1].name))
    return [Tie(other.table.name, frozenset(found)) for other, found in pairs.items()]


def picks_few_rows(reference: Reference) -> bool:
    """As `WHERE order_id = 7` does. It is a guess, and only chooses between two ways to write the same rule."""
    select = reference.node.parent_select
    for test in conjuncts(select.args.get("where") if select else None):
        if isinstance(test, exp.EQ) and isinstance(test.this, exp.Column) and isinstance(test.expression, exp.Literal):
            column = reference.table.column(test.this.name)
            if column and test.this.table.lower() in ("", reference.alias) and reference.table.is_key(column.name):
                return True
    return False


def _plain_sources(select: exp.Select) -> list[exp.Table]:
    """Nothing, unless it reads named tables alone, each under a name of its own, by JOIN or LEFT JOIN with ON."""
    joins, start = select.args.get("joins") or [], select.args.get("from_")
    if not start or not all(map(_is_plain_join, joins)) or select.args.get("laterals") or select.args.get("connect"):
        return []
    sources = [start.this, *(join.this for join in joins)]
    for source in sources:
        is_named = isinstance(source, exp.Table) and isinstance(source.this, exp.Identifier)
        if not is_named or clauses_of(source) - {"this", "db", "catalog", "alias"} or source.alias_column_names:
            return []
    names = {source.alias_or_name.casefold() for source in sources}
    return sources if len(names) == len(sources) else []


def _is_plain_join(join: exp.Join) -> bool:
    is_inner_or_left = (join.side, join.kind) in (("", ""), ("", "INNER"), ("LEFT", ""), ("LEFT", "OUTER"))
    return is_inner_or_left and clauses_of(join) - {"side", "kind"} == {"this", "on"}


def _equalities(select: exp.Expr, sources: list[exp.Table]) -> Iterator[tuple[exp.Expr, list[exp.Table]]]:
    """Those that every row must meet, each with the tables that it can name: those up to its own join."""
    for place, join in enumerate(select.args.get("joins") or [], 2):
        tests = conjuncts(join.args["on"])
        # Beside any other operator, an engine might group the condition in another way than sqlglot does.
        if not join.side and all(map(_compares_columns, tests)):
            yield from ((test, sources[:place]) for test in tests)


def _compares_columns(test: exp.Expr) -> bool:
    return isinstance(test, exp.EQ) and isinstance(test.this, exp.Column) and isinstance(test.expression, exp.Column)


def _owner(side: exp.Expr, in_sight: list[exp.Table], by_node: dict[int, Reference]) -> tuple[Reference, Column] | None:
    """The stored table and column that one side certainly means."""
    if clauses_of(side) != {"this", "table"}:
        return None
    written = side.args["table"]
    for source in in_sight:
        name = source.args["alias"].this if source.alias else source.this
        reference = by_node.get(id(source))
        if reference and (name.name, name.quoted) == (written.name, written.quoted):
            columns = [each for each in reference.table.columns if each.name.casefold() == side.name.casefold()]
            return (reference, columns[0]) if len(columns) == 1 else None
    return None


def _are_alike(one: Column, other: Column) -> bool:
    """Between other types, a join may match more loosely than a rule does."""
    return one.kind == other.kind == "integer" or one.type == other.type
