"""Rows of totals, which would double every sum."""

import re
from typing import Any

from sqlagent.db.files.columns import Column, type_columns
from sqlagent.db.files.layout import is_value
from sqlagent.db.files.numbers import parse_number
from sqlagent.db.files.sheet import CELLS, Sheet, Unreadable

_WORDS = "(grand |sub-? ?)?totals?|totale|totaal|totalt|sum|summe|gesamt(summe)?|zwischensumme|somme|suma|итого"
_LABEL = rf"(?i)^(({_WORDS})([ :(].*)?|.* (sub)?total:?|(合计|总计|小计|合計|総計)[:：]?)$"


def type_without_totals(sheet: Sheet) -> list[Column]:
    """Type the columns, leaving out the last row if it is the sum of the others."""
    cells = ", ".join(sheet.names)
    tail = sheet.all(f"SELECT n, {cells} FROM {CELLS} ORDER BY n DESC LIMIT 20")
    columns = None
    if len(tail) > 1 and any(map(is_value, last := tail[0][1:])):
        labelled = any(re.match(_LABEL, cell or "") for cell in last)
        bare = last[0] is None and all(row[1] for row in tail[1:]) and all(map(is_value, filter(None, last)))
        if labelled or (bare and len(tail) > 2):
            columns = _without_last(sheet, tail[0], labelled)
    columns = columns or type_columns(sheet)
    if any(column.is_number for column in columns):
        _warn_of_totals(sheet, [column.cell for column in columns[:3] if not column.is_number])
    return columns


def _without_last(sheet: Sheet, row: tuple[Any, ...], labelled: bool) -> list[Column] | None:
    notes = list(sheet.notes)
    sheet.db.execute(f"CREATE OR REPLACE TEMP TABLE _last AS FROM {CELLS} WHERE n = {row[0]}")
    sheet.delete(f"n = {row[0]}")
    try:
        columns = type_columns(sheet)
    except Unreadable:  # the last row may be what settles it
        columns = []
    sums = [
        _is_sum(sheet, column, cell)
        for column, cell in zip(columns, row[1:], strict=False)
        if column.is_number and is_value(cell)
    ]
    # Beside its sums, a row of totals may hold an average or a count.
    filled = sum(cell is not None for cell in row[1:])
    plain = labelled and (filled == len(sums) + 1 or sum(sums) * 2 >= len(sums))
    if any(sums) and (plain or all(sums)):
        sheet.note("totals", "info", f"left out row {row[0]}, which is the total of the rows above it.")
        return columns
    sheet.db.execute(f"INSERT INTO {CELLS} FROM _last")
    sheet.notes = notes
    return None


def _is_sum(sheet: Sheet, column: Column, cell: str) -> bool:
    """Compares digits, since a total may be spelt unlike its column: 1,230.50 under 1200.5 and 30."""
    shape = re.sub("[0-9]", "9", cell)
    number, total = parse_number(shape), sheet.all(f"SELECT sum({column.value}) FROM {CELLS}")[0][0]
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


def _warn_of_totals(sheet: Sheet, cells: list[str]) -> None:
    for cell in cells:
        count, first = sheet.all(f"SELECT count(*), min(n) FROM {CELLS} WHERE regexp_matches({cell}, '{_LABEL}')")[0]
        if count:
            message = f"kept {count} row(s) labelled like totals, first row {first}. If they are, sums count twice."
            sheet.note("totals_kept", "warning", message)
            return
