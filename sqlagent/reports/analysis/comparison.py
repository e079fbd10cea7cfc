"""A subject in two periods. Differences and shares are in the SQL too, so that it gives every figure of the text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sqlglot import exp

from sqlagent.core.calendar import Span
from sqlagent.core.cells import is_number
from sqlagent.core.records import Outcome
from sqlagent.core.units import FRACTION, is_percentage
from sqlagent.language.messages import say
from sqlagent.metrics.arithmetic import percentage
from sqlagent.metrics.plan import Aggregate, Figure, Plan, Sort
from sqlagent.reports.analysis.figures import Figures, in_points, plus
from sqlagent.reports.analysis.splits import Key, Part, Split
from sqlagent.reports.analysis.subject import Subject, UnanswerableError

MOST_SHOWN = 10
_MOST_GROUPS = 10_000
_NOISE = 1e-9  # of a figure: what adding floats in another order leaves


@dataclass(frozen=True)
class Move:
    """The figure of the whole, or of one group, in both periods. Changes of a percentage are in points."""

    key: Key
    before: float | None
    after: float | None
    change: float  # 0 also where one period has no figure
    percent: float | None = None
    # These are known where a ratio's groups add up to it.
    weight_before: float = 0
    weight_after: float = 0
    mix: float = 0
    rate: float = 0

    @property
    def is_in_both(self) -> bool:
        return self.before is not None and self.after is not None


@dataclass(frozen=True)
class Breakdown:
    by: tuple[Split, ...]
    moves: list[Move]  # the largest first
    is_complete: bool
    adds_up: bool  # whether the groups' effects make up the change of the whole
    has_mix: bool  # whether each effect is a mix and a rate

    def effect(self, move: Move) -> float:
        """What a group adds to the change of the whole."""
        return move.mix + move.rate if self.has_mix else move.change

    def part(self, move: Move) -> Part:
        return Part(self.by, move.key)


@dataclass(frozen=True)
class Comparison:
    subject: Subject
    earlier: Span
    later: Span
    notes: tuple[str, ...] = ()  # how the periods were chosen
    doubts: tuple[str, ...] = ()

    @cached_property
    def totals(self) -> Outcome:
        self.subject.plan(span=self.earlier)  # it raises if the dates cannot tell that period apart
        plan = self._plan((), with_mix=False)[0]
        return self.subject.fetch(plan)

    @cached_property
    def whole(self) -> Move:
        row = self.totals.result.rows[0]
        if not all(value is None or is_number(value) for value in row):
            raise UnanswerableError(say(self.subject.chinese, "report.no_number", title=self.subject.title))
        return self._move((), dict(zip(self._plan((), with_mix=False)[1], row, strict=True)))

    @cached_property
    def denominator(self) -> Sequence[Aggregate]:
        """What a ratio divides by. Empty for any other figure."""
        figures, plan = Figures(self.subject.data.catalog.dialect), self.subject.plan(span=self.later)
        quotient = figures.quotient(figures.of(plan))
        return figures.plan(plan, [Figure(quotient[1], "")]).aggregates if quotient else []

    @property
    def change_unit(self) -> str:
        unit = self.subject.unit
        return say(self.subject.chinese, "report.points") if is_percentage(unit) else unit

    def breakdown(self, by: Sequence[Split]) -> Breakdown:
        """Whether a ratio's or a distinct count's groups add up is seen in the data: an order has one region."""
        if self.denominator and self.whole.is_in_both:
            moves, is_complete = self._moves(by, with_mix=True)
            if is_complete and self._mix_adds_up(moves):
                return Breakdown(tuple(by), moves, is_complete, adds_up=True, has_mix=True)
        moves, is_complete = self._moves(by, with_mix=False)
        adds_up = self.subject.is_sum or (self.subject.is_total and is_complete and self._sums_add_up(moves))
        return Breakdown(tuple(by), moves, is_complete, adds_up, has_mix=False)

    def table(self, found: Breakdown, limit: int | None) -> Outcome:
        """The breakdown as it is shown."""
        plan = self._plan(found.by, found.has_mix, with_share=found.adds_up and bool(self.whole.change))[0]
        if found.has_mix and len(found.moves) <= MOST_SHOWN:  # a few need no ranking, which would double the SQL
            plan = replace(plan, order=(Sort(plan.figures[3], descending=True),))  # by the later weight
        entries = [entry for split in found.by for entry in split.entries]
        outcome = self.subject.fetch(replace(plan, limit=limit))
        return replace(outcome, findings=self.subject.warnings_by(entries, self.later))

    def _moves(self, by: Sequence[Split], with_mix: bool) -> tuple[list[Move], bool]:
        plan, fields = self._plan(by, with_mix)
        keys = tuple(replace(each, shown=True) for each in plan.dimensions)
        rows = self.subject.fetch(replace(plan, dimensions=keys, limit=_MOST_GROUPS)).result.rows
        moves = [self._move(row[: len(keys)], dict(zip(fields, row[len(keys) :], strict=True))) for row in rows]
        return moves, len(rows) < _MOST_GROUPS

    def _plan(self, by: Sequence[Split], with_mix: bool, with_share: bool = False) -> tuple[Plan, list[str]]:
        """With what each of its figures is."""
        subject, earlier, unit, chinese = self.subject, self.earlier, self.subject.unit, self.subject.chinese
        dialect = subject.data.catalog.dialect
        plan = subject.plan([entry for split in by for entry in split.entries], self.later)
        figures = Figures(dialect)
        tree = figures.of(plan)
        before, after = figures.in_both(tree, earlier)
        columns = {
            "before": Figure(before, earlier.label(chinese), unit),
            "after": Figure(after, self.later.label(chinese), unit),
        }

        def add(field: str, sql: exp.Expr, in_unit: str) -> None:
            columns[field] = Figure(sql, say(chinese, f"report.{field}_column"), in_unit)

        if quotient := with_mix and figures.quotient(tree):
            weight_before, weight_after = figures.weights(quotient[1], earlier)
            mix, rate = (in_points(each, unit) for each in figures.mix_and_rate(quotient, earlier))
            add("weight_before", weight_before, FRACTION)
            add("weight_after", weight_after, FRACTION)
            add("mix", mix, self.change_unit)
            add("rate", rate, self.change_unit)
            effect = plus(mix, rate)
        else:
            effect = figures.change(tree, earlier, unit)
            add("change", effect, self.change_unit)
            if not is_percentage(unit):
                add("percent", figures.growth(tree, earlier), "%")
            if with_share:  # of the change that the report states, though a finer table may give these groups
                stated = figures.change(figures.of(subject.plan(span=self.later)), earlier, unit, whole=True)
                add("share", percentage(effect.copy(), stated, dialect), "%")
        # The size of the effect is numbered with the columns, and then only sorts them.
        plan = figures.plan(plan, [*columns.values(), Figure(exp.Abs(this=effect.copy()), "size")])
        order = (Sort(plan.figures[-1], descending=True),)
        return replace(plan, figures=plan.figures[:-1], order=order), list(columns)

    def _move(self, key: Key, cells: dict[str, Any]) -> Move:
        values = {field: float(cell) for field, cell in cells.items() if cell is not None}
        before, after = values.pop("before", None), values.pop("after", None)
        scale = 100 if self.subject.unit == FRACTION else 1
        if "change" not in values:
            values["change"] = 0 if before is None or after is None else (after - before) * scale
        noise = _NOISE * scale * max(abs(before or 0), abs(after or 0))
        for field in values.keys() & {"change", "mix", "rate"}:
            values[field] = values[field] if abs(values[field]) > noise else 0
        return Move(key, before, after, **values)

    def _sums_add_up(self, moves: Sequence[Move]) -> bool:
        before, after = sum(move.before or 0 for move in moves), sum(move.after or 0 for move in moves)
        return _is_close(before, self.whole.before or 0) and _is_close(after, self.whole.after or 0)

    def _mix_adds_up(self, moves: Sequence[Move]) -> bool:
        before, after = sum(move.weight_before for move in moves), sum(move.weight_after for move in moves)
        effects = sum(move.mix + move.rate for move in moves)
        return _is_close(before, 1) and _is_close(after, 1) and _is_close(effects, self.whole.change)


def _is_close(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-6, abs_tol=1e-6)
