"""A database as one user may see it. It shares the connections of the whole one, and nothing that holds a value."""

import threading
from contextlib import ExitStack
from dataclasses import replace

from sqlagent.core.caches import digest
from sqlagent.core.catalog import MAIN, Catalog
from sqlagent.db.database import Database, Store
from sqlagent.db.rules.filters import RowFilters
from sqlagent.db.rules.keys import keys_to_follow
from sqlagent.db.rules.layout import Held, Layout
from sqlagent.db.rules.rule import Allowance
from sqlagent.db.several import SeveralSources
from sqlagent.db.several.catalog import combined
from sqlagent.db.single import SingleSource
from sqlagent.db.source import Reading


class Layouts:
    """Where a database's tables are, and which point at which. It is worked out again only when a schema changes."""

    def __init__(self, database: Database) -> None:
        self._database, self._lock = database, threading.Lock()
        self._layout: Layout | None = None

    def whole(self) -> Catalog:
        return self._tables()[0]

    def current(self) -> Layout:
        with self._lock:
            if self._layout is None or self._layout.is_outdated:
                self._database.refresh()
                whole, tables = self._tables()
                annotated = self._database.annotate(whole, ())
                keys = keys_to_follow(whole, annotated, self._database.confirmed_keys())
                schemas = {member.connected: member.whole for member in self._database.members.values()}
                self._layout = Layout(whole, tables, keys, schemas, self._database.timeout)
            return self._layout

    def _tables(self) -> tuple[Catalog, dict[str, Held]]:
        members = self._database.members
        if not self._database.has_several:
            only = members[MAIN]
            return only.whole, {table.name: Held(only.connected, only.whole, table) for table in only.whole.tables}
        whole, origins = combined({name: member.whole for name, member in members.items()})
        held = {}
        for name, origin in origins.items():
            member = members[origin.source]
            held[name] = Held(member.connected, member.whole, origin.table)
        return whole, held


class UserDatabase(Database):
    """To close it leaves the whole one open."""

    def __init__(self, whole: Database, layouts: Layouts, allowance: Allowance) -> None:
        limits = replace(whole.limits, exclude=(*whole.limits.exclude, *allowance.exclude))
        filters = RowFilters(layouts.current, allowance) if allowance.rules else None
        members = {name: SingleSource(member.connected, limits, filters) for name, member in whole.members.items()}
        store: Store = SeveralSources({}, limits, Reading(), members) if whole.has_several else members[MAIN]
        self._opened = ExitStack()
        self._stand_on(store, limits, whole.annotate, whole.hiding + digest(allowance.key))
