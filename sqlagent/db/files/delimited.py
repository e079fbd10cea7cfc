"""CSV and its kin. Python's reader splits the lines, as it keeps ragged rows and mixed line ends."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any

from sqlagent.db.files.sheet import Sheet
from sqlagent.db.files.text import open_text
from sqlagent.db.files.values import is_value

_SEPARATORS = "\t;|,"  # a tie goes to the one least likely to be part of a value
_NO_SEPARATOR = "\x1e"
_LINE_END = re.compile(r"\r\n?|\n")
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]', re.IGNORECASE)


def read_delimited(path: Path, sheet: Sheet) -> None:
    with open_text(path, sheet, newline="") as file:
        split_text(file, sheet)


def split_text(file: IO[str], sheet: Sheet) -> None:
    csv.field_size_limit(max(csv.field_size_limit(), 1 << 26))
    start = file.read(1 << 17)
    declared = _DECLARED.match(start)
    sheet.separator = declared[1] if declared else _separator(start)
    style: dict[str, Any] = {"delimiter": sheet.separator, "skipinitialspace": True}
    if '"' not in start[:200] and re.match(rf"'[^'\n]*' *{re.escape(sheet.separator)} *'", start):
        style["quotechar"] = "'"

    def rewind() -> None:
        file.seek(0)
        if declared:
            file.readline()

    for escape in (None, "\\") if '\\"' in start else (None,):
        rewind()
        with suppress(csv.Error):
            return _fill(sheet, csv.reader(file, strict=True, escapechar=escape, **style))
    rewind()
    if all(line.count('"') % 2 == 0 for line in file):  # only text after a closing quote, such as padding
        rewind()
        return _fill(sheet, csv.reader(file, **style))
    rewind()  # a quote that never closes would swallow the rows after it
    sheet.note("quotes", "warning", "its quotes do not pair up, so each line was read as one row. Mend the quotes.")
    return sheet.fill(next(csv.reader([line.rstrip("\r\n")], **style), []) for line in file)


def _fill(sheet: Sheet, reader: Any) -> None:
    """Two stray quotes are valid CSV, and make one cell of all the rows between them."""
    separator = reader.dialect.delimiter
    spanning: list[tuple[int, int]] = []  # a row's first line, and how many cells two of its lines have

    def rows() -> Iterator[list[str]]:
        line = 0
        for row in reader:
            line += 1
            if reader.line_num > line:
                widths = sorted(text.count(separator) + 1 for text in _LINE_END.split(separator.join(row)))
                spanning.append((line, min(widths[-2:])))
                line = reader.line_num
            yield row

    sheet.fill(rows())
    usual = max(sheet.lengths.keys() - {0}, key=lambda length: (sheet.lengths[length], length), default=0)
    suspects = [line for line, width in spanning if width >= usual]
    if suspects:
        message = f"{len(suspects)} quoted cell(s), first on line {suspects[0]}, hold lines that look like rows."
        sheet.note("swallowed_rows", "warning", f"{message} If they are, they are not counted: mend the quotes.")


def _separator(start: str) -> str:
    def widths(separator: str) -> list[int]:
        rows = csv.reader(io.StringIO(start, newline=""), delimiter=separator, skipinitialspace=True)
        return [len(row) for row in islice(rows, 200) if row and not row[0].startswith("# ")]

    def fit(separator: str) -> int:
        split = [width for width in widths(separator) if width > 1]
        return len(split) + max(Counter(split).values(), default=0)

    best = max(_SEPARATORS, key=fit)
    found = widths(best)
    if found and found[0] > 1:
        return best
    below = [line.strip() for line in start.splitlines()[1:200] if line.strip()]
    one_column = sum(width > 1 for width in found) * 4 <= len(found) or (best == "," and all(map(is_value, below)))
    return _NO_SEPARATOR if one_column else best
