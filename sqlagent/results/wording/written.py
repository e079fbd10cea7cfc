"""What the text of free SQL tells of how its rows were chosen."""

from dataclasses import dataclass, field

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from sqlagent.charts.query_shape import shape_of
from sqlagent.core.records import Arrangement, Outcome


@dataclass(frozen=True)
class Written:
    arrangement: Arrangement = field(default_factory=Arrangement)
    is_limited: bool = False
    is_comparable: bool = False  # no row is a subtotal of others, and none was skipped at the top
    has_every_group: bool = False
    aggregated: frozenset[str] = frozenset()
    tables: dict[str, str] = field(default_factory=dict)  # by result column, where it is a table's own
    only_table: str = ""  # where it joins nothing
    merges_rows: bool = True


def as_written(outcome: Outcome) -> Written:
    try:
        query = sqlglot.parse_one(outcome.sql or "", read="sqlite")  # it reads every style of quoting
    except SqlglotError:
        return Written()
    if not isinstance(query, exp.Select):
        return Written()
    columns = outcome.result.columns
    is_spelt_out = not query.is_star and len(query.selects) == len(columns)
    selected = dict(zip(columns, query.selects, strict=True)) if is_spelt_out else {}
    arrangement = _arrangement(query, selected, outcome)
    groups = query.args["group"].expressions if query.args.get("group") else []
    labels = [item for item in query.selects if not item.find(exp.AggFunc)]
    hides_a_group = len(groups) > len(labels) and len({row[0] for row in outcome.result.rows}) < len(
        outcome.result.rows
    )
    is_comparable = not hides_a_group and not query.find(
        exp.Rollup, exp.Cube, exp.GroupingSets, exp.SetOperation, exp.Offset
    )
    is_grouped = bool(query.args.get("group")) or _reads_figures(query, query)
    is_partial = arrangement.is_sifted or bool(query.find(exp.Limit, exp.Fetch))
    return Written(
        arrangement,
        is_limited=bool(query.args.get("limit")),
        is_comparable=is_comparable,
        has_every_group=is_grouped and is_comparable and not is_partial,
        aggregated=frozenset(name for name, item in selected.items() if item.find(exp.AggFunc)),
        tables={name: _table_of(selected.get(name), query) for name in columns},
        only_table=_table_of(None, query),
        merges_rows=is_grouped or bool(query.args.get("distinct")),
    )


def _arrangement(query: exp.Select, selected: dict[str, exp.Expr], outcome: Outcome) -> Arrangement:
    order = query.args.get("order")
    first = order.expressions[0] if order else None
    sorted_by = shape_of(outcome).sorted_by or ""
    if first and query.is_star and isinstance(first.this, exp.Column):
        sorted_by = next((name for name in outcome.result.columns if name.lower() == first.this.name.lower()), "")
    sort_key = selected.get(sorted_by) or first
    return Arrangement(
        sorted_by,
        descends=bool(first and first.args.get("desc")),
        is_sifted=_is_sifted(query, sort_key if sorted_by else None),
        running=frozenset(name for name, item in selected.items() if _is_running(item)),
    )


def _is_sifted(query: exp.Select, sort_key: exp.Expr | None) -> bool:
    """Whether rows were chosen by a figure, as in `WHERE price < (SELECT MAX(price) ...)`."""
    if query.find(exp.Having, exp.Qualify):
        return True
    if any(limit.parent is not query for limit in query.find_all(exp.Limit, exp.Fetch)):
        return True
    for where in query.find_all(exp.Where):
        is_over_figures = isinstance(where.parent, exp.Select) and _reads_figures(where.parent, query)
        if is_over_figures or (sort_key and _column_names(where) & _column_names(sort_key)):
            return True
    return False


def _reads_figures(select: exp.Select, query: exp.Select) -> bool:
    """Whether it selects from a subquery or a CTE that groups or ranks."""
    ctes = {cte.alias.lower(): cte for cte in query.ctes}
    sources = (ctes.get(source.name.lower(), source) for source in _sources(select))
    return any(source.find(exp.Group, exp.Window) for source in sources)


def _column_names(node: exp.Expr) -> set[str]:
    return {column.name.lower() for column in node.find_all(exp.Column)}


def _is_running(item: exp.Expr) -> bool:
    """`SUM(x) OVER (ORDER BY ...)` from the first row on. With any other frame it is a moving sum."""
    node = item.unalias()
    while isinstance(node, exp.Round | exp.Paren | exp.Cast) or (isinstance(node, exp.Div) and node.right.is_number):
        node = node.this
    if not isinstance(node, exp.Window) or not isinstance(node.this, exp.Sum | exp.Count):
        return False
    order, frame = node.args.get("order"), node.args.get("spec")
    ascends = bool(order and not order.expressions[0].args.get("desc"))
    return ascends and (not frame or frame.text("start").upper() == "UNBOUNDED")


def _sources(select: exp.Select) -> list[exp.Expr]:
    return [clause.this for clause in select.iter_expressions() if isinstance(clause, exp.From | exp.Join)]


def _table_of(item: exp.Expr | None, query: exp.Select) -> str:
    """The stored table that a column is of. With no column, the query's only table."""
    sources = _sources(query)
    column = item.unalias() if item else None
    if column and not isinstance(column, exp.Column):
        return ""
    if isinstance(column, exp.Column) and column.table:
        sources = [source for source in sources if source.alias_or_name == column.table]
    if len(sources) != 1 or not isinstance(sources[0], exp.Table):
        return ""
    is_cte = any(cte.alias.lower() == sources[0].name.lower() for cte in query.ctes)
    return "" if is_cte else sources[0].name
