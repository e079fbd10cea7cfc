"""The column that a written name means: `status`, `orders.status`, or a path through keys."""

from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz, process, utils

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.errors import QueryError
from sqlagent.core.joins import ForeignKey
from sqlagent.metrics.routes import AmbiguousError, Ref, Step, step_along, table_named
from sqlagent.sql.data import Data

_MOST_CHOICES = 8
_LEAST_LIKENESS = 55  # of 100


def find_column(data: Data, parts: Sequence[str], own: Table | None = None) -> Ref:
    """`own` is the table of a definition, whose columns need no table before them."""
    if len(parts) == 1:
        column = own and own.column(parts[0])
        return Ref(own.name, (), column.name) if own and column else _by_bare_name(data.catalog, parts[0])
    start, rest = _split_table(data.catalog, parts, own)
    table, route = start, list[Step]()
    while len(rest) > 1 and not table.column(".".join(rest)):
        step = _next_step(data, table, rest)
        route.append(step)
        table, rest = table_named(data.catalog, step.target), rest[1 if step.upward else 2 :]
    name = ".".join(rest)
    if not (column := _column_of(table, name)):
        own_names = [f"{table.name}.{each.name}" for each in table.columns]
        elsewhere = [f"{other.name}.{each.name}" for other in data.catalog.tables if (each := other.column(name))]
        hint = did_you_mean(f"{table.name}.{name}", elsewhere or own_names)
        raise QueryError(f"{table.name} has no column '{name}'.{hint}", "unknown_column")
    return Ref(start.name, tuple(route), column.name)


def find_table(catalog: Catalog, name: str) -> Table | None:
    """By its full name, or by a bare one that only one schema has."""
    if table := catalog.table(name):
        return table
    tables = [table for table in catalog.tables if table.bare_name.lower() == name.lower()]
    return tables[0] if len(tables) == 1 else None


def key_of(catalog: Catalog, ref: Ref) -> ForeignKey | None:
    """The foreign key that the column is part of."""
    return next(iter(_keys_on(table_named(catalog, ref.table), ref.column)), None)


def did_you_mean(written: str, known: Iterable[str]) -> str:
    """A sentence with the nearest name; or, where none is near, with the first few."""
    names = [name for name in dict.fromkeys(known) if name != written]
    nearest = nearest_names(written, names)
    if nearest:
        return f" Did you mean {nearest[0]}?"
    return f" There are: {', '.join(names[:_MOST_CHOICES])}{', …' if names[_MOST_CHOICES:] else '.'}" if names else ""


def nearest_names(written: str, names: Sequence[str]) -> list[str]:
    """The nearest first."""
    found = process.extract(
        written, names, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=_LEAST_LIKENESS
    )
    return [name for name, _, _ in found]


def _column_of(table: Table, name: str) -> Column | None:
    if column := table.column(name):
        return column
    called = [each for each in table.columns if name.casefold() in map(str.casefold, (each.label, *each.synonyms))]
    return called[0] if name and len(called) == 1 else None


def _by_bare_name(catalog: Catalog, name: str) -> Ref:
    refs = [Ref(table.name, (), column.name) for table in catalog.tables if (column := table.column(name))]
    refs = refs or [Ref(table.name, (), each.name) for table in catalog.tables if (each := _column_of(table, name))]
    if len(refs) == 2:  # the two ends of one key hold the same values
        refs = [ref for ref in refs if _points_at(catalog, ref, refs)] or refs
    if len(refs) > 1:
        choices = [ref.as_path(catalog) for ref in refs[:_MOST_CHOICES]]
        raise AmbiguousError(f"Several tables have a column '{name}'.", choices)
    if not refs:
        places = {column.name: f"{table.name}.{column.name}" for table in catalog.tables for column in table.columns}
        hint = did_you_mean(name, places)
        raise QueryError(f"No table has a column '{name}'.{hint}", "unknown_column")
    return refs[0]


def _points_at(catalog: Catalog, ref: Ref, others: Sequence[Ref]) -> bool:
    targets = {(key.target, key.target_columns) for key in _keys_on(table_named(catalog, ref.start), ref.column)}
    return any((other.start, (other.column,)) in targets for other in others)


def _split_table(catalog: Catalog, parts: Sequence[str], own: Table | None) -> tuple[Table, Sequence[str]]:
    """A name may start with a table, or with its schema and database too."""
    if own and parts[0].lower() == own.bare_name.lower():
        return own, parts[1:]
    for count in range(min(len(parts) - 1, 3), 1, -1):
        if table := catalog.table(*reversed(parts[:count])):
            return table, parts[count:]
    if table := find_table(catalog, parts[0]):
        return table, parts[1:]
    hint = did_you_mean(parts[0], (table.name for table in catalog.tables))
    raise QueryError(f"There is no table '{parts[0]}'.{hint}", "unknown_table")


def _next_step(data: Data, table: Table, parts: Sequence[str]) -> Step:
    """A key of the table leads up. Another table's name, and then its key, lead down."""
    if keys := _keys_on(table, parts[0]):
        return step_along(data, keys[0], upward=True)
    child = find_table(data.catalog, parts[0]) if len(parts) > 2 else None
    keys = [key for key in _keys_on(child, parts[1]) if key.target == table.name] if child else []
    if keys:
        return step_along(data, keys[0], upward=False)
    hint = did_you_mean(parts[0], (key.columns[0] for key in table.foreign_keys))
    raise QueryError(f"{table.name} has no key '{parts[0]}' to follow.{hint}", "unknown_column")


def _keys_on(table: Table, name: str) -> list[ForeignKey]:
    keys = [key for key in table.foreign_keys if name.lower() in map(str.lower, key.columns)]
    return sorted(keys, key=lambda key: len(key.columns))
