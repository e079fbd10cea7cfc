"""The file reader's notes, which start with a table's name and put columns' names in double quotes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sqlagent.core.catalog import Catalog
from sqlagent.core.records import Finding
from sqlagent.sql.hiding.patterns import mentions


def visible_notes(
    notes: Iterable[Finding], whole: Catalog, visible: Catalog, include: Sequence[str], exclude: Sequence[str]
) -> Iterator[Finding]:
    for note in notes:
        name = note.message.partition(":")[0]
        table, shown = whole.table(name), visible.table(name)
        if note.code in ("file_skipped", "file_name"):  # these quote files and sheets, and columns that never loaded
            words = [word for pattern in exclude for word in pattern.split(".") if word.strip("*")]
            if include or any(mentions(note.message, word) for word in words):
                if note.code == "file_skipped" and not include:
                    yield replace(note, message="A file or sheet was skipped. Connect without exclude to see why.")
                continue
        if table and not shown:
            continue
        hidden = [f'"{c.name}"' for c in table.columns if not shown.column(c.name)] if table and shown else []
        message = note.message
        for column in map(re.escape, hidden):  # a list of columns only loses the hidden ones
            message = re.sub(f'(?<="), {column}|{column}, (?=")', "", message)
        if not any(column in message for column in hidden):
            yield replace(note, message=message)
