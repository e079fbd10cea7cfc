"""CSV and its kin. Python's reader splits the lines, as it keeps ragged rows and mixed line ends."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from sqlagent.db.files.layout import is_value
from sqlagent.db.files.sheet import Sheet
from sqlagent.db.files.text import find_encoding, open_file

_SEPARATORS = "\t;|,"  # a tie goes to the one least likely to be part of a value
_NO_SEPARATOR = "\x1e"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]', re.IGNORECASE)


def read_delimited(path: Path, sheet: Sheet) -> None:
    csv.field_size_limit(max(csv.field_size_limit(), 1 << 26))
    with open_file(path, "rt", encoding=find_encoding(path, sheet), newline="") as file:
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
                return sheet.fill(csv.reader(file, strict=True, escapechar=escape, **style))
        rewind()
        if all(line.count('"') % 2 == 0 for line in file):  # only text after a closing quote, such as padding
            rewind()
            return sheet.fill(csv.reader(file, **style))
        rewind()  # a quote that never closes would swallow the rows after it
        sheet.note("quotes", "warning", "its quotes do not pair up, so each line was read as one row. Mend the quotes.")
        return sheet.fill(next(csv.reader([line.rstrip("\r\n")], **style), []) for line in file)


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
