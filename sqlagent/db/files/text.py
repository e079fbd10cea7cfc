"""Opening a text file of any size in its own encoding."""

import codecs
import gzip
import re
from itertools import islice
from pathlib import Path
from typing import IO, Any

from sqlagent.core.text_files import encoding_of
from sqlagent.db.files.sheet import Sheet, Unreadable

_CHUNK = 1 << 20
_NOT_TEXT = "it is not text. Check that its name has the right ending."


def open_file(path: Path, mode: str, **options: Any) -> IO[Any]:
    with path.open("rb") as file:
        opener: Any = gzip.open if file.read(2) == b"\x1f\x8b" else open
    return opener(path, mode, **options)


def find_encoding(path: Path, sheet: Sheet) -> str:
    with open_file(path, "rb") as file:
        start = file.read(_CHUNK)
        if start.count(0) > len(start) / 8 or start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            encoding = encoding_of(start)
            if not encoding.startswith(("utf-16", "utf-32")) or "\0" in start.decode(encoding, "ignore"):
                raise Unreadable(_NOT_TEXT)
            return encoding
        if len(re.findall(rb"[\x00-\x08\x0e-\x19]", start)) > 2 + len(start) / 50:
            raise Unreadable(_NOT_TEXT)
        decoder = codecs.getincrementaldecoder("utf-8")()
        try:
            while start:
                decoder.decode(start)
                start = file.read(_CHUNK)
            decoder.decode(b"", final=True)
        except UnicodeDecodeError:
            file.seek(0)
            encoding = encoding_of(b"".join(islice((line for line in file if not line.isascii()), 2000)))
            if encoding == "utf-8-sig":
                raise
            sheet.note("encoding", "info", f"read as {encoding}. If letters look wrong, save the file as UTF-8.")
            return encoding
    return "utf-8-sig"
