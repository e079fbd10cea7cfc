"""What kind of result an outcome holds, and so what a sentence may claim of it."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sqlagent.charts.columns import cells, is_measurable, number, unit_of
from sqlagent.charts.query_shape import shape_of
from sqlagent.charts.roles import Names, distinct, labels_and_measures, time_and_series, time_axis
from sqlagent.core.cells import is_number
from sqlagent.core.records import Arrangement, Outcome, Rows
from sqlagent.core.units import is_percentage
from sqlagent.results.wording.written import Written, as_written

NAMES = ("name", "title", "姓名", "名称")

Size = int | float | Decimal


@dataclass(frozen=True)
class Outline:
    labels: Names  # the columns that say what a row is of
    naming: Names  # those of them that a sentence calls it by
    measures: Names  # the one to speak of comes first
    time: Names  # those of the labels that are a time axis
    written: Written
    is_ranking: bool
    is_series: bool
    is_breakdown: bool  # with every group

    @property
    def arrangement(self) -> Arrangement:
        return self.written.arrangement


def outline_of(outcome: Outcome) -> Outline:
    result, written = outcome.result, _how_chosen(outcome)
    arrangement = written.arrangement
    named, numeric = labels_and_measures(outcome)
    labels = tuple(name for name in named if name not in written.aggregated)
    measures = sorted(numeric, key=lambda name: (name != arrangement.sorted_by, name not in written.aggregated))
    time, split_by = time_and_series(result, labels) or ((), ())

    can_compare = bool(labels and measures) and written.is_comparable
    has_rivals = len(result.rows) > 1 or written.is_limited or result.truncated
    is_unsplit = all(distinct(result, (name,)) == 1 or time_axis(result, (name,)) for name in split_by)
    is_one_line = bool(time) and is_unsplit and distinct(result, time) == len(result.rows)
    are_periods = written.merges_rows or _fills_its_axis(result, time)  # and not records that happen to have a date
    has_gaps = arrangement.is_sifted or (written.is_limited and arrangement.sorted_by not in labels)
    return Outline(
        labels,
        labels if written.merges_rows else _record_name(labels),
        tuple(measures),
        time,
        written,
        is_ranking=can_compare and has_rivals and _is_ranked(outcome, arrangement, measures[0]),
        is_series=can_compare and is_one_line and are_periods and not has_gaps and not arrangement.per,
        is_breakdown=can_compare and written.has_every_group,
    )


def size_of(cell: Any) -> Size | None:
    """A cell's number, for comparing. Sums that differ only by the error of floats are equal."""
    value = number(cell)
    if value is None:
        return None
    return cell if isinstance(cell, int | Decimal) else round(value, 9)


def whole_of(outcome: Outcome, outline: Outline) -> Decimal | None:
    """The sum of the first measure, where each row is a part of it and no part is missing."""
    measure = outline.measures[0]
    adds_up = measure in shape_of(outcome).additive and not is_percentage(unit_of(outcome, measure))
    # In free SQL, a join may lose a row or put it in several groups, and what is summed over time may be a balance.
    counts_each_once = bool(outcome.roles) or (bool(outline.written.only_table) and not outline.time)
    if not (adds_up and counts_each_once and outline.written.has_every_group):
        return None
    parts = [cell for cell in cells(outcome.result, measure) if cell is not None]
    if not all(is_number(part) and number(part) is not None and part >= 0 for part in parts):
        return None
    return sum((Decimal(str(part)) for part in parts), Decimal(0))


def _how_chosen(outcome: Outcome) -> Written:
    """A typed query knows it better than its SQL shows."""
    if not outcome.roles:
        return as_written(outcome)
    return Written(
        arrangement=outcome.arrangement,
        is_limited="limit" in (outcome.query or {}),
        is_comparable=True,
        merges_rows=True,
        has_every_group=outcome.has_every_group,
        aggregated=frozenset(name for name, role in outcome.roles.items() if role != "group"),
    )


def _record_name(labels: Names) -> Names:
    """A group is known by all of its labels, but a record by its name, or else by its first column."""
    return tuple(column for column in labels if column.lower().endswith(NAMES))[:2] or labels[:1]


def _fills_its_axis(result: Rows, time: Names) -> bool:
    axis = time_axis(result, time) if time else None
    return axis is not None and axis.grain != "moment" and 2 * len(result.rows) >= len(axis.labels)


def _is_ranked(outcome: Outcome, arrangement: Arrangement, measure: str) -> bool:
    """Whether an order by this measure was asked for. Numbers that are stored as text sort as text."""
    was_asked = shape_of(outcome).ordered or outcome.result.truncated
    if arrangement.sorted_by != measure or not was_asked:
        return False
    values = [cell for cell in cells(outcome.result, measure) if cell is not None]
    if not all(is_measurable(cell) and number(cell) is not None for cell in values):
        return False
    return bool(arrangement.per) or values == sorted(values, reverse=arrangement.descends)
