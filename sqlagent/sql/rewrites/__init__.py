"""Other forms of a query that may run faster. They are proposals: only running both forms shows that one is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlglot import exp

from sqlagent.core.errors import QueryError
from sqlagent.sql.data import Data
from sqlagent.sql.query import Query
from sqlagent.sql.repairs.printing import read, survives_printing, write
from sqlagent.sql.rewrites import clauses, filters, subqueries

# A rule gives what replaces a node, or None if it changed nothing.
Rule = Callable[[exp.Expr, Query], exp.Expr | None]

_RULES: dict[Rule, str] = {
    subqueries.count_to_exists: "ask whether a row exists instead of counting rows",
    subqueries.scalar_to_join: "work out a correlated subquery once, in a join",
    subqueries.exists_to_join: "turn EXISTS into a join",
    subqueries.in_to_join: "turn IN into a join",
    clauses.having_to_where: "filter before grouping",
    filters.period_to_range: "compare the date column itself with a range",
    filters.prefix_to_range: "look for a prefix in a way that an index can serve",
    filters.move_arithmetic: "move arithmetic off the column",
    filters.drop_cast: "compare the column without a cast",
    filters.drop_coalesce: "compare the column without COALESCE",
    clauses.or_to_in: "turn OR into IN",
    clauses.drop_distinct: "drop a DISTINCT that the key makes needless",
    clauses.or_to_union: "turn OR into UNION ALL",
}
_MOST_CHANGES = 20


@dataclass(frozen=True)
class Rewrite:
    sql: str
    idea: str
    by_model: bool = False


def rewrites(sql: str, data: Data) -> list[Rewrite]:
    """Each rule's form alone, and then all of them together."""
    if not survives_printing(sql, data.catalog.dialect):
        return []
    alone = {rule: found for rule in _RULES if (found := _apply([rule], sql, data))}
    together = _apply([rule for rule in _RULES if rule is not clauses.or_to_union], sql, data) if alone else None
    return list({each.sql: each for each in (*alone.values(), together) if each}.values())


def _apply(rules: Sequence[Rule], sql: str, data: Data) -> Rewrite | None:
    used = []
    try:
        for rule in rules:
            for _ in range(_MOST_CHANGES):
                if not (changed := _once(rule, read(Query(sql, data)))):
                    break
                sql = changed
                used.append(_RULES[rule])
    except QueryError:  # the rewrite has outgrown the guard's limits
        return None
    return Rewrite(sql, "; ".join(dict.fromkeys(used))) if used else None


def _once(rule: Rule, query: Query) -> str | None:
    """One change at a time, since a change moves the scopes that the next one reads."""
    for node in list(query.tree.walk()):
        if (new := rule(node, query)) is not None:
            if node is query.tree:
                query.tree = new
            elif new is not node:
                bare = isinstance(node.parent, exp.Where | exp.And | exp.Paren) or not isinstance(new, exp.And)
                node.replace(new if bare else exp.paren(new))
            return write(query)
    return None
