"""How a SELECT's sources are joined."""

from dataclasses import dataclass

from sqlglot import exp

from sqlagent.core.catalog import Table
from sqlagent.sql.query import Field, Query, Source, conjuncts


@dataclass(frozen=True)
class Equality:
    """A condition that equates columns of two tables."""

    node: exp.Expr
    left: Field
    right: Field

    @property
    def both_ways(self) -> tuple[tuple[Field, Field], ...]:
        return (self.left, self.right), (self.right, self.left)


def conditions(select: exp.Select) -> list[exp.Expr]:
    """Those of every ON, and of WHERE."""
    clauses = [*(join.args.get("on") for join in select.args.get("joins") or []), select.args.get("where")]
    return [condition for clause in clauses for condition in conjuncts(clause)]


def equalities(query: Query, select: exp.Select) -> list[Equality]:
    return [found for condition in conditions(select) if (found := _equality(query, condition))]


def links(query: Query, select: exp.Select) -> list[Equality]:
    """The equalities that are written out, and those that USING stands for."""
    found, sources = equalities(query, select), query.sources(select)
    for place, source in enumerate(sources):
        join = source.node.parent
        for shared in join.args.get("using") or [] if isinstance(join, exp.Join) else []:
            earlier = next((each for each in sources[:place] if each.has(shared.name)), None)
            left, right = field_of(earlier, shared.name), field_of(source, shared.name)
            if left and right:
                found.append(Equality(shared, left, right))
    return found


def field_of(source: Source | None, name: str) -> Field | None:
    column = source.table.column(name) if source and source.table else None
    return Field(source, source.table, column) if source and source.table and column else None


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
    pairs = [pair for e in equalities(query, select) for pair in e.both_ways]
    parents = [parent.source for child, parent in pairs if points_at(child, parent)]
    finest = [source for source in query.sources(select) if source not in parents]
    return finest[0].table if len(finest) == 1 else None


def _equality(query: Query, condition: exp.Expr) -> Equality | None:
    if not isinstance(condition, exp.EQ):
        return None
    left, right = query.field(condition.left), query.field(condition.right)
    return Equality(condition, left, right) if left and right and left.source is not right.source else None
