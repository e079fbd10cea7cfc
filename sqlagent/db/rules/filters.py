"""One user's rules, spread along the keys: a customer's rule holds for the orders, and for their lines."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import count

from sqlagent.core.caches import digest
from sqlagent.core.catalog import Catalog
from sqlagent.core.errors import HidingError, QueryError
from sqlagent.core.joins import ForeignKey
from sqlagent.db.connection import Connected
from sqlagent.db.rules.layout import Held, Layout, Link
from sqlagent.db.rules.own_condition import own_condition, rule_error
from sqlagent.db.rules.pointing import is_collated_key, points_at_allowed
from sqlagent.db.rules.rule import Allowance, Rule
from sqlagent.sql.hiding.ruled import RowConditions
from sqlagent.sql.hiding.ties import Tie

_MOST_STEPS = 300  # for one table. Each is a subquery


@dataclass(frozen=True)
class TableFilter:
    """A row is allowed if it meets the table's own rule, and points at no forbidden row."""

    held: Held
    own: str
    parents: tuple[tuple[Link, "TableFilter"], ...]
    timeout: float

    @property
    def is_guess(self) -> bool:
        return not self.own and all(link.is_guess for link, _ in self.parents)

    def sql(self, ties: Sequence[Tie], few_rows: bool) -> str:
        tests = [self.own] if self.own else []
        for link, parent in self.parents:
            is_near = parent.held.connected is self.held.connected
            if not (is_near and self._is_joined(link.key, parent.held, ties)):
                allowed = parent.sql((), few_rows and is_near)
                tests.append(points_at_allowed(link.key, self.held, parent.held, allowed, self.timeout, few_rows))
        return " AND ".join(tests) or "1 = 1"

    def _is_joined(self, key: ForeignKey, parent: Held, ties: Sequence[Tie]) -> bool:
        if is_collated_key(key, self.held, parent):  # the join may match more loosely than the key does
            return False
        pairs = set(zip(key.columns, key.target_columns, strict=True))
        return any(tie.table == parent.table.name and pairs <= tie.pairs for tie in ties)


class RowFilters:
    """`key` differs wherever the rules, the attributes or the keys that are followed do."""

    def __init__(self, layout: Callable[[], Layout], allowance: Allowance) -> None:
        self._current_layout, self._allowance, self.key = layout, allowance, allowance.key
        self._lock = threading.Lock()
        self._layout: Layout | None = None
        self._by_source: dict[Connected, RowConditions] = {}

    def of(self, connected: Connected) -> tuple[Catalog, RowConditions]:
        """A source's schema with the conditions for it. Both are new objects only if a schema changed."""
        with self._lock:
            layout = self._current_layout()
            if layout is not self._layout:
                filters = table_filters(layout, self._allowance)
                self._by_source = {source: _of_source(filters, source) for source in layout.schemas}
                followed = (link.key for each in filters.values() for link, _ in each.parents)
                self.key = digest(self._allowance.key, sorted(map(ascii, followed)))
                self._layout = layout
            return layout.schemas[connected], self._by_source[connected]


def _of_source(filters: Mapping[str, TableFilter], source: Connected) -> RowConditions:
    return {each.held.table.name: each for each in filters.values() if each.held.connected is source}


def table_filters(layout: Layout, allowance: Allowance) -> dict[str, TableFilter]:
    """For each table that the rules reach, by its name."""
    own: dict[str, str] = {}
    for rule in allowance.rules:
        for name, condition in _own_conditions(rule, layout, allowance).items():
            if name in own:
                raise rule_error(rule, "is the second for that table. Join the two with AND")
            own[name] = condition
    spread = _Spread(layout, own)
    for lost in layout.lost_joins:
        if not lost.target or spread.is_reached(lost.target, ()):
            raise HidingError(f"{lost.fault} Row rules follow the knowledge's joins, so correct it or remove it.")
    return {name: spread.filter(name) for name in layout.tables if spread.is_reached(name, ())}


def _own_conditions(rule: Rule, layout: Layout, allowance: Allowance) -> dict[str, str]:
    schema, _, bare_name = rule.table.rpartition(".")
    table = layout.catalog.table(rule.table) or (schema and layout.catalog.table(bare_name, schema))
    if not table:
        near = get_close_matches(rule.table, list(layout.tables), 1)
        raise rule_error(rule, "names no table. " + (f"Use {near[0]}, if that is meant" if near else "Correct it"))
    if whole := next((each for each in layout.catalog.tables if table.name in each.part_names), None):
        raise rule_error(rule, f"is for one of several like files. Write it for {whole.name}, which holds them all")
    held, names = layout.tables[table.name], [table.name, *table.part_names]
    conditions = own_condition(rule, held, allowance, [layout.tables[name].table for name in names[1:]])
    _try_on_engine(rule, held, conditions[held.table.name], allowance, layout.timeout)
    return {name: conditions[layout.tables[name].table.name] for name in names}


def _try_on_engine(rule: Rule, held: Held, condition: str, allowance: Allowance, timeout: float) -> None:
    try:
        held.connected.rows(f"SELECT 1 FROM {held.source} WHERE {condition} AND 1 = 0", 1, timeout)
    except QueryError as error:
        whose = f" with the attributes at {allowance.place}" if allowance.place else ""
        raise rule_error(rule, f"does not run{whose}. {error}") from None


@dataclass(frozen=True)
class _Spread:
    layout: Layout
    own: dict[str, str]

    def filter(self, name: str) -> TableFilter:
        steps = count()

        def build(table: str, path: tuple[str, ...]) -> TableFilter:
            if next(steps) > _MOST_STEPS:
                raise HidingError(f"Too many ways lead from {name} to tables with row rules. Rule fewer tables.")
            # A key that leads back to a table on the way here is not followed, or there would be no end.
            further = (*path, table)
            links = [link for link in self._links(table) if self.is_reached(link.key.target, further)]
            parents = tuple((link, build(link.key.target, further)) for link in links)
            return TableFilter(self.layout.tables[table], self.own.get(table, ""), parents, self.layout.timeout)

        return build(name, ())

    def is_reached(self, name: str, avoided: tuple[str, ...]) -> bool:
        """Whether the table has a rule, or leads to one that has, by way of none of the `avoided`."""
        seen, waiting = set(avoided), [name]
        while waiting:
            table = waiting.pop()
            if table in seen:
                continue
            if table in self.own:
                return True
            seen.add(table)
            waiting += [link.key.target for link in self._links(table)]
        return False

    def _links(self, table: str) -> list[Link]:
        """A table's own rule takes the place of a guess."""
        links = self.layout.links.get(table, [])
        return [link for link in links if not link.is_guess] if table in self.own else links
