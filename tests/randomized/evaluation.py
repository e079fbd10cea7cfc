"""The answer to a typed query, worked out cell by cell from the meaning of its parts."""

import operator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

from randomized import days
from randomized.rows import OPERATORS, facts
from randomized.schemas import TODAY
from randomized.terms import GRAINS, Aggregate, Arithmetic, Column, Defined, Wrapped, parts
from randomized.ways import best_ways, only_up, own_date

ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": lambda a, b: Fraction(a) / b if b else None}


@dataclass(frozen=True)
class View:
    """What the wrappers around an aggregate make it look at."""

    shifts: tuple = ()
    running: bool = False
    around_running: int = 0  # how many of the shifts stand outside it
    whole: bool = False
    where: tuple = ()  # of the formulas that it is part of


def leaves(term, view):
    """The aggregates of a term, each with its view."""
    if isinstance(term, Aggregate):
        yield term, view
    elif isinstance(term, Defined):
        yield from leaves(term.meaning, view)
    elif isinstance(term, Arithmetic):
        for side in (term.left, term.right):
            yield from leaves(side, replace(view, where=view.where + term.where))
    elif isinstance(term, Wrapped):
        if term.wrapper in ("share", "growth"):
            yield from leaves(term.inner, view)
        yield from leaves(term.inner, inside(term.wrapper, view))


def inside(wrapper, view):
    if wrapper == "share":
        return replace(view, whole=True)
    if wrapper == "running":
        return replace(view, running=True, around_running=len(view.shifts))
    return replace(view, shifts=(*view.shifts, "previous" if wrapper == "growth" else wrapper))


