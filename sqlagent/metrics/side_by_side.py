"""Put the scans of a plan side by side, in one row for each group.

They are stacked with UNION ALL and grouped again. A join would lose the groups that one side lacks, or those whose
key is NULL, and not every engine has a FULL JOIN.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlglot import exp

from sqlagent.core.calendar import Span
from sqlagent.metrics.aliases import Aliases
from sqlagent.metrics.clock import as_text, day_literal, later
from sqlagent.metrics.periods import listed_periods, offset
from sqlagent.metrics.plan import Operand, Plan, Shift, View
from sqlagent.metrics.rows import aliased
from sqlagent.metrics.scan_sql import PERIOD_COLUMNS, group_scan, periods_table
from sqlagent.metrics.scans import Scan
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import column_node, identifier

_VALUES_AS_A_STEP = ("sqlite", "duckdb", "postgres", "mysql", "trino")  # warehouses take VALUES only after FROM


@dataclass(frozen=True)
class Names:
    """Of the columns that pass between the steps of one statement."""

    period: str  # empty with no grain
    keys: list[str]
    operands: dict[Operand, str]
    has_rows: str

    @property
    def groups(self) -> list[str]:
        return [self.period, *self.keys] if self.period else self.keys


class Steps:
    """The WITH clause of one statement."""

    def __init__(self, data: Data) -> None:
        self.dialect = data.catalog.dialect
        self._catalog, self._names = data.catalog, Aliases()
        self.ctes: list[exp.CTE] = []

    def add(self, words: str, query: exp.Expr, columns: Sequence[str] = ()) -> str:
        name = self._names.make(words)
        while self._catalog.table(name):  # it would hide that table
            name = self._names.make(f"{words} step")
        alias = exp.TableAlias(this=identifier(name, self.dialect), columns=list(map(exp.to_identifier, columns)))
        self.ctes.append(exp.CTE(this=query, alias=alias))
        return name

    def add_values(self, words: str, values: exp.Values, columns: Sequence[str]) -> str:
        if self.dialect in _VALUES_AS_A_STEP:
            return self.add(words, values, columns)
        names = [identifier(name, self.dialect) for name in columns]
        values.set("alias", exp.TableAlias(this=identifier("listed", self.dialect), columns=names))
        return self.add(words, exp.Select(expressions=list(map(self.column, columns)), from_=exp.From(this=values)))

    def select(self, name: str) -> exp.Select:
        return exp.Select(from_=exp.From(this=self.table(name)))

    def table(self, name: str) -> exp.Table:
        return exp.Table(this=identifier(name, self.dialect))

    def column(self, name: str, step: str = "") -> exp.Column:
        return column_node(name, step, self.dialect)


@dataclass
class _Layer:
    """The rows of one step, as they go into the stack."""

    step: str
    shifts: tuple[Shift, ...] = ()
    has_rows: bool = True  # false where they belong to another period, and must not make a row of their own
    columns: dict[Operand, str] = field(default_factory=dict)
    period: str = ""  # its column, where that is not the usual one


@dataclass(frozen=True)
class Combined:
    step: str  # with a row for each group
    beside: list[str]  # steps of one row
    homes: dict[Operand, tuple[str, str]]  # each operand's step and column
    is_stacked: bool = False
    has_extra_rows: bool = False  # those whose `has_rows` is 0


def combine(scans: Sequence[Scan], plan: Plan, data: Data, names: Names, steps: Steps) -> Combined:
    periods = listed_periods(plan, data) if any(scan.source.listed_view for scan in scans) else []
    layers, wholes = list[_Layer](), list[_Layer]()
    for scan in scans:
        is_grouped = scan.source.grouped and bool(names.groups)
        (layers if is_grouped else wholes).extend(_add_scan(scan, plan, data, names, steps, periods))
    homes = {operand: (each.step, column) for each in (*layers, *wholes) for operand, column in each.columns.items()}
    beside = [each.step for each in wholes]
    if not layers:
        return Combined(beside[0], beside[1:], homes)
    if len(layers) == 1:
        return Combined(layers[0].step, beside, homes)
    step = _stack(layers, plan, names, steps)
    homes |= {operand: (step, names.operands[operand]) for each in layers for operand in each.columns}
    return Combined(step, beside, homes, True, not all(each.has_rows for each in layers))


def _add_scan(scan: Scan, plan: Plan, data: Data, names: Names, steps: Steps, periods: list[Span]) -> list[_Layer]:
    source, dialect, listed = scan.source, steps.dialect, ""
    if source.timing and source.listed_view:
        table = periods_table(periods, source.listed_view, source.timing, plan, dialect)
        listed = steps.add_values(f"{plan.grain}s", table, PERIOD_COLUMNS)
    grouping = group_scan(scan, plan, data, listed)
    groups = [grouping.period, *grouping.keys] if grouping.period else grouping.keys
    unshifted_last = sorted(scan.operands, key=lambda operand: not operand.view.shifts)
    columns = {scan.operands[operand]: names.operands[operand] for operand in unshifted_last}
    outputs = [*zip(groups, names.groups, strict=False), *((grouping.values[m], name) for m, name in columns.items())]
    select = grouping.select.select(*(aliased(node.copy(), name, dialect) for node, name in outputs), copy=False)
    select.group_by(*groups, copy=False)
    step = steps.add(f"{source.root} {'totals' if source.grouped else 'whole'}", select)

    layers: dict[tuple[Shift, ...], _Layer] = {}
    for operand, measure in scan.operands.items():
        shifts = operand.view.shifts if source.timing and not listed else ()
        has_rows = not plan.grain or operand.view == View()
        layers.setdefault(shifts, _Layer(step, shifts, has_rows)).columns[operand] = columns[measure]
    every_period = source.listed_view == View() and not names.keys  # a balance of nothing is 0, and no gap
    return [*layers.values(), *([_Layer(listed, period=PERIOD_COLUMNS[0])] if every_period else [])]


def _stack(layers: list[_Layer], plan: Plan, names: Names, steps: Steps) -> str:
    homes = {operand: layer for layer in layers for operand in layer.columns}
    marks_rows = not all(layer.has_rows for layer in layers)
    selects = []
    for layer in layers:
        select = _moved(layer, plan, names, steps)
        for operand, home in homes.items():
            value: exp.Expr = steps.column(layer.columns[operand]) if home is layer else exp.null()
            if steps.dialect in ("postgres", "redshift") and layer is layers[0] and home not in layers[:2]:
                # Two NULLs in a row would make it a column of text.
                value = steps.select(home.step).select(steps.column(home.columns[operand])).limit(0).subquery()
            select.select(aliased(value, names.operands[operand], steps.dialect), copy=False)
        if marks_rows:
            select.select(aliased(exp.Literal.number(int(layer.has_rows)), names.has_rows, steps.dialect), copy=False)
        selects.append(select)

    merged = steps.select(steps.add("stacked", exp.union(*selects, distinct=False, copy=False)))
    values = [*(names.operands[operand] for operand in homes), *([names.has_rows] if marks_rows else [])]
    merged.select(*map(steps.column, names.groups), copy=False)
    merged.select(*(aliased(exp.Max(this=steps.column(name)), name, steps.dialect) for name in values), copy=False)
    if plan.span and any(layer.shifts for layer in layers):
        merged.where(*_in_span(steps.column(names.period), plan.span.widened(plan.grain), steps.dialect), copy=False)
    return steps.add("side by side", merged.group_by(*map(steps.column, names.groups), copy=False))


def _moved(layer: _Layer, plan: Plan, names: Names, steps: Steps) -> exp.Select:
    """A layer's groups, each moved to the period that is to be compared with it."""
    select = steps.select(layer.step)
    if names.period:
        period: exp.Expr = steps.column(layer.period or names.period, layer.step if layer.shifts else "")
        if layer.shifts:
            select.where(period.is_(exp.null()).not_(), copy=False)
        for shift in reversed(layer.shifts):
            if (shift, plan.grain) == ("year_ago", "day"):  # it would land on the 28th, which has its own
                select.where(as_text(period, "%m-%d").neq("02-29"), copy=False)
            period = later(period, *offset(shift, plan.grain), steps.dialect)
        select.select(aliased(period, names.period, steps.dialect), copy=False)
    return select.select(*map(steps.column, names.keys), copy=False)


def _in_span(period: exp.Expr, span: Span, dialect: str) -> list[exp.Expr]:
    since = [period >= day_literal(span.first, dialect)] if span.first.year > 1 else []
    return [*since, *([period <= day_literal(span.last, dialect)] if span.last.year < 9999 else [])]
