"""A figure as arithmetic on sums and counts, each with the conditions that its rows meet.

    AVG(CASE WHEN paid THEN cents / 100.0 END)    is    (sum of cents, if paid) / 100 / (count of rows, if paid)

Within a sum, a condition is a factor that is 1 or 0. So is the test that a column is not NULL.
"""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from math import prod

from sqlglot import exp

from sqlagent.expert.matching.aggregates import Aggregate, counted_tables, distinct_names, over_rows
from sqlagent.expert.matching.conditions import Condition, negated, read_condition, subject_of, the_rest, unread
from sqlagent.expert.matching.ratios import Product, Ratio
from sqlagent.expert.matching.tracing import Tracer
from sqlagent.metrics.aggregates import is_aggregate
from sqlagent.sql.query import Field

_OPERATORS: dict[type, Callable[[Ratio, Ratio], Ratio]] = {exp.Add: operator.add, exp.Sub: operator.sub}
_OPERATORS |= {exp.Mul: operator.mul, exp.Div: operator.truediv}
_ZERO, _ONE = Ratio.number(0), Ratio.number(1)


@dataclass(frozen=True)
class _RowValue:
    text: str
    is_column: bool = False


def aggregates_in(figure: Ratio) -> list[Aggregate]:
    return [factor for factor in figure.factors if isinstance(factor, Aggregate)]


