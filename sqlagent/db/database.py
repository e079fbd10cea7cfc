"""The one door to a user's data, which may be in one source or in several."""

import json
import threading
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlagent.core.caches import cache_path
from sqlagent.core.catalog import Catalog, ColumnProfile, Table
from sqlagent.core.joins import ForeignKey
from sqlagent.core.notes import TableNote
from sqlagent.core.records import Rows
from sqlagent.db.connection import Connected
from sqlagent.db.inferred_keys import KeyInference
from sqlagent.db.plans import Plan
from sqlagent.db.several import SeveralSources, is_several
from sqlagent.db.single import Limits, SingleSource
from sqlagent.db.source import DataSource, Reading

Annotate = Callable[[Catalog, Collection[str]], Catalog]  # takes the names of what is hidden too
Store = SingleSource | SeveralSources


class Database:
    """With `beside`, `source` names the sources to add to that database's, which stays open when this one closes."""

    catalog: Catalog
    hidden: frozenset[str]  # each table and `table.column` that exists and may not be seen

    def __init__(
        self,
        source: DataSource,
        max_rows: int = 10_000,
        timeout: float = 30,
        annotate: Annotate = lambda catalog, hidden: catalog,
        include: Iterable[str] = (),
        exclude: Iterable[str] = (),
        beside: "Database | None" = None,
        **reading: Any,
    ) -> None:
        limits = Limits(max_rows, timeout, _patterns(include), _patterns(exclude))
        hiding = json.dumps([limits.include, limits.exclude]) if limits.include or limits.exclude else ""
        with ExitStack() as opened:
            store: Store
            if isinstance(source, Mapping) and (beside or is_several(source)):
                borrowed = beside.members if beside else {}
                store = opened.enter_context(closing(SeveralSources(source, limits, Reading(**reading), borrowed)))
            else:
                store = SingleSource(opened.enter_context(closing(Connected(source, Reading(**reading)))), limits)
            self._stand_on(store, limits, annotate, beside.hiding if beside else hiding)
            self._opened = opened.pop_all()

    def _stand_on(self, store: Store, limits: Limits, annotate: Annotate, hiding: str) -> None:
        self._store, self.limits, self.annotate = store, limits, annotate
        self.max_rows, self.timeout = limits.max_rows, limits.timeout
        self.hiding = hiding  # tells apart the ways of seeing the same data, for what is kept on disk
        self.location, self.identity, self.lasting = store.location, store.identity, store.lasting
        self.reword: Callable[[str], str] = str  # an interface may put the notes in its own words
        self.newer_annotate: Callable[[], Annotate | None] = lambda: None  # for knowledge that may change
        self._refreshing = threading.Lock()
        self._declared: Catalog | None = None
        self._keys: KeyInference | None = None
        self._take_catalog()

    @property
    def has_several(self) -> bool:
        return isinstance(self._store, SeveralSources)

    @property
    def members(self) -> Mapping[str, SingleSource]:
        """Each source, by the name of its schema."""
        return self._store.members

    @property
    def stamp(self) -> tuple[Any, ...]:
        return self._store.stamp

    @property
    def is_in_files(self) -> bool:
        """Then the stamp proves the data unchanged. A server's just ages."""
        return all(member.files for member in self.members.values())

    @property
    def notes(self) -> tuple[TableNote, ...]:
        """What the reader of data files had to guess or leave out."""
        notes = (*self._store.notes, *(self._keys.notes if self._keys else ()))
        return tuple(replace(note, text=self.reword(note.text)) for note in notes)

    @property
    def files(self) -> tuple[Path, ...]:
        """The user's files that hold the data."""
        return tuple(file for member in self.members.values() for file in member.files)

    @property
    def untested_keys(self) -> list[ForeignKey]:
        """Joins that only names suggest. They may rank tables, and must not shape a query."""
        return self._keys.untested if self._keys else []

    def refresh(self) -> None:
        """Notice what others have changed. Cheap when they changed nothing."""
        with self._refreshing:
            newer = self.newer_annotate()
            if newer:  # all that is derived from the knowledge hangs on the catalog, so that must be a new one
                self.annotate, self._declared = newer, None
            self._store.refresh()
            self._take_catalog()

    def infer_keys(self) -> None:
        """Add the undeclared keys that the data bears out. The catalog is a new object only if its keys changed."""
        with self._refreshing:
            self._advanced_keys()

    def confirmed_keys(self) -> list[ForeignKey]:
        """All the undeclared keys that the data bears out, however long it takes to test them."""
        with self._refreshing:
            keys = self._advanced_keys()
            while not keys.is_finished:
                self._advanced_keys()
            return keys.confirmed

    def execute(self, sql: str, max_rows: int | None = None) -> Rows:
        return self._store.execute(sql, max_rows)

    def plan(self, sql: str) -> Plan:
        """How the engine would run a query, which passes the same guard and is not run."""
        return self._store.plan(sql)

    def indexed(self, table: Table) -> frozenset[str]:
        """The visible columns that an index starts with."""
        return self._store.indexed(table)

    def profile(self, table: str, column: str) -> ColumnProfile:
        return self._store.profile(table, column)

    def close(self) -> None:
        self._opened.close()

    def _advanced_keys(self) -> KeyInference:
        if self._keys is None:
            path = cache_path("keys", self.identity, self.hiding) if self.lasting else None
            self._keys = KeyInference(self.catalog, self._store.catalog, path)
        self._keys.advance(self, self.stamp)
        self.catalog = self._keys.catalog
        return self._keys

    def _take_catalog(self) -> None:
        declared = self._store.catalog
        if declared is not self._declared:
            self.hidden = _names(self._store.whole) - _names(declared) if self.hiding else frozenset()
            self.catalog = self.annotate(declared, self.hidden).without_series_parts()
            self._declared, self._keys = declared, None


def _names(catalog: Catalog) -> frozenset[str]:
    return frozenset(n for t in catalog.tables for n in (t.name, *(f"{t.name}.{c.name}" for c in t.columns)))


def _patterns(given: Iterable[str] | None) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())
