"""From a plan to one SELECT statement.

A plain question gives a plain statement:

    SELECT customers.country, SUM(orders.total) AS revenue
    FROM orders LEFT JOIN customers ON customers.id = orders.customer_id
    GROUP BY customers.country

Otherwise each metric is aggregated over its own table in a WITH step, and the steps are put side by side.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from sqlglot import exp

from sqlagent.core.errors import QueryError
from sqlagent.metrics.aliases import Aliases
from sqlagent.metrics.clock import period_label
from sqlagent.metrics.expressions import Expression, bracketed, fill_slots
from sqlagent.metrics.plan import Aggregate, Dimension, Figure, Operand, Plan, Sort, View
from sqlagent.metrics.rows import aliased
from sqlagent.metrics.scan_sql import group_scan, list_rows
from sqlagent.metrics.scans import Scan, plan_scans, windowed_base
from sqlagent.metrics.side_by_side import Names, Steps, combine
from sqlagent.sql.data import Data
from sqlagent.sql.guard import MAX_LENGTH
from sqlagent.sql.layout import laid_out
from sqlagent.sql.quoting import dialect_named
from sqlagent.sql.repairs.types import with_types_mended


@dataclass(frozen=True)
class Compiled:
    sql: str
    columns: dict[str, Dimension | Figure]  # by their names in the result


@dataclass(frozen=True)
class _Relation:
    """A SELECT that lacks its outputs, and how it spells each thing that they may use."""

    select: exp.Select
    dimensions: dict[Dimension, exp.Expr]
    operands: dict[Operand, exp.Expr]
    never_null: Callable[[Aggregate], bool] = lambda aggregate: False
    step: str = ""  # the WITH step that gives its rows


def compile_plan(plan: Plan, data: Data) -> Compiled:
    return _Compiler(plan, data).compile()


class _Compiler:
    def __init__(self, plan: Plan, data: Data) -> None:
        self._plan, self._data, self._dialect = plan, data, data.catalog.dialect
        self._steps, self._aliases = Steps(data), Aliases()
        self._dimension_names = _dimension_names(plan.dimensions, self._aliases)
        self._figure_names = [self._aliases.make(figure.name) for figure in plan.figures]
        self._scans = plan_scans(plan, data)
        self._names = self._step_names()

    def compile(self) -> Compiled:
        plan = self._plan
        if plan.listed:
            relation = _Relation(*list_rows(plan, self._data), {})
        elif self._is_plain():
            relation = self._plain(self._scans[0])
        else:
            relation = self._combined()
        if plan.per:
            relation = self._first_of_each(relation)
        columns: dict[str, Dimension | Figure] = {
            self._dimension_names[each]: each for each in plan.dimensions if each.shown
        }
        columns |= dict(zip(self._figure_names, plan.figures, strict=True))
        select = relation.select
        select.select(
            *(aliased(self._sql(each, relation), name, self._dialect) for name, each in columns.items()), copy=False
        )
        select.order_by(*(key for sort in self._sorts() for key in self._ordered(sort, relation, columns)), copy=False)
        if plan.limit and not plan.per:
            select.limit(plan.limit, copy=False)
        sql = laid_out(select, self._steps.ctes, self._dialect)
        if len(sql) > MAX_LENGTH and any(scan.source.listed_view for scan in self._scans):
            message = f"There are too many {plan.grain}s for these metrics together. Give a shorter period."
            raise QueryError(message, "bad_period")
        return Compiled(with_types_mended(sql, self._data), columns)

    def _step_names(self) -> Names:
        """An operand that is a whole metric has the metric's name."""
        plan, operands = self._plan, dict[Operand, str]()
        for figure, name in zip(plan.figures, self._figure_names, strict=True):
            if isinstance(figure.tree, exp.Placeholder):
                operands.setdefault(plan.operands[int(figure.tree.name)], name)
        for operand in (*(each for scan in self._scans for each in scan.operands), *plan.operands):
            if operand not in operands:
                operands[operand] = self._aliases.make(_operand_words(operand))
        period = self._dimension_names[Dimension(plan.grain, grain=plan.grain)] if plan.grain else ""
        keys = [self._dimension_names[key] for key in plan.keys]
        return Names(period, keys, operands, self._aliases.make("has rows"))

    def _is_plain(self) -> bool:
        plan = self._plan
        if len(self._scans) > 1 or self._scans[0].source.listed_view or plan.per:
            return False
        needs_window = any(each.view.running or each.view.whole for each in plan.operands)
        moves_periods = bool(plan.grain) and any(each.view.shifts for each in plan.operands)
        has_one_period = len(plan.dimensions) - len(plan.keys) < 2
        can_have_tests = bool(plan.dimensions) or not plan.tests  # an older SQLite takes no HAVING without groups
        return not needs_window and not moves_periods and has_one_period and can_have_tests

    def _plain(self, scan: Scan) -> _Relation:
        plan, grouping = self._plan, group_scan(scan, self._plan, self._data)
        dimensions, groups = dict(zip(plan.keys, grouping.keys, strict=True)), list(grouping.keys)
        if grouping.period:
            # Two have no cheap start of a period, and BigQuery wants a group shown as it is grouped.
            by_label = self._dialect in ("sqlite", "mysql", "bigquery")
            labels_any_moment = self._dialect in ("sqlite", "mysql") and plan.grain != "week"
            moment = grouping.moment if labels_any_moment else None
            label = period_label(moment or grouping.period, plan.grain, self._dialect)
            dimensions[Dimension(plan.grain, grain=plan.grain)] = label
            groups.insert(0, label if by_label else grouping.period)
        operands = {operand: grouping.values[measure] for operand, measure in scan.operands.items()}
        relation = _Relation(grouping.select.group_by(*groups, copy=False), dimensions, operands, _is_count)
        relation.select.having(*(self._sql(test, relation) for test in plan.tests), copy=False)
        return relation

    def _combined(self) -> _Relation:
        plan, steps, names = self._plan, self._steps, self._names
        combined = combine(self._scans, plan, self._data, names, steps)
        select = steps.select(combined.step)
        for step in combined.beside:
            select.append("joins", exp.Join(this=steps.table(step), kind="CROSS"))
        dimensions = self._dimensions_of(combined.step)
        operands: dict[Operand, exp.Expr] = {}
        for operand in plan.operands:
            base = windowed_base(operand, plan, self._data)
            step, name = combined.homes[base or operand]
            column = steps.column(name, step)
            has_other_rows = base and names.groups  # MySQL also adds a lone row to its window twice
            operands[operand] = self._window(column, operand.view, combined.step) if has_other_rows else column
        relation = _Relation(select, dimensions, operands, step=combined.step)
        if not combined.is_stacked:
            relation = replace(relation, never_null=_is_count)

        carried = {names.has_rows: steps.column(names.has_rows, combined.step)} if combined.has_extra_rows else {}
        has_window = any(isinstance(each, exp.Window) for each in operands.values())
        if has_window and (plan.tests or carried or plan.per):  # a window must see the rows that go next
            relation = self._as_step("with windows", relation, carried)
        tests = [steps.column(name).eq(1) for name in carried]
        relation.select.where(*tests, *(self._sql(test, relation) for test in plan.tests), copy=False)
        return relation

    def _window(self, column: exp.Expr, view: View, step: str) -> exp.Window:
        window = exp.Window(this=exp.Sum(this=column), over="OVER")
        if view.running:
            period = exp.Ordered(this=self._steps.column(self._names.period, step), nulls_first=False)
            window.set("partition_by", [self._steps.column(key, step) for key in self._names.keys])
            window.set("order", exp.Order(expressions=[period]))
            if self._dialect == "redshift":  # it has no default frame
                window.set("spec", exp.WindowSpec(kind="ROWS", start="UNBOUNDED", start_side="PRECEDING"))
        return window

    def _dimensions_of(self, step: str) -> dict[Dimension, exp.Expr]:
        def sql(dimension: Dimension) -> exp.Expr:
            if dimension.expression:
                return self._steps.column(self._dimension_names[dimension], step)
            return period_label(self._steps.column(self._names.period, step), dimension.grain, self._dialect)

        return {dimension: sql(dimension) for dimension in self._plan.dimensions}

    def _as_step(self, words: str, relation: _Relation, more: Mapping[str, exp.Expr]) -> _Relation:
        """The same rows, read from a step of their own. Periods are labels from here on."""
        groups, values = self._dimension_names, self._names.operands
        outputs = {groups[each]: sql for each, sql in relation.dimensions.items()}
        outputs |= {values[each]: sql for each, sql in relation.operands.items()} | dict(more)
        relation.select.select(*(aliased(sql.copy(), name, self._dialect) for name, sql in outputs.items()), copy=False)
        step = self._steps.add(words, relation.select)
        dimensions: dict[Dimension, exp.Expr] = {d: self._steps.column(groups[d], step) for d in relation.dimensions}
        operands: dict[Operand, exp.Expr] = {o: self._steps.column(values[o], step) for o in relation.operands}
        return _Relation(self._steps.select(step), dimensions, operands, relation.never_null, step)

    def _first_of_each(self, relation: _Relation) -> _Relation:
        per, place = self._plan.per, self._aliases.make("place")
        sorts = [sort for sort in self._sorts() if sort.by not in per] or self._sorts()
        order = exp.Order(expressions=[key for sort in sorts for key in self._ordered(sort, relation, {})])
        groups = [self._sql(each, relation) for each in per]
        window = exp.Window(this=exp.RowNumber(), partition_by=groups, order=order, over="OVER")
        ranked = self._as_step("ranked", relation, {place: window})
        ranked.select.where(self._steps.column(place) <= self._plan.limit, copy=False)
        return ranked

    def _sorts(self) -> list[Sort]:
        """Groups of `per` stay together, and the dimensions break ties, so that a limit always cuts the same rows."""
        plan = self._plan
        asked = {sort.by: sort for sort in reversed(plan.order)}
        tie_breakers = plan.dimensions if plan.order or plan.limit or not plan.listed else ()
        everything = dict.fromkeys((*plan.per, *(sort.by for sort in plan.order), *tie_breakers))
        return [asked.get(each, Sort(each)) for each in everything] if plan.dimensions else []

    def _ordered(self, sort: Sort, relation: _Relation, columns: dict[str, Dimension | Figure]) -> list[exp.Ordered]:
        key = self._sql(sort.by, relation)
        name = next((name for name, each in columns.items() if each == sort.by), "")
        is_table_column = isinstance(key, exp.Column) and not self._steps.ctes  # other tables may have its name
        named = self._steps.column(name) if name and not is_table_column else key
        only_tidies = sort not in self._plan.order and not self._plan.limit
        if self._dialect == "mysql" and not sort.descending and not only_tidies:
            # It has no NULLS LAST. A test cannot use an aggregate's name, nor repeat a computed group.
            is_group = isinstance(sort.by, Dimension) and not relation.step and not self._plan.listed
            tested = exp.Max(this=key.copy()) if is_group and not is_table_column else bracketed(key.copy())
            return [exp.Ordered(this=each, nulls_first=True) for each in (tested.is_(exp.null()), named)]
        nulls_first = only_tidies and dialect_named(self._dialect).NULL_ORDERING == "nulls_are_small"
        return [exp.Ordered(this=named, desc=sort.descending or None, nulls_first=nulls_first)]

    def _sql(self, part: Dimension | Figure, relation: _Relation) -> exp.Expr:
        if isinstance(part, Dimension):
            return relation.dimensions[part].copy()

        def value(place: exp.Placeholder) -> exp.Expr:
            operand = self._plan.operands[int(place.name)]
            sql = relation.operands[operand].copy()
            is_divisor = isinstance(place.parent, exp.Nullif) and place.parent.expression == exp.Literal.number(0)
            needs_zero = place.args.get("kind") and not is_divisor and not relation.never_null(operand.aggregate)
            if needs_zero and not self._is_lone_sum(operand):
                sql = exp.Coalesce(this=sql, expressions=[exp.Literal.number(0)])
            if operand.view.running and self._may_lack_dates():  # rows with no date have no place in a running total
                has_date = self._steps.column(self._names.period, relation.step).is_(exp.null()).not_()
                sql = exp.Case(ifs=[exp.If(this=has_date, true=sql)])
            return sql

        return fill_slots(part.tree, value)

    def _is_lone_sum(self, operand: Operand) -> bool:
        """With nothing beside it, no group lacks it."""
        is_compared = not self._plan.grain and any(each.view.shifts for each in self._plan.operands)
        return len(self._plan.aggregates) == 1 and operand.aggregate.kind != "balance" and not is_compared

    def _may_lack_dates(self) -> bool:
        """Whether the result can have a row with no period."""
        dates = [each.timing.date.ref for each in self._plan.aggregates if each.timing]
        columns = [ref.found_in(self._data.catalog)[1] for ref in dates]
        are_certain = all(each.kind == "date" and not each.nullable for each in columns)
        may_be_zero = self._dialect == "mysql"
        return not self._plan.span and (may_be_zero or not are_certain or any(ref.route for ref in dates))


def _is_count(aggregate: Aggregate) -> bool:
    return isinstance(aggregate.function, exp.Count)


def _operand_words(operand: Operand) -> str:
    view = operand.view
    shifts = [shift if isinstance(shift, str) else "earlier" for shift in view.shifts]
    before = [*shifts, *(["running"] if view.running else []), *(["whole"] if view.whole else [])]
    return " ".join([*before, operand.aggregate.name])


def _dimension_names(dimensions: tuple[Dimension, ...], aliases: Aliases) -> dict[Dimension, str]:
    """A column keeps its name, unless another of the result has it too."""
    said = [each.name.casefold() for each in dimensions if each.shown]

    def name(dimension: Dimension) -> str:
        expression: Expression | None = dimension.expression
        ref = expression and expression.only_ref
        if ref and (not dimension.shown or said.count(dimension.name.casefold()) > 1):
            return aliases.make(f"{ref.table} {ref.column}")
        is_own_name = ref and ref.column == dimension.name
        return aliases.take(dimension.name) if is_own_name else aliases.make(dimension.name)

    return {each: name(each) for each in sorted(dimensions, key=lambda each: not each.shown)}
