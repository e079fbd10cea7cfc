"""A result as the text of a table's cells, for every page that shows one."""

import re
from dataclasses import dataclass
from typing import Any

from sqlagent.charts.columns import (
    affixes,
    amount,
    cells,
    heading,
    holds_durations,
    is_measurable,
    meaning,
    naming_columns,
)
from sqlagent.core.records import Outcome
from sqlagent.core.units import is_format

_ABSENT = "–"
_NUMBER = re.compile(r"(-?\D?[\d,]+)(?:\.(\d+))?(%?)")  # its whole part, its decimals, and a percent sign


@dataclass(frozen=True)
class TableColumn:
    heading: str
    numeric: bool
    texts: list[str]


def table_columns(outcome: Outcome, most_rows: int, currency_in_cells: bool = False) -> list[TableColumn]:
    """A percent sign stands by each number, and any other unit in the heading."""
    labels, columns = naming_columns(outcome), []
    for name in outcome.result.columns:
        values, unit = cells(outcome.result, name)[:most_rows], outcome.units.get(name, "")
        in_cells = is_format(unit) or holds_durations(values) or (currency_in_cells and affixes(unit)[0])
        title = heading(name, outcome) + (f" ({unit})" if unit and not in_cells else "")
        numeric = name not in labels and any(map(is_measurable, values))
        if numeric:
            texts = aligned([_ABSENT if value is None else amount(value, unit if in_cells else "") for value in values])
        else:
            texts = [_label(outcome, name, value) for value in values]
        columns.append(TableColumn(title, numeric, texts))
    return columns


def aligned(texts: list[str]) -> list[str]:
    """If one number has decimals, all have at least two, so that their points line up."""
    numbers = [_NUMBER.fullmatch(text) for text in texts]
    if not any(number[2] for number in numbers if number):
        return texts
    return [
        f"{number[1]}.{number[2] or '':0<2}{number[3]}" if number else text
        for number, text in zip(numbers, texts, strict=True)
    ]


def _label(outcome: Outcome, name: str, value: Any) -> str:
    """A group of rows that have no value needs a name. In a list of records, the cell is just empty."""
    is_group = outcome.roles.get(name) == "group"
    return _ABSENT if value is None and not is_group else meaning(outcome, name, value)
