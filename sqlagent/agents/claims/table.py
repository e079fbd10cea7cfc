"""A result as figures that can be looked up by name: by each label of their row, and by their period."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from sqlagent.agents.claims.extent import extent_of
from sqlagent.agents.claims.formulas import formulas_of, statements_of
from sqlagent.agents.claims.measures import MONEY, Measure, measures_of, telling_terms
from sqlagent.agents.claims.scope import scope_of
from sqlagent.agents.evidence import Result
from sqlagent.charts.columns import meaning, number
from sqlagent.charts.roles import labels_and_measures
from sqlagent.charts.timeline import period_cells, timeline
from sqlagent.core.calendar import Span
from sqlagent.core.catalog import Catalog
from sqlagent.core.records import Rows
from sqlagent.core.words import is_identifier, stems, words
from sqlagent.language.periods import Doubt, find_periods

TIME = ""  # the axis of periods. Every other axis is a column of labels, and has its name.

Where = Mapping[str, frozenset[Hashable]]  # by axis, the labels that are meant


@dataclass(frozen=True)
class Cell:
    at: Mapping[str, Hashable]  # its label on each axis
    value: float | None


class Table:
    def __init__(self, result: Result, catalog: Catalog) -> None:
        self.outcome, self.text = result.outcome, result.text
        outcome, rows = result.outcome, result.outcome.result
        self.extent = extent_of(outcome)
        statements = statements_of(outcome, catalog)
        self._formulas = formulas_of(outcome, statements)
        labels, numeric = labels_and_measures(outcome)
        self.time_columns, periods = _periods(rows, labels)
        self.places: list[Mapping[str, Hashable]] = []  # each row's labels
        for place, row in enumerate(rows.rows):
            cells = dict(zip(rows.columns, row, strict=True))
            named = {name: meaning(outcome, name, cells[name]) for name in labels if name not in self.time_columns}
            self.places.append({**named, TIME: periods[place]} if periods else {**named})

        self.cells: dict[Measure, list[Cell]] = defaultdict(list)
        for column, (measure, period) in measures_of(outcome, numeric, self._formulas, bool(periods)).items():
            index = rows.columns.index(column)
            for at, row in zip(self.places, rows.rows, strict=True):
                self.cells[measure].append(Cell({**at, TIME: period} if period else at, number(row[index])))

        self.labels: dict[str, set[Hashable]] = defaultdict(set)  # by axis
        for at in (*self.places, *(cell.at for cells in self.cells.values() for cell in cells)):
            for axis, label in at.items():
                self.labels[axis].add(label)
        self.scope = scope_of(outcome, statements, self._formulas, labels)
        self.things = frozenset(term for table in catalog.tables for term in telling_terms(table.bare_name)) - MONEY
        # A user's own tool has no query, and its title gives its arguments.
        self.arguments = "" if outcome.sql else outcome.question
        self.scope_terms = frozenset(stems(" ".join([*self.scope.values, self.arguments])))
        self.label_terms = frozenset(term for axis in self.labels for term in self.axis_terms(axis))
        self.terms = self.scope_terms.union(self.label_terms, *(each.words for each in self.cells))

    @property
    def periods(self) -> list[Span]:
        return sorted(each for each in self.labels.get(TIME, ()) if isinstance(each, Span))

    @property
    def grain(self) -> str:
        """What each of its periods is, such as "month"."""
        grains = ("day", "week", "month", "quarter", "year")
        first = self.periods[:1]
        return next((grain for grain in grains for each in first if each == Span.around(each.first, grain)), "")

    @property
    def listed(self) -> frozenset[str]:
        """The terms for what each row is, where it is a row of one stored table."""
        tables = {each.field.table.bare_name if each.field else "" for each in self._formulas.values()}
        return telling_terms(tables.pop()) if len(tables) == 1 and self.extent.is_row_for_row else frozenset()

    def axis_terms(self, axis: str) -> set[str]:
        """The words for what an axis lists. `customer_city` lists cities, and `customers.name` customers."""
        if axis == TIME:
            return {*stems(" ".join([*self.time_columns, self.grain]))} - self.things
        field = self._formulas[axis].field
        said = [each for each in stems(f"{axis} {self.outcome.titles.get(axis, '')}") if each not in ("id", "name")]
        if not said and field:
            return set(stems(field.table.bare_name))
        return {*said[-1:], *(each for each in said if each not in self.things)}

    def select(self, measure: Measure, where: Where) -> list[Cell]:
        return [cell for cell in self.cells[measure] if is_at(cell.at, where)]

    def value(self, measure: Measure, where: Where) -> float | None:
        """The one figure that is meant, or the sum of several where they add up and none is missing."""
        return self._value(measure, where, self.select(measure, where))

    def values_by(self, measure: Measure, axis: str, where: Where) -> dict[Hashable, float | None]:
        """The same for each label of an axis that has a figure."""
        groups: dict[Hashable, list[Cell]] = defaultdict(list)
        for cell in self.select(measure, where):
            if cell.value is not None:
                groups[cell.at.get(axis)].append(cell)
        return {key: self._value(measure, {**where, axis: frozenset([key])}, cells) for key, cells in groups.items()}

    def _value(self, measure: Measure, where: Where, cells: list[Cell]) -> float | None:
        values = [cell.value for cell in cells if cell.value is not None]
        if not values:
            return None
        if len(cells) == 1 and not self._may_be_a_part(measure, where):
            return values[0]
        return math.fsum(values) if measure.adds_up and self.has_all(where) else None

    def open_axes(self, where: Where) -> set[str]:
        return {axis for axis, labels in self.labels.items() if axis not in where and len(labels) > 1}

    def has_all(self, where: Where) -> bool:
        """Whether every row that is meant is there: on an axis that is not named, they all are."""
        unnamed = self.open_axes(where)
        if unnamed & self.extent.filtered:
            return False
        return self.extent.is_whole or (bool(where) and not unnamed and TIME not in where)

    def _may_be_a_part(self, measure: Measure, where: Where) -> bool:
        """Among the best five months of any region, a region's one row is not that region's figure."""
        return not self.extent.is_whole and measure.is_total and TIME in self.labels and TIME not in where


def has_gaps(periods: Sequence[Span]) -> bool:
    return any(before.last + timedelta(1) != after.first for before, after in pairwise(sorted(periods)))


def is_at(at: Mapping[str, Hashable], where: Where) -> bool:
    return all(at.get(axis) in labels for axis, labels in where.items())


def _periods(rows: Rows, labels: tuple[str, ...]) -> tuple[tuple[str, ...], list[Span | None]]:
    """The columns that tell the time, and each row's period."""
    parts = [name for name in labels if {"month", "quarter"} & set(words(name))]
    pairs = [(year, part) for part in parts for year in labels if year != part]
    for columns in (*pairs, *((name,) for name in labels if not is_identifier(name))):
        cells = period_cells(rows, columns)
        dated = [cell for cell in dict.fromkeys(cells) if cell is not None]
        line = timeline(dated)
        if not line or line.grain == "moment" or (line.grain == "month" and "week" in words(columns[0])):
            continue
        spans = [_span(line.labels[place], line.grain, columns[-1]) for place in line.places]
        known = dict(zip(dated, spans, strict=True))
        return columns, [known.get(cell) for cell in cells]
    return (), []


def _span(label: str, grain: str, column: str) -> Span | None:
    """A year or a quarter is often given as its first day, and then only the column's name tells."""
    found = find_periods(label, date.today(), despite=Doubt.ANY)
    if not found or not found[0].span:
        return None
    named = [each for each in ("year", "quarter") if grain == "month" and words(column)[-1:] == [each]]
    return found[0].span.widened(named[0] if named else grain)
