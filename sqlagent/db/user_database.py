"""A database as one user may see it. It shares the connections of the whole one, and nothing that holds a value."""

import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from sqlagent.core.caches import digest
from sqlagent.core.catalog import MAIN, Catalog
from sqlagent.core.joins import LostJoin
from sqlagent.db.connection import Connected
from sqlagent.db.database import Database, Store
from sqlagent.db.rules.filters import RowFilters
from sqlagent.db.rules.key_details import collated_tables, with_inherited_keys
from sqlagent.db.rules.keys import keys_to_follow
from sqlagent.db.rules.layout import Held, Layout
from sqlagent.db.rules.rule import Allowance
from sqlagent.db.several import SeveralSources
from sqlagent.db.several.catalog import combined
from sqlagent.db.single import SingleSource
from sqlagent.db.source import Reading

LostJoins = Callable[[Catalog], Iterable[LostJoin]]


class Layouts:
    """Where a database's tables are, and which point at which. It is worked out again only when a schema changes."""

    def __init__(self, database: Database, lost_joins: LostJoins) -> None:
        self._database, self._lost_joins, self._lock = database, lost_joins, threading.Lock()
        self._layout: Layout | None = None

    def whole(self) -> Catalog:
        return self._tables(self._schemas())[0]

    def current(self) -> Layout:
        with self._lock:
            if self._layout is None or self._layout.is_outdated:
                self._layout = self._worked_out()
            return self._layout

    def _worked_out(self) -> Layout:
        database = self._database
        database.refresh()
        # Read once: another thread may find a new table at any time, which would then be listed and have no rule.
        schemas = self._schemas()
        whole, tables = self._tables(schemas)
        keys = keys_to_follow(whole, database.annotate(whole, ()), database.confirmed_keys())
        return Layout(whole, tables, keys, schemas, tuple(self._lost_joins(whole)), database.timeout)

    def _schemas(self) -> dict[Connected, Catalog]:
        return {member.connected: member.whole for member in self._database.members.values()}

    def _tables(self, schemas: dict[Connected, Catalog]) -> tuple[Catalog, dict[str, Held]]:
        catalogs, held = {}, {}
        for source, member in self._database.members.items():
            connected = member.connected
            catalog = connected.using(partial(with_inherited_keys, catalog=schemas[connected]))
            collated = connected.using(partial(collated_tables, catalog=catalog))
            catalogs[source] = catalog
            held[source] = {each.name: Held(connected, catalog, each, each.name in collated) for each in catalog.tables}
        if not self._database.has_several:
            return catalogs[MAIN], held[MAIN]
        whole, origins = combined(catalogs)
        return whole, {name: held[origin.source][origin.table.name] for name, origin in origins.items()}


class UserDatabase(Database):
    """To close it leaves the whole one open."""

    def __init__(self, whole: Database, layouts: Layouts, allowance: Allowance) -> None:
        limits = replace(whole.limits, exclude=(*whole.limits.exclude, *allowance.exclude))
        filters = RowFilters(layouts.current, allowance) if allowance.rules else None
        members = {name: SingleSource(member.connected, limits, filters) for name, member in whole.members.items()}
        store: Store = SeveralSources({}, limits, Reading(), members) if whole.has_several else members[MAIN]
        self._opened = ExitStack()
        self._stand_on(store, limits, whole.annotate, whole.hiding + digest(filters.key if filters else allowance.key))
