"""The search for a part that moved by more than it varies from day to day."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations, islice
from typing import Any

from sqlglot import exp

from sqlagent.core.errors import QueryError
from sqlagent.metrics.aggregates import row_count
from sqlagent.metrics.expressions import Expression
from sqlagent.metrics.periods import joined_up
from sqlagent.metrics.plan import Condition, Dimension, Figure, Plan
from sqlagent.reports.analysis.comparison import Comparison
from sqlagent.reports.analysis.figures import Figures, plus
from sqlagent.reports.analysis.splits import Part, Split
from sqlagent.reports.analysis.surprise import FEWEST_DATES, Cell, Shift, shifts

_MOST_PAIRS = 28
_MOST_CELLS = 1500
_MOST_DAYS = 92  # a longer period is looked at month by month
_DEEPEST = 3
_PAIR_MARGIN = 1.2  # a pair must say more than either of its splits says alone
_MOST_OF_IT = 0.75
_EVERYTHING = Part((), ())


@dataclass(frozen=True)
class Tested:
    by: tuple[Split, ...]
    shifts: list[Shift]  # none where there are too few dates to tell the ordinary variation


def can_vary(comparison: Comparison) -> bool:
    """A balance of one day is that of the day before, so its days tell nothing of chance."""
    return comparison.subject.is_flow and comparison.subject.coverage.finest != "year"


def pairs(comparison: Comparison, tested: Iterable[Tested]) -> list[tuple[Split, ...]]:
    """A change in one cell of two splits can be lost in the noise of each."""
    ranked = sorted((each for each in tested if each.shifts), key=lambda each: -max(s.score for s in each.shifts))
    small = (a.by + b.by for a, b in combinations(ranked, 2) if len(a.shifts) * len(b.shifts) <= _MOST_CELLS)
    return list(islice((by for by in small if comparison.subject.reaches([each.table for each in by])), _MOST_PAIRS))


def examine(comparison: Comparison, by: tuple[Split, ...], within: Part = _EVERYTHING) -> Tested:
    cells = _cells(comparison, by, within)
    dates = min(len({cell.when for cell in cells if cell.later == later}) for later in (False, True))
    return Tested(by, list(shifts(cells, not comparison.subject.is_total)) if dates >= FEWEST_DATES else [])


def standing_out(tested: Sequence[Tested], direction: int, change: float) -> list[Part]:
    """The most surprising first. `change` is that of the whole, as a share."""
    count = {size: _tests(tested, size) for size in (1, 2)}
    found = [
        (shift.score / _PAIR_MARGIN ** len(each.by), each, shift)
        for each in tested
        for shift in each.shifts
        if shift.stands_out(direction, change, count[len(each.by)])
    ]
    # A category that has one product ties with it, and the product says more.
    found.sort(key=lambda item: (-float(f"{item[0]:.6g}"), -len(item[1].shifts)))
    return [Part(each.by, shift.member) for _, each, shift in found]


def may_be_chance(tested: Sequence[Tested], part: Part) -> bool:
    """Whether it was tested, and varies too much for its move to be told from chance."""
    own = (shift for each in tested if each.by == part.by for shift in each.shifts if shift.member == part.key)
    return any(shift.may_be_chance(_tests(tested, len(part.by))) for shift in own)


def drill(comparison: Comparison, part: Part, splits: Sequence[Split], direction: int) -> Part:
    """Narrow a part for as long as one of its own parts holds most of its change."""
    while len(part.by) < _DEEPEST:
        tables, tested = [each.table for each in part.by], []
        for split in splits:
            if split not in part.by and comparison.subject.reaches([*tables, split.table]):
                with suppress(QueryError):  # it stays as wide as it is, which is still true
                    tested.append(examine(comparison, (split,), part))
        inner = standing_out(tested, direction, 0)
        if not inner:
            break
        narrower = Part(part.by + inner[0].by, part.key + inner[0].key)
        if _change(comparison, narrower) * direction < _MOST_OF_IT * _change(comparison, part) * direction:
            break
        part = narrower
    return part


def _tests(tested: Sequence[Tested], size: int) -> int:
    """Each part of that many splits is tested in both directions."""
    return 2 * sum(len(each.shifts) for each in tested if len(each.by) == size)


def _change(comparison: Comparison, part: Part) -> float:
    found = comparison.breakdown(part.by)
    return next((found.effect(move) for move in found.moves if move.key == part.key), 0.0)


def _cells(comparison: Comparison, by: tuple[Split, ...], within: Part) -> list[Cell]:
    """Each group's figure on each date."""
    subject, later = comparison.subject, comparison.later
    is_long = later.days > _MOST_DAYS and later.first.day == 1
    grain = "month" if is_long or subject.coverage.finest == "month" else "day"
    entries = [grain, *(entry for split in (*within.by, *by) for entry in split.entries)]
    cells = []
    for span in joined_up([comparison.earlier, later]):
        plan = _narrowed(_with_weight(subject.plan(entries, span), subject.data.catalog.dialect), within)
        result = subject.fetch(plan).result
        if result.truncated:
            raise QueryError("It has too many members.")
        for when, *key, value, weight in result.rows:
            if when and value is not None and weight > 0:
                is_later = when >= later.first.isoformat()[: len(when)]
                cells.append(Cell(tuple(key), is_later, when, float(value), float(weight)))
    return cells


def _with_weight(plan: Plan, dialect: str) -> Plan:
    """Beside the figure, a ratio's denominator, or else the number of rows."""
    figures = Figures(dialect)
    tree = figures.of(plan)
    quotient = figures.quotient(tree)
    counts = [figures.plain(each) for each in dict.fromkeys(map(row_count, plan.aggregates))]
    weight = quotient[1] if quotient else reduce(plus, counts)
    return figures.plan(plan, [Figure(tree, "figure"), Figure(weight, "weight")])


def _narrowed(plan: Plan, part: Part) -> Plan:
    """The part's columns, which follow the period, become conditions. All keys are shown."""
    period, *keys = (replace(each, shown=True) for each in plan.dimensions)
    conditions = map(_is_value, keys, part.key)
    return replace(plan, dimensions=(period, *keys[len(part.key) :]), conditions=(*plan.conditions, *conditions))


def _is_value(column: Dimension, value: Any) -> Condition:
    assert column.expression
    tree = column.expression.tree
    test = tree.is_(exp.null()) if value is None else tree.eq(exp.convert(value))
    return Condition(Expression(test, column.expression.refs), column.name)
