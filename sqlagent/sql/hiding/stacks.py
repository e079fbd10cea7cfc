"""A table made of like files shows only what its parts show, and what is said of it holds for them."""

from dataclasses import replace

from sqlagent.core.catalog import Catalog, Stack, Table
from sqlagent.sql.hiding.patterns import Place, places


def with_parts(whole: Catalog, named: set[Place]) -> set[Place]:
    """Adds the same columns of each part."""
    found = set(named)
    for table in whole.tables:
        for part in whole.parts_of(table):
            for column in part.columns:
                same = table.column(column.name)
                if same and (table.name, same.name) in named:
                    found.add((part.name, column.name))
    return found


def hidden_by_parts(whole: Catalog, table: Table, hidden: set[Place]) -> set[Place]:
    """A column that some visible part hides, or that none has."""
    if not table.stack:
        return set()
    parts = [part for part in whole.parts_of(table) if not places(part) <= hidden]
    if len(parts) < (1 if table.stack.is_series else 2):
        return places(table)
    found = set()
    for column in table.columns:
        own = {(part.name, same.name) for part in parts if (same := part.column(column.name))}
        if own & hidden or (not own and column.name != table.stack.column):
            found.add((table.name, column.name))
    return found


def visible_stack(whole: Catalog, table: Table, hidden: set[Place]) -> Stack | None:
    def is_shown(name: str) -> bool:
        found = whole.table(name)
        return bool(found and not places(found) <= hidden)

    if not table.stack:
        return None
    labels = {name: label for name, label in table.stack.labels.items() if is_shown(name)}
    return replace(table.stack, labels=labels, left_out=tuple(filter(is_shown, table.stack.left_out)))
