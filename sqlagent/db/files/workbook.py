"""Excel and OpenDocument sheets."""

import re
import zipfile
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

from python_calamine import CalamineSheet

from sqlagent.db.files.sheet import NATIVE, Sheet


def read_worksheet(worksheet: CalamineSheet, sheet: Sheet) -> None:
    rows = worksheet.to_python(skip_empty_area=False)
    first_column = worksheet.start[1] if worksheet.start else 0
    counted_once = False
    for (top, left), (bottom, _) in worksheet.merged_cell_ranges or ():
        if top == bottom or top >= len(rows) or left >= len(rows[top]):
            continue
        value = rows[top][left]
        if isinstance(value, int | float) and left > first_column:  # repeating an amount would inflate its sum
            counted_once = True
            continue
        for row in rows[top + 1 : bottom + 1]:
            if any(cell != "" for cell in row):
                row[left] = value
    if counted_once:
        sheet.note("merged_cells", "warning", "a number merged over several rows counts for the first of them only.")
    sheet.fill([_text(cell) for cell in row] for row in rows)


def has_failed_formulas(path: Path) -> bool:
    """Whether an .xlsx has errors such as #REF!, or formulas never calculated. Calamine gives both as empty."""
    failed = re.compile(rb'<c [^>]*t="e"|<c (?![^>]*t="str")[^>]*><f[^<]*(</f>)?(<v ?/>|<v></v>|</c>)')
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as book:
        return any(failed.search(book.read(name)) for name in book.namelist() if name.startswith("xl/worksheets/sheet"))
    return False


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        if cell.is_integer() and abs(cell) < 1e18:
            return str(int(cell))
        return f"{NATIVE}{Decimal(f'{cell:.15g}'):f}"  # the digits that Excel shows, without binary noise
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' if cell.days < 0 else ''}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(cell)
