"""What has to be seen or changed in the XML of an .xlsx file, because calamine has no way to do it."""

import io
import re
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

_FAILED = re.compile(rb'<c [^>]*t="e"|<c (?![^>]*t="str")[^>]*><f[^<]*(</f>)?(<v ?/>|<v></v>|</c>)')
_COLUMN = re.compile(rb' r="([A-Z]+)[0-9]')
_ROW = re.compile(rb' r="([0-9]+)"')
_FILLED_CELL = re.compile(rb'(<(?:\w+:)?c (?:[^>]* )?r=")([A-Z]+)([0-9]+)(?="[^>]*(?<!/)>)')
_CELL_WITHOUT_ADDRESS = re.compile(rb'<(?:\w+:)?c(?=[ />])(?![^>]* r=")')
_DAMAGED = (zipfile.BadZipFile, ElementTree.ParseError)  # calamine reads such a file, or says what is wrong with it
_SMALL_AREA = 500_000  # calamine takes about 50 bytes for each cell of the area, filled or not
_BYTES_OF_A_CELL = 20  # of XML, at the least


@dataclass(frozen=True)
class Places:
    """Where the rows and columns of a packed sheet really stand, counted from 0."""

    rows: list[int]
    columns: list[int]


def has_failed_formulas(path: Path) -> bool:
    """Whether an .xlsx has errors such as #REF!, or formulas never calculated. Calamine gives both as empty."""
    with suppress(*_DAMAGED), zipfile.ZipFile(path) as book:
        return any(_FAILED.search(book.read(part)) for part in _sheet_parts(book))
    return False


def pack_sparse_sheets(content: bytes) -> tuple[bytes, dict[str, Places]]:
    """The workbook without the empty rows and columns of its mostly empty sheets, and their places by sheet name.

    Calamine holds the whole area between a sheet's first and last cell, so one far cell would take gigabytes.
    """
    packed, places = {}, {}
    with suppress(*_DAMAGED), zipfile.ZipFile(io.BytesIO(content)) as book:
        for part, name in _sheet_parts(book).items():
            xml = book.read(part)
            if _is_sparse(xml) and not _CELL_WITHOUT_ADDRESS.search(xml):
                packed[part], places[name] = _pack(xml)
        if packed:
            return _with_parts(book, packed), places
    return content, {}


def column_letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number - 1


def _sheet_parts(book: zipfile.ZipFile) -> dict[str, str]:
    """The name of each sheet, by the part of the archive that holds it."""
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(book.namelist()):
        return {}
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    parts = {}
    for sheet in ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        part = str(PurePosixPath("/xl", targets.get(link, ""))).lstrip("/")
        if part in book.namelist():
            parts[part] = sheet.get("name", "")
    return parts


def _is_sparse(xml: bytes) -> bool:
    height = max(map(int, _ROW.findall(xml)), default=0)
    width = max(map(_column_number, set(_COLUMN.findall(xml))), default=0) + 1
    most_cells = len(xml) // _BYTES_OF_A_CELL
    return height * width > max(_SMALL_AREA, 2 * most_cells)


def _pack(xml: bytes) -> tuple[bytes, Places]:
    rows, letters = set(), set()
    for cell in _FILLED_CELL.finditer(xml):
        letters.add(cell[2])
        rows.add(int(cell[3]))
    new_rows = {row: place for place, row in enumerate(sorted(rows), 1)}
    in_order = sorted(letters, key=_column_number)
    new_letters = {old: column_letters(place).encode() for place, old in enumerate(in_order)}

    def moved(cell: re.Match[bytes]) -> bytes:
        return b"%s%s%d" % (cell[1], new_letters[cell[2]], new_rows[int(cell[3])])

    places = Places([row - 1 for row in new_rows], [_column_number(old) for old in in_order])
    return _FILLED_CELL.sub(moved, xml), places


def _with_parts(book: zipfile.ZipFile, parts: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as copy:
        for name in book.namelist():
            copy.writestr(name, parts.get(name) or book.read(name))
    return content.getvalue()
