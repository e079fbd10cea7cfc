"""Writing the tables of files into one DuckDB file."""

import csv
import glob
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from sqlagent.core.errors import SetupError
from sqlagent.core.notes import TableNote
from sqlagent.db.files.columns import Column, type_columns
from sqlagent.db.files.delimited import read_delimited
from sqlagent.db.files.json_records import read_json
from sqlagent.db.files.layout import find_table
from sqlagent.db.files.paths import data_files, kind_of, stem_of, table_name, unused
from sqlagent.db.files.sheet import CELLS, Sheet, Unreadable, literal, quoted
from sqlagent.db.files.totals import type_without_totals
from sqlagent.db.files.workbook import has_failed_formulas, read_worksheet

_FAULTS = (
    Unreadable,
    OSError,
    EOFError,
    ValueError,
    RecursionError,
    csv.Error,
    zlib.error,
    CalamineError,
    duckdb.Error,
)
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DEFAULT_SHEET = re.compile(r"(sheet|tabelle|feuil|hoja|foglio|blad|planilha|工作表) ?\d*", re.IGNORECASE)
Reader = Callable[[Sheet], str]  # gives the query for a table's rows


def load_files(path: Path, target: Path, date_order: str | None, decimal: str | None) -> tuple[TableNote, ...]:
    notes, names, failures = list[TableNote](), list[str](), list[str]()

    def skip(name: str, label: str, error: Exception) -> None:
        failures.append(f"{label} cannot be read: {_cause(error)}")
        notes.append(TableNote("file_skipped", "warning", f"skipped. {failures[-1]}", name))

    with writing(target) as db:
        for file in data_files(path):
            try:
                tables = _tables(file, alone=file == path)
            except _FAULTS as error:
                skip(table_name(stem_of(file)), file.name, error)
                continue
            for title, label, read in tables:
                name, sheet = unused(table_name(title), names), Sheet(db, date_order, decimal)
                try:
                    db.execute(f"CREATE TABLE {quoted(name)} AS {read(sheet)}")
                except _FAULTS as error:
                    skip(name, label, error)
                    continue
                if name != table_name(title):
                    sheet.note("name", "info", f"holds {label}, whose own name was taken.")
                names.append(name)
                notes += [replace(note, table=name) for note in dict.fromkeys(sheet.notes)]
    if not names:
        raise SetupError(failures[0])
    return tuple(notes)


@contextmanager
def writing(target: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    config: dict[str, Any] = {"memory_limit": "900MB", "threads": 4, "autoinstall_known_extensions": False}
    with duckdb.connect(target, config=config) as db:
        with suppress(duckdb.InvalidInputException):  # Jupyter without ipywidgets has no bar
            db.execute("SET enable_progress_bar = false")
        db.execute(
            f"ATTACH {literal(str(target.with_name('scratch.duckdb')))} AS _scratch (RECOVERY_MODE no_wal_writes)"
        )
        yield db
        db.execute("CHECKPOINT")


def _tables(file: Path, alone: bool) -> list[tuple[str, str, Reader]]:
    """The name, the label for messages and the reader of each table in a file."""
    kind, stem = kind_of(file), stem_of(file)
    with file.open("rb") as opened:
        if not opened.read(4).startswith(_WORKBOOK_STARTS):  # some programs save text under the name .xls
            read = {"parquet": _parquet, "json": _json}.get(kind or "", _delimited)
            return [(stem, file.name, partial(read, file))]
        opened.seek(0)
        with CalamineWorkbook.from_filelike(opened) as book:
            listed = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
            sheets = [(about, found) for about in listed if (found := book.get_sheet_by_name(about.name)).start]
    if not sheets:
        raise Unreadable("all its sheets are empty. Name a file with a header and rows.")
    tables: list[tuple[str, str, Reader]] = []
    failed = has_failed_formulas(file)
    for about, worksheet in sheets:
        title = about.name if alone else f"{stem}_{about.name}"
        if len(sheets) == 1 and (not alone or _DEFAULT_SHEET.fullmatch(about.name)):
            title = stem
        hidden = about.visible != SheetVisibleEnum.Visible
        tables.append((title, f"Sheet '{about.name}' of {file.name}", partial(_worksheet, worksheet, hidden, failed)))
    return tables


def _parquet(file: Path, _: Sheet) -> str:
    return f"FROM read_parquet({literal(glob.escape(str(file)))}, hive_partitioning = false)"


def _json(file: Path, sheet: Sheet) -> str:
    read_json(file, sheet)
    if not sheet.names:
        raise Unreadable("it holds no records. Save one JSON object for each row.")
    return _select(type_columns(sheet))


def _delimited(file: Path, sheet: Sheet) -> str:
    read_delimited(file, sheet)
    find_table(sheet)
    return _select(type_without_totals(sheet))


def _worksheet(worksheet: CalamineSheet, hidden: bool, failed_formulas: bool, sheet: Sheet) -> str:
    if hidden:
        sheet.note("hidden_sheet", "info", "this sheet is hidden in the workbook.")
    if failed_formulas:
        sheet.note("formulas", "warning", "some formulas in this workbook failed or have no saved value, and are NULL.")
    read_worksheet(worksheet, sheet)
    find_table(sheet)
    return _select(type_without_totals(sheet))


def _select(columns: list[Column]) -> str:
    return f"SELECT {', '.join(f'{column.value} AS {quoted(column.name)}' for column in columns)} FROM {CELLS}"


def _cause(error: Exception) -> str:
    if isinstance(error, Unreadable):
        return str(error)
    if isinstance(error, UnicodeError):
        return "its text is in no one known encoding. Save it as UTF-8."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}. Check the path and its permissions."
    cause = str(error).partition("\n")[0].rstrip(".")
    return f"{cause}. Save it again, without a password, from the program that made it."
