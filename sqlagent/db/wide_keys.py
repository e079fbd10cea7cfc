"""The keys of several columns that names suggest."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.joins import ForeignKey
from sqlagent.core.words import words
from sqlagent.db.key_names import comparable, key_subject
from sqlagent.language.inflection import singular

_MOST_HOLDERS = 20  # a name that more tables share says little about any two of them
_MOST_PARENTS = 6
_WIDEST = 4
_PERIODS = frozenset(("date", "day", "week", "month", "quarter", "year", "period"))
_STAMPS = frozenset(("created", "updated", "modified"))

Columns = dict[str, Column]  # by their letters


def suggested_wide_keys(catalog: Catalog) -> list[list[ForeignKey]]:
    """For each two tables, the keys that may lead from one to the other, likeliest first."""
    columns = {table.name: _key_parts(table) for table in catalog.tables}
    holders: dict[str, list[Table]] = defaultdict(list)
    for table in catalog.tables:
        for letters in columns[table.name]:
            holders[letters].append(table)
    found: dict[str, list[list[ForeignKey]]] = defaultdict(list)
    for parent in catalog.tables:
        own = columns[parent.name]
        joined = {parent.name, *(key.other(parent.name) for key in catalog.keys_of(parent.name))}
        for name in _possible_children(parent, own, holders):
            child = catalog.table(name)
            if child and name not in joined and _may_be_related(parent, child):
                keys = [
                    _key(catalog, child, columns[name], parent, each) for each in _targets(parent, own, columns[name])
                ]
                if any(keys):
                    found[name].append(list(filter(None, keys)))
    return [keys for parents in found.values() if len(parents) <= _MOST_PARENTS for keys in parents]


def _key_parts(table: Table) -> Columns:
    """The columns that could be part of a key, each by the name that another table would give it."""
    parts = {}
    for column in table.columns:
        said = words(column.name)
        if column.kind != "boolean" and _STAMPS.isdisjoint(said) and table.primary_key != (column.name,):
            prefix = singular(" ".join(words(table.bare_name))).split() if said == ["id"] else []
            if column.kind != "number" or key_subject(column.name) is not None:
                parts["".join((*prefix, *said))] = column
    return parts


def _declared_keys(table: Table) -> list[tuple[str, ...]]:
    return [key for key in (table.primary_key, *table.unique) if len(key) > 1]


def _possible_children(parent: Table, own: Columns, holders: dict[str, list[Table]]) -> list[str]:
    declared = {name for key in _declared_keys(parent) for name in key}
    telling = (
        holders[letters]
        for letters, column in own.items()
        if len(holders[letters]) <= _MOST_HOLDERS and (not declared or column.name in declared)
    )
    shared = Counter(table.name for tables in telling for table in tables)
    return [name for name, count in shared.items() if declared or count > 1]


def _may_be_related(parent: Table, child: Table) -> bool:
    """The schemas of one database are kept apart, while several sources are given in order to be joined."""
    are_of_sources = bool(parent.engine)
    return (child.schema == parent.schema or are_of_sources) and not _is_copy(parent, child)


def _is_copy(parent: Table, child: Table) -> bool:
    """Last year's table has the columns of this year's, and is not its parent."""
    return len(parent.columns) == len(child.columns) and all(child.column(c.name) for c in parent.columns)


def _targets(parent: Table, own: Columns, childs: Columns) -> Iterator[Columns]:
    """A declared key, whole or not at all. Without one, the fewest shared columns come first."""
    declared = _declared_keys(parent)
    for key in declared:
        parts = {letters: column for name in key for letters, column in own.items() if column.name == name}
        if len(parts) == len(key) and parts.keys() <= childs.keys():
            yield parts
    if declared:
        return
    shared = sorted((letters for letters in own if letters in childs), key=lambda letters: not _is_label(own[letters]))
    likeliest = shared[:_WIDEST]
    for names in dict.fromkeys((*combinations(likeliest[:3], 2), tuple(likeliest[:3]), tuple(likeliest))):
        # Where rows have an id of their own, two texts such as city and state are only their address.
        is_plausible = any(_is_label(own[name]) for name in names) or not _has_own_id(parent)
        if len(names) > 1 and is_plausible:
            yield {letters: column for letters, column in own.items() if letters in names}


def _is_label(column: Column) -> bool:
    is_period = column.kind == "date" or not _PERIODS.isdisjoint(words(column.name))
    return is_period or key_subject(column.name) is not None


def _has_own_id(table: Table) -> bool:
    subjects = ("", singular(" ".join(words(table.bare_name))))
    return bool(table.primary_key) or any(key_subject(column.name) in subjects for column in table.columns)


def _key(catalog: Catalog, child: Table, childs: Columns, parent: Table, targets: Columns) -> ForeignKey | None:
    pairs = [(childs[letters], target) for letters, target in targets.items()]
    if catalog.dialect != "sqlite" and not all(comparable(*pair) for pair in pairs):
        return None
    columns, target_columns = zip(*((column.name, target.name) for column, target in pairs), strict=True)
    return ForeignKey(child.name, columns, parent.name, target_columns, inferred=True)
