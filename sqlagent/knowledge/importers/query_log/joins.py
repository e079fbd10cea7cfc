"""The joins of a log, each pointed from the many to the one."""

from collections import defaultdict
from dataclasses import replace

from sqlagent.core.catalog import Catalog
from sqlagent.core.joins import ForeignKey
from sqlagent.db.key_verdicts import verdict
from sqlagent.knowledge.importers.draft import Draft, Logged
from sqlagent.knowledge.importers.query_log.tally import recurring
from sqlagent.knowledge.importers.query_log.usage import Usage
from sqlagent.knowledge.load import title
from sqlagent.knowledge.records import Join, Proposal
from sqlagent.sql.data import Data

Keys = dict[ForeignKey, ForeignKey]  # the key behind each link that has one


def propose_joins(uses: list[tuple[Logged, Usage]], draft: Draft, data: Data) -> Keys:
    found = defaultdict(list)
    for query, usage in uses:
        for each in usage.links:
            found[each.key].append(query)
    declared = {link: _declared(link, data.catalog) for link in found}
    keys = {link: key for link, key in declared.items() if key}
    taken = {_start(key) for table in data.catalog.tables for key in table.foreign_keys}
    common = recurring(found)
    for link, seen in common.items():
        if link in keys:
            continue
        ways = _borne_out(link, data)
        free = [key for key in ways if _start(key) not in taken]
        if len(free) == 1:
            keys[link] = free[0]
            taken.add(_start(free[0]))
            draft.proposals.append(Proposal(entry=_join(free[0]), seen=f"In {seen}."))
        else:
            draft.leave(f"{title(_join(ways[0] if ways else link))}, in {seen}", _why_not(ways, free))
    known = sum(1 for link in common if declared[link])
    if known:
        draft.remarks.append(f"Joins that recur and that the database already declares: {known}.")
    return keys


def reversed_key(key: ForeignKey) -> ForeignKey:
    return replace(key, table=key.target, columns=key.target_columns, target=key.table, target_columns=key.columns)


def is_part_of(key: ForeignKey, link: ForeignKey) -> bool:
    """Whether the link has all the key's columns, and points the same way."""
    own, theirs = (set(zip(each.columns, each.target_columns, strict=True)) for each in (key, link))
    return (key.table, key.target) == (link.table, link.target) and own <= theirs


def _declared(link: ForeignKey, catalog: Catalog) -> ForeignKey | None:
    keys = catalog.keys_of(link.table)
    return next((key for key in keys if is_part_of(key, link) or is_part_of(key, reversed_key(link))), None)


def _borne_out(link: ForeignKey, data: Data) -> list[ForeignKey]:
    """The ways in which the link leads to one row. A declared key counts for more than values that happen to differ."""
    if link == reversed_key(link):
        return []
    ways = [link, reversed_key(link)]
    to_a_key = [key for key in ways if _ends_in_a_key(key, data.catalog)]
    if to_a_key:
        return [key for key in to_a_key if verdict(data, key) != "fails"]
    return [key for key in ways if verdict(data, key) == "holds"]


def _ends_in_a_key(key: ForeignKey, catalog: Catalog) -> bool:
    target = catalog.table(key.target)
    return bool(
        target and any(set(unique) == set(key.target_columns) for unique in (target.primary_key, *target.unique))
    )


def _why_not(ways: list[ForeignKey], free: list[ForeignKey]) -> str:
    if not ways:
        return "neither the keys nor the data show that one side is unique and holds the other's values"
    if not free:
        return "it would replace another join from the same columns"
    return "both sides are unique, so its direction cannot be told"


def _start(key: ForeignKey) -> tuple[str, frozenset[str]]:
    return key.table, frozenset(key.columns)


def _join(key: ForeignKey) -> Join:
    return Join(table=key.table, columns=key.columns, target=key.target, target_columns=key.target_columns)