class Evaluation:
    """A cell is a period (None with no grain, or for the rows with no date) and the values of the other breakdowns."""

    def __init__(self, schema, query):
        self.schema, self.query, self.grain = schema, query, query.grain
        self.columns = tuple(entry for entry in query.by if entry not in GRAINS)
        ordered = [term for term, _ in query.order if term not in query.by]
        self.terms = [*query.metrics, *ordered, *(threshold.metric for threshold in query.thresholds)]
        self.leaves = [leaf for term in self.terms for leaf in leaves(term, View())]
        self.roots = {self._form(aggregate).table for aggregate, _ in self.leaves}
        self.facts = cache(self._facts)

    def empty_sums(self):
        """What a sum of no values may be."""
        aggregate, view = self.leaves[0]
        if len({(self._form(each).table, self._form(each).factors) for each, _ in self.leaves}) > 1:
            return [0]
        is_alone = len(self.leaves) == 1 and not view.shifts and not aggregate.is_balance
        return [None] if is_alone else [0, None]

    def rows(self, empty_sum):
        self.empty_sum, rows = empty_sum, []
        for period, group in self._cells():
            row = {term: self._value(term, View(), (period, group)) for term in self.terms}
            row |= dict(zip(self.columns, group, strict=True))
            row[self.grain] = days.label(period, self.grain)
            if all(self._passes(row[test.metric], test) for test in self.query.thresholds):
                rows.append(row)
        return rows

    def _passes(self, value, test):
        return value is not None and OPERATORS[test.operator](value, test.number)

    def _cells(self):
        cells = set() if self.query.by else {(None, ())}
        for aggregate, view in self.leaves:
            view = View(shifts=() if self.grain else view.shifts, where=view.where)
            for period in self._periods(aggregate, view):
                counted = self._counted(aggregate, view, period)
                cells |= {(period, group) for fact in counted for group in fact.groups}
                if aggregate.is_balance and not self.columns:
                    cells.add((period, ()))
        return cells

    def _periods(self, aggregate, view):
        if not self.grain:
            return [None]
        if not aggregate.is_balance:
            dates = [fact.days[0] for fact in self.facts(aggregate, view.where)]
            return {day and days.period_of(day, self.grain) for day in dates if days.holds(self.query.period, day)}
        first, last = self.query.period
        held = [day for each, _ in self.leaves for day in self._days_held(each)]
        first = first or min([*held, last or TODAY])
        if not last:
            last = max(held)
        elif first <= TODAY:  # the periods to come have no balance yet
            last = min(last, max([*held, TODAY]))
        return list(days.periods_between(first, max(first, last), self.grain))

    def _days_held(self, aggregate):
        moments = [row[each.name] for each in self._time(aggregate) for row in self.schema.tables[each.table].rows]
        return [min(each.date(), TODAY) if aggregate.is_balance else each.date() for each in moments if each]

    def _value(self, term, view, cell):
        if isinstance(term, int):
            return term
        if isinstance(term, Defined):
            return self._value(term.meaning, view, cell)
        if isinstance(term, Aggregate):
            return self._aggregate(term, view, cell)
        if isinstance(term, Arithmetic):
            view = replace(view, where=view.where + term.where)
            return _apply(term.operator, self._value(term.left, view, cell), self._value(term.right, view, cell))
        return self._wrapped(term, view, cell)

    def _wrapped(self, term, view, cell):
        inner_view = inside(term.wrapper, view)
        other = self._value(term.inner, inner_view, cell)
        if term.wrapper == "running":
            return other if cell[0] or view.whole else None
        if term.wrapper == "share":
            return _apply("/", _apply("*", 100, self._value(term.inner, view, cell)), other)
        seen = [(aggregate, its) for aggregate, its in leaves(term.inner, inner_view) if its.whole == view.whole]
        if not any(self._in_cell(aggregate, its, cell) for aggregate, its in seen):
            return None
        aggregate, its = seen[0]
        if len(list(leaves(term.inner, view))) == 1 and self._form(aggregate).function == "SUM":
            has_values = any(fact.value is not None for fact in self._in_cell(aggregate, its, cell))
            other = other if has_values else None
        if term.wrapper != "growth" or other is None:
            return other
        change = _apply("-", self._value(term.inner, view, cell), other)
        return _apply("/", _apply("*", 100, change), abs(other))

    def _aggregate(self, aggregate, view, cell):
        values = [fact.value for fact in self._in_cell(aggregate, view, cell) if fact.value is not None]
        function = self._form(aggregate).function
        if function.startswith("COUNT"):
            return len(set(values) if function == "COUNT DISTINCT" else values)
        if not values:
            return self.empty_sum if function == "SUM" else None
        if function == "AVG":
            return Fraction(sum(values)) / len(values)
        return {"SUM": sum, "MIN": min, "MAX": max}[function](values)

    def _in_cell(self, aggregate, view, cell):
        period, group = cell
        counted = self._counted(aggregate, view, period)
        return [fact for fact in counted if group in fact.groups or (view.whole and fact.groups)]

    def _counted(self, aggregate, view, period):
        every = self.facts(aggregate, view.where)
        if not aggregate.time and not self.grain and not self.query.has_period:
            return every
        if self.grain and period is None and not view.whole:
            has_place = not (view.shifts or aggregate.is_balance or aggregate.snapshot)
            return [fact for fact in every if fact.days[0] is None and has_place]
        span = self._span(aggregate, view, period)
        if span is None:
            return []
        if aggregate.is_balance:
            day = TODAY if days.holds(span, TODAY) else span[1] or span[0]
            return [fact for fact in every if _in_force(*fact.days, day)]
        within = [fact for fact in every if days.holds(span, fact.days[0])]
        if view.running and not view.whole:
            within = [fact for fact in within if fact.days[0]]
        if aggregate.snapshot:
            last = max((fact.days[0] for fact in within if fact.days[0]), default=None)
            return [fact for fact in within if last and fact.days[0] == last]
        return within

    def _span(self, aggregate, view, period):
        """The days that a view reads for a period, or None if there are none."""
        asked = self.query.period
        if not self.grain:
            for wrapper in view.shifts:
                asked = days.earlier_span(asked, wrapper)
            return asked
        if view.whole:
            return days.earlier_periods(asked, self.grain, view.shifts)
        if not view.running:
            if not aggregate.is_balance and not days.has_counterpart(period, self.grain, view.shifts):
                return None
            return days.earlier_periods(days.overlap(asked, period), self.grain, view.shifts)
        # The previous running total is that of the row before, so it starts on the same day.
        outside, within = view.shifts[: view.around_running], view.shifts[view.around_running :]
        moving_the_start = [shift for shift in outside if shift != "previous"] + list(within)
        first, _ = days.earlier_periods(asked, self.grain, moving_the_start)
        _, last = days.earlier_periods(days.overlap(asked, period), self.grain, view.shifts)
        return first, last

    def _facts(self, aggregate, where):
        form = self._form(aggregate)
        form = replace(form, where=(form.where or aggregate.where) + where, time=self._time(aggregate))
        return facts(self.schema, form, self.columns, self.query.where, self.roots)

    def _time(self, aggregate):
        needs_date = self.grain or self.query.has_period
        return aggregate.time or ((own_date(self.schema, aggregate.table),) if needs_date else ())

    def _form(self, aggregate):
        """The aggregate or the variant that reaches the most without repeating its rows."""

        def reach(form):
            asked = [{column.table for column in parts(terms, Column)} for terms in (self.columns, self.query.where)]
            return [sum(only_up(best_ways(self.schema, form.table, name)[0]) for name in names) for names in asked]

        return max([aggregate, *aggregate.variants], key=reach)


def _apply(sign, left, right):
    return None if left is None or right is None else ARITHMETIC[sign](left, right)


def _in_force(start, end, day):
    return start is not None and start <= day and (end is None or end > day)
