"""JSON lines, or a JSON document that holds a list of objects."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from sqlagent.db.files.layout import name_columns
from sqlagent.db.files.sheet import MOST_COLUMNS, NATIVE, TOO_WIDE, Sheet, Unreadable
from sqlagent.db.files.text import open_text

_BETWEEN = re.compile(r"[\s,\ufeff\x1a\x1e]*")


class _Fraction(float):
    """Remembers its digits, so that money stays exact."""

    def __init__(self, text: str) -> None:
        self.text = text


_DECODER = json.JSONDecoder(parse_float=_Fraction, parse_constant=lambda _: None, strict=False)


def read_json(path: Path, sheet: Sheet) -> None:
    places: dict[tuple[str, ...], int] = {}

    def row(record: Any) -> list[str | None]:
        if not isinstance(record, dict):
            raise Unreadable("it holds a value that is not an object. Save one JSON object for each row.")
        cells = {places.setdefault(keys, len(places)): cell for keys, cell in _flatten(record, ())}
        if len(places) > MOST_COLUMNS:
            raise Unreadable(TOO_WIDE)
        return [cells.get(place) for place in range(len(places))]

    with open_text(path, sheet) as file:
        sheet.fill(map(row, _records(file, sheet, may_wrap="json" in path.name.lower().split(".")[-2:])))
    if empty := sheet.lengths.total() - sheet.count("true"):
        sheet.note("empty_rows", "warning", f"left out {empty} record(s) with no values.")
    parents = {keys[:end] for keys in places for end in range(1, len(keys))}
    kept = {keys: i for keys, i in places.items() if keys not in parents or sheet.any(f"c{i} NOTNULL")}
    name_columns(sheet, {i: "_".join(keys) for keys, i in kept.items()})


def _records(file: IO[str], sheet: Sheet, may_wrap: bool) -> Iterator[Any]:
    values = _values(file)
    first: Any = next(values, [])
    second = next(values, None)
    if second is None and may_wrap and isinstance(first, dict):  # such as {"count": 2, "items": [...]}
        lists = [key for key, value in first.items() if isinstance(value, list) and value and type(value[0]) is dict]
        if len(lists) > 1:
            raise Unreadable("it holds several lists of records. Save each in a file of its own.")
        if lists:
            sheet.note("records", "info", "its rows are the records under {columns}.", lists[0])
            first = first[lists[0]]
        elif first and all(isinstance(value, dict | list) for value in first.values()):
            raise Unreadable("it is not a list of records. Save one JSON object for each row.")
    for group in ([first], [] if second is None else [second], values):
        for value in group:
            yield from value if isinstance(value, list) else [value]


def _values(file: IO[str]) -> Iterator[Any]:
    for number, line in enumerate(file, 1):
        if line.lstrip().startswith(("#", "//", "```")):
            continue
        try:
            yield from _parse(line)
        except json.JSONDecodeError:  # a value may span lines
            try:
                yield from _parse(line + file.read())
            except json.JSONDecodeError as error:
                where = number + error.lineno - 1
                raise Unreadable(f"it is not valid JSON at or before line {where} ({error.msg}). Mend it.") from None


def _parse(text: str) -> list[Any]:
    values, end = [], 0
    while (gap := _BETWEEN.match(text, end)) and gap.end() < len(text):
        value, end = _DECODER.raw_decode(text, gap.end())
        values.append(value)
    return values


def _flatten(record: dict[str, Any], above: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str | None]]:
    for key, value in record.items():
        keys = (*above, key)
        if isinstance(value, dict):
            yield from _flatten(value, keys)
        elif isinstance(value, _Fraction):
            yield keys, NATIVE + value.text
        else:
            yield keys, value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)
