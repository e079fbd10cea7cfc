"""Make a catalog of an engine's listing."""

from collections.abc import Iterable
from dataclasses import replace

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.joins import ForeignKey
from sqlagent.core.notes import SkippedTable
from sqlagent.db.reflect.listing import KeyRow, Listing, Place, TableRow

Keys = dict[tuple[str, object], list[KeyRow]]


def assemble(listing: Listing, dialect: str) -> Catalog:
    keys: dict[Place, Keys] = {}
    for part in listing.keys:
        keys.setdefault((part.schema, part.table), {}).setdefault((part.role, part.key), []).append(part)
    tables: dict[str, Table] = {}
    skipped = []
    for row in sorted(listing.tables, key=lambda row: row.schema != listing.default_schema):
        place = (row.schema, row.name)
        table = _table(row, listing.columns.get(place, []), keys.get(place, {}), listing.default_schema)
        if row.fault:
            skipped.append(SkippedTable(table.name, row.fault))
        elif not table.columns:
            skipped.append(SkippedTable(table.name, "it has no columns that this account may read", denied=True))
        elif table.name in tables:
            skipped.append(SkippedTable(table.name, "a table in another schema is spelt the same, dot included"))
        else:
            tables[table.name] = table
    declared = Catalog(dialect, tuple(tables.values()), tuple(skipped), listing.default_schema, listing.database)
    keyed = tuple(replace(table, foreign_keys=_sound_keys(table, declared)) for table in declared.tables)
    on_path = set(listing.on_path)
    unqualified = tuple(table.name for table in keyed if table.schema and (table.schema, table.bare_name) in on_path)
    return replace(declared, tables=keyed, unqualified=unqualified)


def _table(row: TableRow, columns: list[Column], keys: Keys, default_schema: str) -> Table:
    def named(schema: str, name: str) -> str:
        return name if schema == default_schema else f"{schema}.{name}"

    name, readable = named(row.schema, row.name), {column.name for column in columns}
    primary_key: tuple[str, ...] = ()
    unique, foreign = [], []
    for (role, _), parts in keys.items():
        own = _names(part.column for part in parts)
        if role == "foreign":
            target = named(parts[0].target_schema, parts[0].target)
            foreign.append(ForeignKey(name, own, target, _names(part.target_column for part in parts)))
        elif len(own) < len(parts) or not readable.issuperset(own):
            continue  # a part of a key promises nothing
        elif role == "primary":
            primary_key = own
        else:
            unique.append(own)
    return Table(
        name,
        tuple(columns),
        primary_key,
        tuple(foreign),
        tuple(unique),
        bool(row.is_view),
        row.description or "",
        schema="" if row.schema == default_schema else row.schema,
        definition=(row.definition or "").strip().removesuffix(";"),
        estimated_rows=None if row.estimated_rows is None or row.estimated_rows < 0 else int(row.estimated_rows),
    )


def _names(names: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(name for name in names if name is not None)


def _sound_keys(table: Table, catalog: Catalog) -> tuple[ForeignKey, ...]:
    """A key may lead to what the account cannot read. SQLite also accepts any letter case, and what does not exist."""

    def spelt(owner: Table, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(c.name for name in names if (c := owner.column(name)) and (c.name == name or any_case))

    any_case = catalog.dialect != "postgres"
    keys = []
    for key in table.foreign_keys:
        if (target := catalog.table(key.target)) and (target.name == key.target or any_case):
            own, theirs = spelt(table, key.columns), spelt(target, key.target_columns or target.primary_key)
            if len(own) == len(theirs) == len(key.columns):
                keys.append(ForeignKey(table.name, own, target.name, theirs))
    return tuple(dict.fromkeys(keys))
