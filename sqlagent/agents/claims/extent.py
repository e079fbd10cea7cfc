"""What a result leaves out, as far as its query shows."""

from dataclasses import dataclass

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from sqlagent.charts.query_shape import shape_of
from sqlagent.core.records import Outcome


@dataclass(frozen=True)
class Extent:
    is_whole: bool = False  # no limit and no condition on a figure left a row out
    best_of: tuple[str, int] | None = None  # else the column whose highest (1) or lowest (-1) rows were kept
    filtered: frozenset[str] = frozenset()  # the columns that a condition narrows
    is_row_for_row: bool = False  # it reads one table, and merges none of its rows


def extent_of(outcome: Outcome) -> Extent:
    if not outcome.sql:  # a user's own tool
        return Extent(is_whole=True)
    try:
        query = sqlglot.parse_one(outcome.sql, read="sqlite")  # it reads every style of quoting
    except SqlglotError:
        query = None
    if not isinstance(query, exp.Select):
        return Extent(is_whole=outcome.has_every_group and not outcome.result.truncated)

    columns = outcome.result.columns
    is_spelt_out = not query.is_star and len(query.selects) == len(columns)
    selected = dict(zip(columns, query.selects, strict=True)) if is_spelt_out else {}
    tested = {name for where in query.find_all(exp.Where) for name in _tested(where)}
    filtered = frozenset(name for name in columns if tested & {name.lower(), *_columns(selected.get(name))})

    if outcome.roles:
        arrangement = outcome.arrangement
        is_sifted = arrangement.is_sifted or bool(arrangement.per)
        is_cut = not outcome.has_every_group and not _ends_early(query, outcome)
        sorted_by, descends = arrangement.sorted_by, arrangement.descends
    else:
        order = query.args.get("order")
        is_sifted = _is_sifted(query)
        is_cut = bool(query.args.get("limit")) and not _ends_early(query, outcome)
        sorted_by, descends = shape_of(outcome).sorted_by or "", bool(order and order.expressions[0].args.get("desc"))
    is_whole = not (is_sifted or is_cut or outcome.result.truncated)
    best_of = (sorted_by, 1 if descends else -1) if sorted_by and not is_sifted else None
    is_row_for_row = not query.find(exp.Join, exp.Group, exp.Distinct, exp.Subquery, exp.CTE)
    return Extent(is_whole, best_of, filtered, is_row_for_row)


def sifts_within(query: exp.Expr) -> bool:
    """Whether rows are cut before the last step. A sum over the best three is not the sum."""
    clauses = query.find_all(exp.Having, exp.Qualify, exp.Limit, exp.Fetch, exp.TableSample)
    return any(each.parent is not query for each in clauses)


def _ends_early(query: exp.Select, outcome: Outcome) -> bool:
    """Whether there are fewer rows than the limit allows."""
    limit = query.args.get("limit")
    most = limit.text("expression") if limit else ""
    return most.isdigit() and len(outcome.result.rows) < int(most)


def _is_sifted(query: exp.Select) -> bool:
    """Whether rows may be missing from anywhere in the order, or be subtotals of others."""
    if sifts_within(query) or query.find(exp.Having, exp.Qualify, exp.Offset, exp.Rollup, exp.Cube, exp.GroupingSets):
        return True
    figures = {each.alias.lower() for each in query.find_all(exp.Alias) if each.find(exp.AggFunc, exp.Window)}
    reads_figures = any(each is not query for each in query.find_all(exp.Select))
    return reads_figures and any(figures & _tested(where) for where in query.find_all(exp.Where))


def _tested(where: exp.Expr) -> set[str]:
    """Leaving out the rows with no value leaves out no rival."""
    return {each.name.lower() for each in where.find_all(exp.Column) if not isinstance(each.parent, exp.Is)}


def _columns(item: exp.Expr | None) -> set[str]:
    return {each.name.lower() for each in item.find_all(exp.Column)} if item else set()
