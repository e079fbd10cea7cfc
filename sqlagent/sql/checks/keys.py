"""Joins that follow a key, and still pair the wrong rows or none."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any
from uuid import UUID

from sqlglot import exp

from sqlagent.core.joins import ForeignKey
from sqlagent.sql.checks.dependence import aggregates
from sqlagent.sql.checks.fault import Fault
from sqlagent.sql.checks.joining import listed
from sqlagent.sql.checks.presence import absent_values
from sqlagent.sql.checks.probes import any_row, is_large, profile
from sqlagent.sql.joins import Equality, conditions, field_of, links
from sqlagent.sql.query import Field, Query, Source

Pair = tuple[Field, Field]  # a column of a key, and the one that it points at

_LONGEST_VALUE = 100  # a profile cuts long texts short


def partial_key(query: Query) -> Iterator[Fault]:
    """`sales.store_no = stores.store_no`, where it takes a chain and a number to tell a store.

    It is never mended, since a join on the chain alone may be meant to give each store its chain's total.
    """
    for select in query.selects():
        for child, parent, found in _joined(query, select):
            equated = {pair for link in found for pair in link.both_ways}
            keys = {key: _pairs(key, child, parent) for key in _keys_between(child, parent)}
            if any(equated.issuperset(pairs) for pairs in keys.values()):
                continue
            for key, pairs in keys.items():
                missing = [pair for pair in pairs if pair not in equated]
                if len(missing) < len(pairs) and _pairs_strangers(query, select, pairs, missing):
                    yield _partial_key_fault(query, key, found[0], missing)
                    break


def unmatched_key(query: Query) -> Iterator[Fault]:
    """Many engines do not enforce a key, and none enforces one that a knowledge file states."""
    for node, child, parent in _along_declared_keys(query):
        values = _key_values(query, child)
        orphans = _orphans(query, child, parent, values)
        is_most = 2 * len(orphans) > len(values)
        if is_most or (orphans and _loses_them_from_a_total(query, node, child, parent)):
            message = (
                f"{child} is declared to point at {parent}, but {'most' if is_most else 'some'} of its sampled values "
                "are not there. Their rows find no partner."
            )
            yield Fault("unmatched_key", message, node)


def _joined(query: Query, select: exp.Select) -> Iterator[tuple[Source, Source, list[Equality]]]:
    """Each two sources that a condition links, both ways round, with those conditions."""
    between: dict[tuple[Source, Source], list[Equality]] = {}
    for link in links(query, select):
        for one, other in link.both_ways:
            between.setdefault((one.source, other.source), []).append(link)
    return ((child, parent, found) for (child, parent), found in between.items())


def _keys_between(child: Source, parent: Source) -> list[ForeignKey]:
    assert child.table and parent.table
    return [key for key in child.table.foreign_keys if key.target == parent.table.name != child.table.name]


def _pairs(key: ForeignKey, child: Source, parent: Source) -> list[Pair]:
    names = zip(key.columns, key.target_columns, strict=True)
    fields = [(field_of(child, own), field_of(parent, target)) for own, target in names]
    return [(own, target) for own, target in fields if own and target]


def _pairs_strangers(query: Query, select: exp.Select, pairs: list[Pair], missing: list[Pair]) -> bool:
    tested = _tested(query, select)
    if all(own in tested and target in tested for own, target in missing):
        return False  # compared in another way, as in `plan.month <= sales.month`
    are_siblings = all(_share_a_parent(*pair) for pair in pairs if pair not in missing)
    if are_siblings and not _adds_up(query, select, pairs[0][0].source):
        return False  # "the other stores of its chain"
    differs = " OR ".join(f"{query.text(_node(query, own))} <> {query.text(_node(query, to))}" for own, to in missing)
    seen = any_row(query, select, differs)
    return any(target not in tested for _, target in missing) if seen is None else seen


def _partial_key_fault(query: Query, key: ForeignKey, link: Equality, missing: list[Pair]) -> Fault:
    lacking = [_node(query, own).eq(_node(query, target)) for own, target in missing]
    message = (
        f"A row of {key.target} is told by {' and '.join(key.target_columns)} together. "
        f"Without {' and '.join(map(query.text, lacking))}, the join also pairs rows that do not belong together."
    )
    return Fault("partial_key", message, link.node)


def _tested(query: Query, select: exp.Select) -> set[Field | None]:
    return {query.field(column) for condition in conditions(select) for column in condition.find_all(exp.Column)}


def _share_a_parent(one: Field, other: Field) -> bool:
    def parents(field: Field) -> set[str]:
        return {key.target for key in field.table.foreign_keys if key.columns == (field.column.name,)}

    return bool(parents(one) & parents(other))


def _adds_up(query: Query, select: exp.Select, source: Source) -> bool:
    sums = [call for call in aggregates(select) if isinstance(call, exp.Sum | exp.Avg)]
    return any(source in query.owners(column) for call in sums for column in call.find_all(exp.Column))


def _node(query: Query, field: Field) -> exp.Column:
    return query.column_of(field.source, field.column.name)


def _along_declared_keys(query: Query) -> Iterator[tuple[exp.Expr, Field, Field]]:
    found = [
        (link.node, *pair) for select in query.selects() for link in links(query, select) for pair in link.both_ways
    ]
    for test in query.tree.find_all(exp.In):
        outer, inner = query.field(test.this), query.field(listed(test))
        if outer and inner:
            found += [(test, outer, inner), (test, inner, outer)]
    for node, child, parent in found:
        if _is_declared(query, child, parent) and not _seeks_orphans(query, node, child, parent):
            yield node, child, parent


def _is_declared(query: Query, child: Field, parent: Field) -> bool:
    keys = [key for key in (*child.table.foreign_keys, *query.catalog.set_aside) if not key.inferred]
    between = [key for key in keys if (key.table, key.target) == (child.table.name, parent.table.name)]
    pair = (child.column.name, parent.column.name)
    return any(pair in zip(key.columns, key.target_columns, strict=True) for key in between)


def _seeks_orphans(query: Query, node: exp.Expr, child: Field, parent: Field) -> bool:
    """`NOT IN`, `NOT EXISTS` or `IS NULL` on the parent asks for the very rows that have no partner."""
    select = parent.source.node.parent_select
    if select is None:
        return False
    if select is not child.source.node.parent_select and select.find_ancestor(exp.Not):
        return select is node.parent_select or select.find_ancestor(exp.In) is node
    blanks = [query.field(test.this) for test in select.find_all(exp.Is) if not isinstance(test.parent, exp.Not)]
    return any(field and field.source is parent.source for field in blanks)


def _key_values(query: Query, child: Field) -> list[Any]:
    values = [str(value) if isinstance(value, UUID) else value for value in profile(query, child).common]
    plain = [value for value in values if isinstance(value, int | float | Decimal | str)]
    return [value for value in plain if 0 < len(str(value)) <= _LONGEST_VALUE and str(value).isprintable()]


def _orphans(query: Query, child: Field, parent: Field, values: list[Any]) -> frozenset[Any]:
    if any(field.table.is_view or is_large(query.data, field.table) for field in (child, parent)):
        return frozenset()
    known = profile(query, parent).common
    lacking = absent_values(query, parent, [value for value in values if value not in known])
    # On a server, a profile may be older than the rows.
    return lacking - absent_values(query, child, lacking)


def _loses_them_from_a_total(query: Query, node: exp.Expr, child: Field, parent: Field) -> bool:
    """An inner join drops the rows. With a condition on the parent, they were not asked for."""
    select = node.parent_select
    if select is None or isinstance(node, exp.In) or any(join.side for join in select.args.get("joins") or []):
        return False
    is_narrowed = any(field and field.source is parent.source and field != parent for field in _tested(query, select))
    return not is_narrowed and _adds_up(query, select, child.source)
