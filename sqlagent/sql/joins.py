"""How a SELECT's sources are joined."""

from dataclasses import dataclass

from sqlglot import exp

from sqlagent.core.catalog import Table
from sqlagent.sql.query import Field, Query, conjuncts


@dataclass(frozen=True)
class Equality:
    """A condition that equates columns of two tables."""

    node: exp.Expr
    left: Field
    right: Field


def equalities(query: Query, select: exp.Select) -> list[Equality]:
    joins = select.args.get("joins") or []
    conditions = [c for part in (*(j.args.get("on") for j in joins), select.args.get("where")) for c in conjuncts(part)]
    return [found for condition in conditions if (found := _equality(query, condition))]


def points_at(child: Field, parent: Field) -> bool:
    """Whether a foreign key leads from one column to the other."""
    pair = (child.column.name, parent.column.name)
    keys = (key for key in child.table.foreign_keys if key.target == parent.table.name)
    return any(pair in zip(key.columns, key.target_columns, strict=True) for key in keys)


def is_key_join(query: Query, condition: exp.Expr) -> bool:
    found = _equality(query, condition)
    return bool(found and (points_at(found.left, found.right) or points_at(found.right, found.left)))


def grain(query: Query, select: exp.Select) -> Table | None:
    """The table that has one row for each joined row: the only one that no other points at."""
    pairs = [pair for e in equalities(query, select) for pair in ((e.left, e.right), (e.right, e.left))]
    parents = [parent.source for child, parent in pairs if points_at(child, parent)]
    finest = [source for source in query.sources(select) if source not in parents]
    return finest[0].table if len(finest) == 1 else None


def _equality(query: Query, condition: exp.Expr) -> Equality | None:
    if not isinstance(condition, exp.EQ):
        return None
    left, right = query.field(condition.left), query.field(condition.right)
    return Equality(condition, left, right) if left and right and left.source is not right.source else None
