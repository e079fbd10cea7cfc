"""Which table's rows a logged SELECT aggregates, and what narrows them."""

from dataclasses import dataclass, replace

from sqlagent.core.catalog import Table
from sqlagent.core.joins import Chain, ForeignKey, shortest_chains
from sqlagent.knowledge.importers.query_log.joins import Keys, is_part_of, reversed_key
from sqlagent.knowledge.importers.query_log.usage import Condition, Link, Usage
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import column_node


@dataclass(frozen=True)
class Rows:
    alias: str
    table: Table
    reached: frozenset[str]  # the sources that a metric over the table would reach as the query does
    conditions: tuple[Condition, ...]


def rows_of(usage: Usage, keys: Keys, data: Data) -> Rows | None:
    """None unless keys lead from one table to all the others, so that each of its rows is there at most once."""
    steps, surplus = [], []
    for link in usage.links:
        key = keys.get(link.key)
        if not key or not {link.left, link.right} <= usage.tables.keys():
            return None
        steps.append((link.left, key, link.right) if is_part_of(key, link.key) else (link.right, key, link.left))
        surplus += _beyond_key(link, key, data)
    finest = usage.tables.keys() - {parent for _, _, parent in steps}
    if len(finest) != 1 or len(steps) != len(usage.tables) - 1:
        return None
    alias = finest.pop()
    table = usage.tables[alias]
    if not table or usage.optional == usage.tables.keys():
        return None
    chains: dict[str, Chain] = {alias: ()}
    for _ in steps:
        chains |= {parent: (*chains[child], key) for child, key, parent in steps if child in chains}
    reached = frozenset(name for name, chain in chains.items() if _is_the_way(chain, keys, data))
    conditions = [_as_metric_has_it(each, alias, reached) for each in (*usage.conditions, *surplus)]
    for child, key, parent in steps:
        if parent not in usage.optional:
            gappy = (name for name in key.columns if data.profile(key.table, name).nulls)
            conditions += [_as_metric_has_it(_is_filled(child, key, name, data), alias, reached) for name in gappy]
    return Rows(alias, table, reached, tuple(conditions))


def _beyond_key(link: Link, key: ForeignKey, data: Data) -> list[Condition]:
    """The equalities that are not needed to find the parent's row, and so drop rows."""
    parent = data.catalog.table(key.target)
    assert parent
    smaller = (each for each in (parent.primary_key, *parent.unique) if each and set(each) < set(key.target_columns))
    identifying = next(smaller, key.target_columns)
    needed = {pair for pair in zip(key.columns, key.target_columns, strict=True) if pair[1] in identifying}
    way = link.key if is_part_of(key, link.key) else reversed_key(link.key)
    equalities = zip(way.columns, way.target_columns, link.equalities, strict=True)
    return [equality for own, theirs, equality in equalities if (own, theirs) not in needed]


def _is_the_way(chain: Chain, keys: Keys, data: Data) -> bool:
    """A term names only a table, so an origin could not be told from a destination."""

    def keys_from(name: str) -> list[ForeignKey]:
        return [*data.catalog.parent_keys(name), *(key for key in keys.values() if key.table == name)]

    return not chain or [way for _, way in shortest_chains([chain[0].table], [chain[-1].target], keys_from)] == [chain]


def _as_metric_has_it(condition: Condition, alias: str, reached: frozenset[str]) -> Condition:
    holds = condition.aliases <= reached and condition.only_for in ("", alias)
    return replace(condition, kind="unknown", sql="") if condition.kind == "rule" and not holds else condition


def _is_filled(alias: str, key: ForeignKey, name: str, data: Data) -> Condition:
    """An inner join drops the rows whose key is empty, where a metric would keep them."""
    table, dialect = data.catalog.table(key.table), data.catalog.dialect
    assert table
    column = column_node(name, table.bare_name, dialect).sql(dialect)
    return Condition(f"{column} IS NOT NULL", "rule", frozenset([alias]), (f"{key.table}.{name}",))