@dataclass(frozen=True)
class FigureReader:
    tracer: Tracer
    counted: str = ""  # in a definition, the table whose rows COUNT(*) counts

    def read(self, written: exp.Expr) -> Ratio:
        node = self.tracer.behind(written)
        if isinstance(node, Field):
            return Ratio.of(_RowValue(str(node), is_column=True)) * self._is_filled(written)
        if node.is_number or isinstance(node, exp.Null):
            return Ratio.number(Fraction(str(node.to_py() or 0)))
        if combine := _OPERATORS.get(type(node)):
            return combine(self.read(node.this), self.read(node.expression))
        if inner := self._wrapped(node):
            return self.read(inner)
        if isinstance(node, exp.Window):
            return self._window(node)
        if is_aggregate(node):
            return self._call(node)
        if any(map(is_aggregate, self.parts(node))):
            return Ratio.of(self.as_a_whole(node))
        if isinstance(node, exp.Predicate | exp.Connector | exp.Not):
            return Ratio.of(read_condition(self.tracer, node))
        if branches := self._branches(node):
            return sum((chosen * self.read(value) for chosen, value in branches), _ZERO)
        return Ratio.of(_RowValue(self.tracer.text(node)))

    def parts(self, written: exp.Expr) -> Iterator[exp.Expr]:
        """An expression and all that it is made of, down to the aggregates."""
        node = self.tracer.behind(written)
        if isinstance(node, Field):
            return
        yield node
        children = node.expressions if isinstance(node, exp.Select) else node.iter_expressions()
        for child in children if not isinstance(node, exp.Filter) else ():
            yield from self.parts(child)

    def as_a_whole(self, node: exp.Expr) -> Aggregate:
        """A figure that is known only by its text."""
        return over_rows(self.tracer, node, [self.tracer.text(node)], is_understood=False)

    def _wrapped(self, node: exp.Expr) -> exp.Expr | None:
        """The value within rounding, a scalar subquery, or a guard against NULL or a zero divisor."""
        if isinstance(node, exp.Subquery) and isinstance(node.this, exp.Select):
            return node.this.selects[0]
        children = list(node.iter_expressions())
        is_guard = isinstance(node, exp.Coalesce | exp.Nullif) and all(map(_is_nothing, children[1:]))
        is_cast_test = isinstance(node, exp.Cast) and isinstance(node.this.unnest(), exp.Predicate)
        if is_guard or is_cast_test or isinstance(node, exp.Round):
            return children[0]
        values = [value for _, value in _cases(node) if not _is_nothing(value)]
        tests_a_figure = any(test and any(map(is_aggregate, self.parts(test))) for test, _ in _cases(node))
        return values[0] if tests_a_figure and len(values) == 1 and not values[0].is_number else None

    def _branches(self, node: exp.Expr) -> list[tuple[Ratio, exp.Expr]]:
        """Each value of a CASE, with the factor that is 1 where it is chosen."""
        branches, passed_over = [], _ONE
        for test, value in _cases(node):
            if test is None:
                branches.append((passed_over, value))
                continue
            condition = read_condition(self.tracer, test)
            branches.append((passed_over * Ratio.of(condition), value))
            passed_over *= Ratio.of(the_rest(condition))
        return branches

    def _is_filled(self, written: exp.Expr) -> Ratio:
        """1 where a value is not NULL. A column in whose first rows none is NULL is taken to be filled."""
        node = self.tracer.behind(written)
        if isinstance(node, Field):
            is_null = Condition("is null", subject=subject_of(self.tracer, written))
            return Ratio.of(negated(is_null)) if self.tracer.profile(node).nulls else _ONE
        if isinstance(node, exp.Null):
            return _ZERO
        if isinstance(node, exp.Coalesce | exp.Is | exp.Query):
            return _ONE
        if isinstance(node, exp.Nullif):
            return Ratio.of(unread(self.tracer.text(node)))
        if not (branches := self._branches(node)):
            return prod(map(self._is_filled, node.iter_expressions()), start=_ONE)
        filled = [self._is_filled(value) for _, value in branches]
        if all(each == _ONE for each in filled):
            return _ONE
        return sum((chosen * each for (chosen, _), each in zip(branches, filled, strict=True)), _ZERO)

    def _call(self, node: exp.Expr) -> Ratio:
        call, kept = node, _ONE
        if isinstance(node, exp.Filter):
            call, kept = node.this, Ratio.of(read_condition(self.tracer, node.expression.this))
        argument = call.this
        if isinstance(call, exp.Count) and isinstance(argument, exp.Distinct) and len(argument.expressions) == 1:
            return self._distinct_count(call, argument.expressions[0], kept)
        if not isinstance(call, exp.Sum | exp.Avg | exp.Count | exp.CountIf) or isinstance(
            argument, exp.Distinct | None
        ):
            return self._other_call(call, kept)
        filled = self._is_filled(argument)
        # Arithmetic is NULL as a whole where one part is. Any other value has its own conditions already.
        value = self.read(argument) * (filled if type(self.tracer.behind(argument)) in _OPERATORS else _ONE)
        if isinstance(call, exp.Count):
            return self._summed(call, kept * filled)
        total = self._summed(call, kept * value)
        return total / self._summed(call, kept * filled) if isinstance(call, exp.Avg) else total

    def _summed(self, call: exp.Expr, value: Ratio) -> Ratio:
        if value.terms is None:
            return Ratio.of(self.as_a_whole(call))
        total = _ZERO
        for product, coefficient in value.terms.items():
            total += Ratio.number(coefficient) * Ratio.of(self._sum_of(call, product))
        return total

    def _sum_of(self, call: exp.Expr, product: Product) -> Aggregate:
        conditions = _conditions_in(product)
        factors = [factor for factor, power in product for _ in range(power) if not isinstance(factor, Condition)]
        values = [factor for factor in factors if isinstance(factor, _RowValue)]
        if not factors:
            is_definition = self.counted and call.parent_select is self.tracer.query.tree
            tables = [self.counted] if is_definition else counted_tables(self.tracer, call)
            names = [f"count of {table}" for table in tables]
            rows = over_rows(self.tracer, call, names or [self.tracer.text(call)], is_understood=bool(names))
            return replace(rows, adds_up=True).narrowed(conditions)
        if len(values) == len(factors):
            name = f"sum of {' * '.join(sorted(each.text for each in values))}"
            rows = over_rows(self.tracer, call, [name], all(each.is_column for each in values))
            return replace(rows, adds_up=True).narrowed(conditions)
        whole = self.as_a_whole(call)
        if len(factors) == 1 and isinstance(factors[0], Aggregate) and factors[0].adds_up:  # a sum of subtotals
            return factors[0].narrowed([*conditions, *whole.conditions])
        return whole

    def _distinct_count(self, call: exp.Expr, argument: exp.Expr, kept: Ratio) -> Ratio:
        value, conditions = self._without_case(argument, kept)
        field = self.tracer.behind(value)
        if not isinstance(field, Field):
            return self._other_call(call, kept)
        return Ratio.of(
            over_rows(self.tracer, call, distinct_names(self.tracer, call, field), is_understood=True).narrowed(
                conditions
            )
        )

    def _other_call(self, call: exp.Expr, kept: Ratio) -> Ratio:
        argument, *others = list(call.iter_expressions()) or [exp.Star()]
        if isinstance(argument, exp.Distinct) and len(argument.expressions) == 1:
            argument, others = argument.expressions[0], [*others, exp.Distinct()]
        value, conditions = self._without_case(argument, kept)
        name = " ".join(
            [
                call.name.lower() if isinstance(call, exp.Anonymous) else call.key,
                *map(self.tracer.text, (value, *others)),
            ]
        )
        return Ratio.of(over_rows(self.tracer, call, [name], is_understood=False).narrowed(conditions))

    def _without_case(self, argument: exp.Expr, kept: Ratio) -> tuple[exp.Expr, list[Condition]]:
        """`CASE WHEN paid THEN id END` is `id`, of the rows that are paid."""
        node = self.tracer.behind(argument)
        branches = [] if isinstance(node, Field) else self._branches(node)
        filled = [(chosen, value) for chosen, value in branches if not isinstance(value, exp.Null)]
        if len(filled) == 1:
            kept, argument = kept * filled[0][0], filled[0][1]
        return argument, [condition for product in kept.top for condition in _conditions_in(product)]

    def _window(self, window: exp.Window) -> Ratio:
        """A figure's total, running total or earlier value is still that figure, of other rows."""
        call = window.this
        figure = self.read(call.this) if isinstance(call, exp.Sum | exp.Lag | exp.Lead) else _ZERO
        found = aggregates_in(figure)
        adds_up = figure.terms is not None and all(each.adds_up for each in found)
        if not found or (isinstance(call, exp.Sum) and not adds_up):
            return Ratio.of(self.as_a_whole(window))
        other_rows = [unread(self.tracer.text(window))]
        return figure.replacing({each: each.narrowed(other_rows) for each in found})


def _cases(node: exp.Expr) -> list[tuple[exp.Expr | None, exp.Expr]]:
    """The tests and values of CASE or IF. The last has no test."""
    if isinstance(node, exp.If):
        return [(node.this, node.args["true"]), (None, node.args.get("false") or exp.Null())]
    if isinstance(node, exp.Case) and not node.this:
        tested = [(branch.this, branch.args["true"]) for branch in node.args["ifs"]]
        return [*tested, (None, node.args.get("default") or exp.Null())]
    return []


def _conditions_in(product: Product) -> list[Condition]:
    return [factor for factor, _ in product if isinstance(factor, Condition)]


def _is_nothing(node: exp.Expr) -> bool:
    return isinstance(node, exp.Null) or (node.is_number and not node.to_py())
