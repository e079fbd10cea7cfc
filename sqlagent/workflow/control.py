"""The operators that repeat, choose and gather."""

import functools
import math
import sys
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from sqlagent.agents.executor import Budget, Step, execute
from sqlagent.core.cells import is_number
from sqlagent.core.errors import QueryError, SetupError
from sqlagent.core.records import Finding, Outcome, Rows
from sqlagent.results.answer import Answer, outcome_of
from sqlagent.workflow.conditions import Comparison, Condition
from sqlagent.workflow.graph import Context, Node, Operator, Scope, Work, as_steps, check, flattened
from sqlagent.workflow.operators import answer_of
from sqlagent.workflow.values import ANSWER, ANY_LIST, Kinds, cell, fields, filled, item_kinds, items_of, listed

TOTALS: dict[str, Callable[[list[Any]], Any]] = {"sum": sum, "min": min, "max": max}
_MOST_ITEMS = 500
_ENCLOSED = Budget(sys.maxsize, math.inf)  # the workflow's own budget covers the plans inside it
_MANY = ANSWER | ANY_LIST
_WITH_COLUMNS = ANSWER | listed(frozenset({"answer", "row"})) | {"list"}


class Join(Operator):
    name = "join"

    def gives(self, given: Kinds, scope: Scope) -> Kinds:
        return listed(given)

    def apply(self, value: Any, context: Context) -> list[Any]:
        return flattened([value])


@dataclass(frozen=True)
class Map(Operator):
    body: tuple[Node, ...]
    name = "map"

    def inner(self) -> tuple[Node, ...]:
        return self.body

    def takes(self) -> Kinds:
        return _MANY

    def gives(self, given: Kinds, scope: Scope) -> Kinds:
        return listed(check(self.body, scope, item_kinds(given)))

    def run(self, value: Any, context: Context) -> Work:
        items = items_of(value)
        if len(items) > _MOST_ITEMS:
            raise QueryError(f"map takes up to {_MOST_ITEMS} items, and got {len(items):,}. Use GROUP BY for so many.")
        steps = [Step(f"item {n}", functools.partial(self._one, item, context)) for n, item in enumerate(items, 1)]
        return flattened((yield from _whole(steps)))

    def _one(self, item: Any, context: Context, _: object) -> Work:
        return (yield from _whole(as_steps(self.body, context, item)))[-1]


@dataclass(frozen=True)
class Filter(Operator):
    condition: Condition
    name = "filter"

    def names(self) -> list[str]:
        return self.condition.names()

    def takes(self) -> Kinds:
        return _WITH_COLUMNS if isinstance(self.condition, Comparison) else _MANY

    def gives(self, given: Kinds, scope: Scope) -> Kinds:
        if "answer" in given and isinstance(self.condition, Comparison) and not self.condition.column:
            raise SetupError("a filter of rows needs a column. Add one.")
        return given

    def apply(self, value: Any, context: Context) -> Any:
        passed = [self.condition.holds(item, context.parameters) for item in items_of(value)]
        kept = [each for each, keep in zip(getattr(value, "rows", value), passed, strict=True) if keep]
        if isinstance(value, list):
            return kept
        outcome, test = outcome_of(value), self.condition.in_words(context.parameters)
        note = Finding("filtered", "info", f"Of the query's {len(passed):,} rows, {len(kept):,} were kept: {test}.")
        changed = replace(outcome, result=Rows(value.columns, kept), findings=(*outcome.findings, note))
        return answer_of(replace(changed, reading=f"{outcome.reading} {note.message}"), context)


@dataclass(frozen=True)
class Branch(Operator):
    condition: Condition
    then: tuple[Node, ...]
    otherwise: tuple[Node, ...]
    name = "branch"

    def names(self) -> list[str]:
        return self.condition.names()

    def inner(self) -> tuple[Node, ...]:
        return self.then + self.otherwise

    def takes(self) -> Kinds:
        if not isinstance(self.condition, Comparison):
            return frozenset()
        return ANSWER | {"row"} if self.condition.column else _MANY

    def gives(self, given: Kinds, scope: Scope) -> Kinds:
        return check(self.then, scope, given) | (check(self.otherwise, scope, given) if self.otherwise else given)

    def run(self, value: Any, context: Context) -> Work:
        chosen = self.then if self.condition.holds(value, context.parameters) else self.otherwise
        return (yield from _whole(as_steps(chosen, context, value)))[-1] if chosen else value


@dataclass(frozen=True)
class Total(Operator):
    how: str
    column: str
    title: str
    name = "reduce"

    def names(self) -> list[str]:
        return fields(self.title)

    def takes(self) -> Kinds:
        return _WITH_COLUMNS

    def gives(self, given: Kinds, scope: Scope) -> Kinds:
        if self.how not in TOTALS or not self.column:
            raise SetupError(f"reduce needs a column, and one of: {', '.join(TOTALS)}.")
        return ANSWER

    def apply(self, value: Any, context: Context) -> Answer:
        sources = [each for each in flattened([value]) if isinstance(each, Answer)]
        rows = flattened([items_of(each) if isinstance(each, Answer) else each for each in flattened([value])])
        cells = [each for row in rows if (each := cell(row, self.column)) is not None]
        if not all(map(is_number, cells)):
            raise QueryError(f"'{self.column}' holds values that are not numbers. Cast it in the query.")
        units = {outcome_of(source).units.get(self.column) for source in sources}
        if len(units - {None}) > 1:
            raise QueryError(f"'{self.column}' is in different units. Convert it in the queries.")
        exact = TOTALS[self.how]([Decimal(str(each)) for each in cells]) if cells else None
        kind = next((kind for kind in (float, Decimal) if any(isinstance(each, kind) for each in cells)), int)
        findings = tuple(dict.fromkeys(finding for source in sources for finding in source.findings))
        total = Outcome(
            filled(self.title, value, context.parameters),
            "answered",
            result=Rows([self.column], [(None if exact is None else kind(exact),)]),
            reading=f"The {self.how} of {self.column} over {len(rows):,} rows.",
            findings=findings,
            confidence="low" if any(source.confidence == "low" for source in sources) else "medium",
            units={self.column: unit} if len(units) == 1 and (unit := units.pop()) else {},
        )
        return answer_of(total, context)


@dataclass(frozen=True)
class Fold(Operator):
    call: Callable[[Any, Any], Any]
    start: Any
    name = "reduce"

    def takes(self) -> Kinds:
        return _MANY

    def gives(self, given: Kinds, scope: Scope) -> Kinds:
        return frozenset()

    def apply(self, value: Any, context: Context) -> Any:
        start = [] if self.start is None else [deepcopy(self.start)]  # a flow may run again
        return functools.reduce(self.call, [*start, *items_of(value)])


def _whole(steps: Sequence[Step]) -> Work:
    """Every step's value. A list with an item missing would pass for the whole, so one failure fails all."""
    results = yield from execute(steps, _ENCLOSED)
    if results.outage:
        raise results.outage
    for id, why in results.failures.items():
        raise QueryError(f"{id}: {why}")
    return list(results.values.values())
