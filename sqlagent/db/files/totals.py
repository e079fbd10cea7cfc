"""Rows of totals, which would double every sum."""

import re
from contextlib import suppress
from typing import Any

from sqlagent.db.files.columns import Column, type_columns
from sqlagent.db.files.layout import is_value
from sqlagent.db.files.numbers import parse_number
from sqlagent.db.files.sheet import CELLS, Sheet, Unreadable

_WORDS = "(grand |sub-? ?)?totals?|totale|totaal|totalt|sum|summe|gesamt(summe)?|zwischensumme|somme|suma|итого"
_LABEL = rf"(?i)^(({_WORDS})([ :(].*)?|.* (sub)?total:?|(合计|总计|小计|合計|総計)[:：]?)$"
_AVERAGE = re.compile(r"(average|avg|mean|durchschnitt|mittelwert|moyenne|promedio|media)\b|平均", re.IGNORECASE)
_MOST_SUBTOTALS = 200


def type_without_totals(sheet: Sheet) -> list[Column]:
    """Type the columns, leaving out a last row of totals, and any subtotals, if they really are the sums."""
    select = f"SELECT n, {', '.join(sheet.names)} FROM {CELLS}"
    tail = sheet.all(f"{select} ORDER BY n DESC LIMIT 20")
    columns = None
    if len(tail) > 1 and any(map(is_value, last := tail[0][1:])):
        if _label_place(last) is not None:
            labelled = " OR ".join(f"regexp_matches({cell}, '{_LABEL}')" for cell in list(sheet.names)[:3])
            above = sheet.all(f"{select} WHERE n < {tail[0][0]} AND ({labelled}) ORDER BY n LIMIT {_MOST_SUBTOTALS}")
            columns = (_without(sheet, [*above, tail[0]]) if above else None) or _without(sheet, tail[:1])
        elif len(tail) > 2 and not last[0] and all(row[1] for row in tail[1:]):
            columns = _without(sheet, tail[:1]) if all(map(is_value, filter(None, last))) else None
    if not columns:
        columns = type_columns(sheet)
        _warn_of_summary(sheet, columns, tail)
    if any(column.is_number for column in columns):
        _warn_of_totals(sheet, [column.cell for column in columns[:3] if not column.is_number])
    return columns


def _label_place(cells: tuple[Any, ...]) -> int | None:
    return next((i for i, cell in enumerate(cells) if re.match(_LABEL, cell or "")), None)


def _without(sheet: Sheet, rows: list[tuple[Any, ...]]) -> list[Column] | None:
    """The columns without these rows if all are totals. Otherwise the rows are put back."""
    notes, numbers = list(sheet.notes), [row[0] for row in rows]
    these = f"n IN ({', '.join(map(str, numbers))})"
    sheet.db.execute(f"CREATE OR REPLACE TEMP TABLE _totals AS FROM {CELLS} WHERE {these}")
    sheet.delete(these)
    with suppress(Unreadable):  # one of the rows may be what settles an ambiguity
        columns = type_columns(sheet)
        if all(
            any(_is_total(sheet, columns, row[1:], f"n BETWEEN {start} AND {row[0]}") for start in {0, previous})
            for previous, row in zip([0, *numbers], rows, strict=False)
        ):
            message = f"left out {len(rows)} row(s), first row {numbers[0]}, that total the rows above them."
            sheet.note("totals", "info", message)
            return columns
    sheet.db.execute(f"INSERT INTO {CELLS} FROM _totals")
    if len(rows) > 1:
        sheet.db.execute(f"CREATE OR REPLACE TABLE {CELLS} AS FROM {CELLS} ORDER BY n")
    sheet.notes = notes
    return None


def _is_total(sheet: Sheet, columns: list[Column], cells: tuple[Any, ...], rows: str) -> bool:
    label = _label_place(cells)
    if any(map(is_value, cells[: label or 0])):  # an id or a date before the label: a firm called Total
        return False
    pairs = zip(columns, cells, strict=True)
    sums = [_is_sum(sheet, column, cell, rows) for column, cell in pairs if column.is_number and is_value(cell)]
    # Beside its sums, a labelled row may hold an average or a count.
    only_numbers = sum(cell is not None for cell in cells) == len(sums) + 1
    return any(sums) and (all(sums) or (label is not None and (only_numbers or sum(sums) * 2 > len(sums))))


def _is_sum(sheet: Sheet, column: Column, cell: str, rows: str, function: str = "sum") -> bool:
    """Compares digits, since a total may be spelt unlike its column: 1,230.50 under 1200.5 and 30."""
    shape = re.sub("[0-9]", "9", cell)
    number = parse_number(shape)
    total = sheet.all(f"SELECT {function}({column.value}) FROM {CELLS} WHERE {rows}")[0][0]
    if not number or not total or number.scientific:
        return False
    digits = int(re.sub("[^0-9]", "", cell))
    for sign in ".,":
        if number.fits(sign, False):
            scale = number.size(sign)[1] + 2 * (number.unit == "%")
            slack = 0.5 if scale == 0 else 2  # the rows may have been rounded one by one
            if abs(abs(float(total)) * 10**scale - digits) <= max(slack, digits * 1e-12):
                return True
    return False


def _warn_of_summary(sheet: Sheet, columns: list[Column], tail: list[tuple[Any, ...]]) -> None:
    """A last row such as `All regions` or `Average`. Its numbers could fit by chance, so it stays."""
    if len(tail) < 3:
        return
    number, label, *_ = tail[0]
    if not label or is_value(label) or (len(tail) == 3 and not re.match(r"(?i)(all|overall)\b", label)):
        return
    function, word = ("avg", "average") if _AVERAGE.match(label) else ("sum", "sum")
    pairs = [(c, cell) for c, cell in zip(columns, tail[0][1:], strict=True) if c.is_number and is_value(cell)]
    if pairs and all(_is_sum(sheet, column, cell, f"n < {number}", function) for column, cell in pairs):
        message = f"kept row {number}, which equals the {word} of the rows above it. If it is no record, remove it."
        sheet.note("totals_kept", "warning", message)


def _warn_of_totals(sheet: Sheet, cells: list[str]) -> None:
    for cell in cells:
        count, first = sheet.all(f"SELECT count(*), min(n) FROM {CELLS} WHERE regexp_matches({cell}, '{_LABEL}')")[0]
        if count:
            message = f"kept {count} row(s) labelled like totals, first row {first}. If they are, sums count twice."
            sheet.note("totals_kept", "warning", message)
            return
