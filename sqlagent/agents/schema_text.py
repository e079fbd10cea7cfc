"""The schema as a model reads it."""

from collections.abc import Sequence

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.linking.linker import Grounding
from sqlagent.sql.quoting import literal, quote


def table_text(table: Table, dialect: str, notes: bool) -> str:
    targets = {
        column: f" REFERENCES {quote(key.target, dialect)}({quote(target, dialect)})"
        for key in table.foreign_keys
        for column, target in zip(key.columns, key.target_columns, strict=True)
    }
    columns = []
    for column in table.columns:
        key = " PRIMARY KEY" if table.primary_key == (column.name,) else ""
        note = field_note(column, dialect).replace("*/", "") if notes else ""
        declared = f"{quote(column.name, dialect)} {column.type.partition('(')[0].lower()}".strip()
        columns.append(f"{declared}{key}{targets.get(column.name, '')}{f' /* {note} */' if note else ''}")
    about = f" -- {' '.join(table.description.split())}" if table.description else ""
    return f"CREATE TABLE {quote(table.name, dialect)} ({', '.join(columns)});{about}"


def field_note(column: Column, dialect: str) -> str:
    codes = ", ".join(f"{literal(code, dialect)} = {meaning}" for code, meaning in column.codes.items())
    return "; ".join(filter(None, (" ".join(column.description.split()), column.unit and f"in {column.unit}", codes)))


def schema_text(catalog: Catalog, grounding: Grounding, budget: int, notes: bool) -> str:
    """The whole schema if it fits in `budget` characters, which keeps the prompt's start stable.
    Otherwise the linked tables, best first, with those that join them."""

    def render(tables: Sequence[Table]) -> str:
        return "\n".join(table_text(table, catalog.dialect, notes) for table in tables)

    if (
        sum(len(table.columns) for table in catalog.tables) * 8 < budget
        and len(text := render(catalog.tables)) <= budget
    ):
        return text
    chosen: list[Table] = []
    for table in grounding.tables or catalog.tables:
        path = catalog.path([each.name for each in chosen], table.name) or []
        bridges = [catalog.table(end) for key in path for end in (key.table, key.target)] if len(path) <= 3 else []
        added = [each for each in dict.fromkeys([table, *bridges]) if each and each not in chosen]
        if chosen and len(render([*chosen, *added])) > budget:
            break
        chosen += added
    return render(chosen)
