"""Excel and OpenDocument sheets."""

import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from sqlagent.db.files.sheet import NATIVE, Sheet
from sqlagent.db.files.xlsx import Places, column_letters, has_failed_formulas, pack_sparse_sheets

Rows = dict[int, list[Any]]  # those with content, by their place in the sheet
_FAR_ROWS, _FAR_COLUMNS = 1000, 100
_MOST_STRAYS = 10
_ODS_DURATION = re.compile(r"(-?)PT(\d+)H(\d\d)M(\d\d(?:\.\d+)?)S")  # calamine gives as text what no clock shows


@dataclass(frozen=True)
class Worksheet:
    name: str
    hidden: bool
    failed_formulas: bool  # anywhere in its workbook
    cells: CalamineSheet
    places: Places | None  # if it was packed


def worksheets(path: Path) -> list[Worksheet]:
    """The sheets of a workbook that have cells."""
    content, places = pack_sparse_sheets(path.read_bytes())
    failed, found = has_failed_formulas(path), []
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
        for about in book.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                cells, hidden = book.get_sheet_by_name(about.name), about.visible != SheetVisibleEnum.Visible
                found.append(Worksheet(about.name, hidden, failed, cells, places.get(about.name)))
    return [worksheet for worksheet in found if worksheet.cells.start]


def read_worksheet(worksheet: Worksheet, sheet: Sheet) -> None:
    if worksheet.hidden:
        sheet.note("hidden_sheet", "info", "this sheet is hidden in the workbook.")
    if worksheet.failed_formulas:
        sheet.note("formulas", "warning", "some formulas in this workbook failed or have no saved value, and are NULL.")
    rows, columns = _rows_and_columns(worksheet)
    _drop_strays(rows, columns, sheet)
    used = _used_columns(rows, len(columns))
    if len(used) < len(columns):
        rows = {number: [row[i] for i in used] for number, row in rows.items()}
        columns = [columns[i] for i in used]
    _apply_merges(worksheet.cells, rows, columns, sheet)
    sheet.fill([_text(cell) for cell in rows.get(number, ())] for number in range(max(rows, default=-1) + 1))


def _rows_and_columns(worksheet: Worksheet) -> tuple[Rows, Sequence[int]]:
    """The rows, and the column of the sheet in which each of their cells stands."""
    cells, places = worksheet.cells, worksheet.places
    top, left = cells.start or (0, 0)
    numbers = places.rows[top:] if places else range(top, top + cells.height)
    columns = places.columns[left : left + cells.width] if places else range(left, left + cells.width)
    rows = zip(numbers, cells.to_python(), strict=False)
    return {number: row for number, row in rows if any(map(_has_content, row))}, columns


def _has_content(cell: Any) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())


def _used_columns(rows: Rows, width: int) -> list[int]:
    return [i for i in range(width) if any(_has_content(row[i]) for row in rows.values())]


def _drop_strays(rows: Rows, columns: Sequence[int], sheet: Sheet) -> None:
    """A lone cell far from the table would otherwise count as a row or a column."""
    strays = []
    for number in _beyond_a_gap(list(rows), _FAR_ROWS):
        filled = [i for i, cell in enumerate(rows[number]) if _has_content(cell)]
        if len(filled) == 1:
            strays.append((number, filled[0]))
            del rows[number]
    used = [columns[i] for i in _used_columns(rows, len(columns))]
    is_under_the_table = any(columns[i] in used for _, i in strays)
    for i in map(columns.index, _beyond_a_gap(used, _FAR_COLUMNS)):
        filled = [number for number, row in rows.items() if _has_content(row[i])]
        if len(filled) == 1:
            strays.append((filled[0], i))
            rows[filled[0]][i] = ""
    if strays:
        number, i = min(strays)
        message = f"left out {len(strays)} cell(s) far from the table, first {column_letters(columns[i])}{number + 1}."
        sheet.note("stray_cells", "warning" if is_under_the_table else "info", message)


def _beyond_a_gap(places: list[int], gap: int) -> Iterator[int]:
    """The last few of some rows or columns, if a wide gap sets them apart."""
    for i in range(max(1, len(places) - _MOST_STRAYS), len(places)):
        if places[i] - places[i - 1] > gap:
            yield from places[i:]
            return


def _apply_merges(cells: CalamineSheet, rows: Rows, columns: Sequence[int], sheet: Sheet) -> None:
    numbers, counted_once = list(rows), False
    for (top, left), (bottom, right) in cells.merged_cell_ranges or ():
        if top not in rows or left not in columns:
            continue
        first, last = bisect_left(columns, left), bisect_right(columns, right) - 1
        if last > first:
            sheet.merged.setdefault(top + 1, {})[first] = last
        value = rows[top][first]
        if bottom > top and isinstance(value, int | float) and first > 0:  # repeating an amount would inflate its sum
            counted_once = True
            continue
        for number in numbers[bisect_right(numbers, top) : bisect_right(numbers, bottom)]:
            rows[number][first] = value
    if counted_once:
        sheet.note("merged_cells", "warning", "a number merged over several rows counts for the first of them only.")


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        if cell.is_integer() and abs(cell) < 1e18:
            return str(int(cell))
        return f"{NATIVE}{Decimal(f'{cell:.15g}'):f}"  # the digits that Excel shows, without binary noise
    if isinstance(cell, timedelta):
        minutes, milliseconds = divmod(round(abs(cell.total_seconds()) * 1000), 60_000)
        seconds = f"{milliseconds / 1000:06.3f}".removesuffix(".000")
        return f"{NATIVE}{'-' if cell.days < 0 else ''}{minutes // 60:02}:{minutes % 60:02}:{seconds}"
    text = str(cell)
    duration = _ODS_DURATION.fullmatch(text)
    return duration.expand(NATIVE + r"\1\2:\3:\4") if duration else text
