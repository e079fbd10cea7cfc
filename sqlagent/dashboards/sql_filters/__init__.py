"""Hold a query to a dashboard's filters, along the join graph and without counting anything twice."""

from collections.abc import Mapping

from sqlglot import exp

from sqlagent.dashboards.sql_filters.conditions import Restriction
from sqlagent.dashboards.sql_filters.placing import Placing, Spot, Unfit
from sqlagent.sql.data import Data
from sqlagent.sql.query import Query
from sqlagent.sql.repairs import printing


def narrow(sql: str, data: Data, restrictions: Mapping[str, Restriction]) -> tuple[str, dict[str, str]]:
    """The query under each filter that fits all of it, and why the others do not. With none, its text is unchanged."""
    query = printing.read(Query(sql, data))
    tests: list[tuple[Spot, exp.Expr]] = []
    ignored = {}
    for name, restriction in restrictions.items():
        try:
            spots = Placing(query, restriction.table).spots()
        except Unfit as reason:
            ignored[name] = str(reason)
        else:
            tests += [(spot, restriction.on(query, spot.source, spot.chain)) for spot in spots]
    if tests and not printing.survives_printing(sql, query.dialect):
        return sql, dict.fromkeys(restrictions, "its SQL cannot be rewritten without changing its meaning") | ignored
    for spot, test in tests:
        _attach(spot, test)
    return printing.write(query) if tests else sql, ignored


def is_tested(sql: str, data: Data, restriction: Restriction) -> bool:
    """Whether the query itself compares the filter's column with something."""
    query = Query(sql, data)
    tests = (test for test in query.tree.find_all(exp.Predicate) if not isinstance(test, exp.Is))
    return any(c.name.lower() == restriction.column.name.lower() for test in tests for c in test.find_all(exp.Column))


def _attach(spot: Spot, test: exp.Expr) -> None:
    """On the optional side of an outer join, a test in WHERE would drop the rows that the join is there to keep."""
    node = spot.source.node
    join = node.parent
    if not spot.optional:
        spot.select.where(test, copy=False)
    elif isinstance(join, exp.Join) and join.side == "LEFT" and join.args.get("on"):
        join.on(test, copy=False)
    elif isinstance(join, exp.From) and join.parent is not spot.select and isinstance(join.parent, exp.Select):
        join.parent.where(test, copy=False)  # an earlier filter has wrapped it
    else:
        name, rows = spot.source.identifier, exp.select("*").where(test)
        node.replace(exp.Subquery(this=rows, alias=exp.TableAlias(this=name and name.copy())))
        rows.set("from_", exp.From(this=node))
