"""The keys along which a row rule spreads. Where there is a doubt, it is safer to follow one than not to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlagent.core.catalog import Catalog
from sqlagent.core.joins import ForeignKey
from sqlagent.db.inferred_keys import is_named_for
from sqlagent.db.key_names import suggested_keys
from sqlagent.db.rules.layout import Link


def keys_to_follow(whole: Catalog, annotated: Catalog, confirmed: Sequence[ForeignKey]) -> dict[str, list[Link]]:
    """Those that the database or the knowledge declares, that the data bears out, or that a name makes plain."""
    declared = [key for catalog in (whole, annotated) for table in catalog.tables for key in table.foreign_keys]
    known = [*declared, *confirmed]
    links = [*map(Link, known), *(Link(key, is_guess=True) for key in _guessed(whole, known))]
    wholes = {part: table.name for table in whole.tables for part in table.part_names}
    found: dict[str, dict[object, Link]] = defaultdict(dict)
    for link in links:
        target = whole.table(wholes.get(link.key.target, link.key.target))
        family = whole.table(wholes.get(link.key.table, link.key.table))
        if not family or not target or family is target:
            continue
        # Like files and the one table of their rows must show the same rows.
        for table in (family, *whole.parts_of(family)):
            if all(map(table.column, link.key.columns)):
                key = replace(link.key, table=table.name, target=target.name)
                found[table.name].setdefault((key.columns, key.target, key.target_columns), replace(link, key=key))
    return {name: list(each.values()) for name, each in found.items()}


def _guessed(whole: Catalog, known: Sequence[ForeignKey]) -> Iterator[ForeignKey]:
    """`customer_id` leads to the customers even while its table is empty, or while many of its values are stale."""
    pointers = {(key.table, column) for key in known for column in key.columns}
    for keys in suggested_keys(whole.without_series_parts()):
        is_free = (keys[0].table, keys[0].columns[0]) not in pointers
        named = [key for key in keys if is_named_for(key.target, key.columns[0])]
        stored = [key for key in named if (table := whole.table(key.target)) and not table.is_view]
        if is_free:
            yield from (stored or named)[:1]
