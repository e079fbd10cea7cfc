"""CSV files and workbooks, which hold a dictionary, pairs or a log of queries under a header row."""

import re
from collections.abc import Iterator
from pathlib import Path

import duckdb
from python_calamine import CalamineError

from sqlagent.db.files.delimited import read_delimited
from sqlagent.db.files.sheet import CELLS, NATIVE, Sheet, Unreadable
from sqlagent.db.files.workbook import read_worksheet, worksheets
from sqlagent.knowledge.importers.dictionary import read_rows, roles
from sqlagent.knowledge.importers.draft import Draft, LeftOut
from sqlagent.knowledge.importers.pairs import pair_keys, read_pairs
from sqlagent.knowledge.importers.query_log.history import read_records, text_key

_NO_HEADER = "no header row names a column and its description, a question and its sql, or a query"
_TITLE = re.compile(r"(?:table(?: name)?|表名?)\s*[:：]\s*(\S+)", re.IGNORECASE)


def read_sheets(path: Path, workbook: bool, draft: Draft) -> None:
    try:
        grids = dict(_grids(path, workbook))
    except (Unreadable, CalamineError) as error:
        raise LeftOut(f"it cannot be read: {error}") from None
    usable = {name: grid for name, grid in grids.items() if any(map(_is_header, grid)) or _is_log(grid, draft)}
    if not usable:
        raise LeftOut(_NO_HEADER)
    for name, grid in grids.items():
        if name in usable and _is_log(grid, draft):
            _read_log(grid, path.name, draft)
        elif name in usable:
            _read(grid, path.stem if re.fullmatch(r"(Sheet|Tabelle|Feuil|Hoja|工作表) ?\d+", name) else name, draft)
        elif grid:
            draft.leave(f"sheet '{name}'", _NO_HEADER)


def _grids(path: Path, workbook: bool) -> Iterator[tuple[str, list[list[str]]]]:
    with duckdb.connect() as scratch:
        scratch.execute("ATTACH ':memory:' AS _scratch")
        sheet = Sheet(scratch, None, None)
        if workbook:
            for worksheet in worksheets(path):
                read_worksheet(worksheet, sheet)
                yield worksheet.name, _cells(sheet)
        else:
            read_delimited(path, sheet)
            if any(note.code == "file_quotes" for note in sheet.notes):
                raise Unreadable("its quotes do not pair up")
            yield path.stem, _cells(sheet)


def _cells(sheet: Sheet) -> list[list[str]]:
    rows = sheet.all(f"SELECT * FROM {CELLS} ORDER BY n")
    return [[(cell or "").removeprefix(NATIVE) for cell in row[1:]] for row in rows]


def _is_header(cells: list[str]) -> bool:
    return bool(pair_keys(cells) or roles(cells))


def _is_log(grid: list[list[str]], draft: Draft) -> bool:
    header = next((cells for cells in grid if text_key(cells) or _is_header(cells)), [])
    return bool(text_key(header)) and (draft.as_log or not _is_header(header))


def _read_log(grid: list[list[str]], file: str, draft: Draft) -> None:
    header = next(filter(text_key, grid))
    width = max(position for position, cell in enumerate(header) if cell) + 1
    rows = [cells for cells in grid[grid.index(header) :] if any(cells) and cells != header]
    for number, cells in enumerate(rows, 1):
        if any(cells[width:]):  # a query that is cut at a comma may still parse, and mean something else
            raise LeftOut(f"record {number} has more cells than the header; quote its text")
    read_records([dict(zip(header, cells, strict=True)) for cells in rows], file, draft)


def _read(grid: list[list[str]], table: str, draft: Draft) -> None:
    header = next(filter(_is_header, grid))
    width = max(position for position, cell in enumerate(header) if cell) + 1
    blocks: list[tuple[str, list[dict[str, str]]]] = []
    for cells in grid:
        if title := _TITLE.fullmatch(" ".join(filter(None, cells))):
            table = title[1]
            blocks += [(table, [])] if blocks else []
        elif cells == header:
            blocks += [] if blocks else [(table, [])]
        elif blocks and any(cells[width:]):
            draft.leave(f"the row '{' '.join(cells)[:60]}'", "it has more cells than the header; quote its text")
        elif blocks:
            blocks[-1][1].append(dict(zip(header, cells, strict=True)))
    draft.formats.append("question and SQL pairs" if pair_keys(header) else "a data dictionary")
    for name, rows in blocks:
        if pair_keys(header):
            read_pairs(rows, draft)
        else:
            read_rows(rows, name, draft)
