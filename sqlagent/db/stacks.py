"""What a user is told of a table that is made of like files or sheets. Only what is visible is named."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from sqlagent.core.catalog import Catalog, Stack, Table
from sqlagent.core.notes import TableNote
from sqlagent.core.records import Severity

_MOST_NAMED = 4


def with_stacks(catalog: Catalog, stacks: Mapping[str, Stack]) -> Catalog:
    if not stacks:
        return catalog
    return replace(catalog, tables=tuple(replace(table, stack=stacks.get(table.name)) for table in catalog.tables))


def stack_notes(catalog: Catalog, notes: Sequence[TableNote]) -> Iterator[TableNote]:
    """`notes` are those of the single tables, and hold for their rows in the one table too."""
    for table in catalog.tables:
        if table.stack:
            parts = catalog.parts_of(table)
            yield from _membership(table, table.stack, parts)
            yield from _differences(table, table.stack, parts)
            yield from _inherited(table, parts, notes)


def _membership(whole: Table, stack: Stack, parts: list[Table]) -> Iterator[TableNote]:
    names = _listed([part.name for part in parts])
    text = f"holds the rows of {names}."
    if stack.is_series:
        yield TableNote("file_combined", "info", text, whole.name)
    else:
        doubt = "If they are not parts of one whole, as a plan and its outcome are not, ask about one of them."
        yield TableNote("file_combined", "warning", f"{text} {doubt}", whole.name)
    severity: Severity = "warning" if stack.is_series else "info"  # a remembered query may name one month for the year
    for part in parts:
        yield TableNote("file_part", severity, f"is one of {names}. {whole.name} has the rows of all.", part.name)
    if stack.left_out:
        text = f"does not hold the rows of {_listed(stack.left_out)}, whose name or columns differ from the others'."
        yield TableNote("file_left_out", "warning", text, whole.name)


def _differences(whole: Table, stack: Stack, parts: list[Table]) -> Iterator[TableNote]:
    for column in whole.columns:
        own = {part.name: part.column(column.name) for part in parts}
        lacking = [name for name, found in own.items() if not found]
        if lacking and column.name != stack.column:
            text = f"{{columns}} is not in {_listed(lacking)}, and is NULL for those rows."
            yield TableNote("file_missing_column", "warning", text, whole.name, (column.name,))
        if column.kind == "text" and any(found and found.kind != "text" for found in own.values()):
            text = "{columns} is text, as its files or sheets do not agree on its type."
            yield TableNote("file_text", "warning", text, whole.name, (column.name,))


def _inherited(whole: Table, parts: list[Table], notes: Sequence[TableNote]) -> Iterator[TableNote]:
    names = {part.name for part in parts}
    holders: dict[TableNote, list[str]] = defaultdict(list)
    for note in notes:
        if note.table in names:
            holders[replace(note, table=whole.name)].append(note.table)
    for note, tables in holders.items():
        is_shared = len(tables) == len(parts)
        # Dollars in one file and euros in the next must not be added up.
        severity: Severity = "warning" if note.code == "file_unit" and not is_shared else note.severity
        if all(map(whole.column, note.columns)):
            text = note.text if is_shared else f"in the rows of {_listed(tables)}: {note.text}"
            yield replace(note, severity=severity, text=text)


def _listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED:
        return f"{', '.join(names[: _MOST_NAMED - 1])} and {len(names) - _MOST_NAMED + 1} more"
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
