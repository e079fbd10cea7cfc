"""The file reader's notes, less the tables and columns that are hidden."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sqlagent.core.catalog import Catalog
from sqlagent.core.notes import TableNote
from sqlagent.sql.hiding.patterns import mentions

_SKIPPED_UNNAMED = "A file or sheet was skipped. Connect without exclude to see why."
_DOUBTED = "there is a doubt about how its file was read. An admin can see what it is."


def visible_notes(
    notes: Iterable[TableNote], whole: Catalog, visible: Catalog, include: Sequence[str], exclude: Sequence[str]
) -> Iterator[TableNote]:
    for note in notes:
        if _may_quote_hidden(note, include, exclude):
            if note.code == "file_skipped" and not include:
                yield TableNote(note.code, note.severity, _SKIPPED_UNNAMED)
            continue
        table, shown = whole.table(note.table), visible.table(note.table)
        if shown and shown.is_ruled:  # a note may quote or count any of its rows
            if note.severity != "info":
                yield TableNote(note.code, note.severity, _DOUBTED, note.table)
        elif not table:
            yield note
        elif shown:
            columns = tuple(name for name in note.columns if shown.column(name) or not table.column(name))
            if columns or not note.columns:
                yield replace(note, columns=columns)


def _may_quote_hidden(note: TableNote, include: Sequence[str], exclude: Sequence[str]) -> bool:
    """These notes quote files, sheets and a reader's errors, which no catalog lists. So their text is searched."""
    if note.code not in ("file_skipped", "file_name"):
        return False
    words = [word for pattern in exclude for word in pattern.split(".") if word.strip("*")]
    return bool(include) or any(mentions(note.message, word) for word in words)
