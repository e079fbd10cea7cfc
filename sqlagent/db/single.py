"""One database, or one set of files, as someone may see it. Every query passes the guard, hiding and row rules."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlglot import exp

from sqlagent.core.caches import cache_path, digest
from sqlagent.core.cancel import Cancelled, current
from sqlagent.core.catalog import MAIN, Catalog, ColumnProfile, Table
from sqlagent.core.errors import DatabaseError, QueryError
from sqlagent.core.notes import TableNote
from sqlagent.core.records import Rows
from sqlagent.db.connection import Connected
from sqlagent.db.indirect_reads import with_indirect_reads
from sqlagent.db.kept_profiles import kept_profiles
from sqlagent.db.plans import Plan, leading_columns, read_plan
from sqlagent.db.profile import profile_table
from sqlagent.db.rules.filters import RowFilters
from sqlagent.db.sampling import WAREHOUSES
from sqlagent.db.stacks import stack_notes
from sqlagent.sql.guard import guard
from sqlagent.sql.hiding import Hiding
from sqlagent.sql.hiding.ruled import RowConditions


@dataclass(frozen=True)
class Limits:
    max_rows: int
    timeout: float
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()


class SingleSource:
    """With `filters`, it shows one user's rows."""

    whole: Catalog  # with what is hidden
    catalog: Catalog

    def __init__(self, connected: Connected, limits: Limits, filters: RowFilters | None = None) -> None:
        self.connected, self._limits, self._filters = connected, limits, filters
        self._refreshing = threading.Lock()
        self._profiles: dict[str, dict[str, ColumnProfile]] = {}
        self._built_on: tuple[Catalog | None, RowConditions | None] = (None, None)
        self.location, self.lasting, self.identity = connected.location, connected.lasting, connected.identity
        self.stamp: tuple[Any, ...] = ()
        self._follow()

    @property
    def members(self) -> Mapping[str, "SingleSource"]:
        """As it would stand among several sources: in the default schema."""
        return {MAIN: self}

    @property
    def notes(self) -> tuple[TableNote, ...]:
        notes = self._hiding.notes(self.connected.source.notes)
        return (*notes, *stack_notes(self.catalog, notes))

    @property
    def files(self) -> tuple[Path, ...]:
        return self.connected.source.files

    def refresh(self) -> None:
        """`catalog` is a new object only if the schema changed."""
        self.connected.refresh()
        self._follow()

    def execute(self, sql: str, max_rows: int | None = None) -> Rows:
        if current().is_set:
            raise Cancelled
        hiding, most, timeout = self._hiding, max_rows or self._limits.max_rows, self._limits.timeout
        tree = guard(sql, self.catalog.dialect)
        text = hiding.conceal(sql, tree)
        try:
            return self.connected.rows(text, most, timeout)
        except (QueryError, DatabaseError) as error:
            is_timeout = isinstance(error, QueryError) and error.code == "timeout"
            fenced = text if is_timeout else hiding.conceal(sql, tree, fenced=True)
            if fenced == text:
                raise
        # An engine may try the query's conditions before the rules, and fail on a forbidden row, which it then quotes.
        # Behind a fence it cannot. That is slower, so it is the second try.
        return self.connected.rows(fenced, most, timeout)

    def plan(self, sql: str) -> Plan:
        tree = guard(sql, self.catalog.dialect)
        names = [name for table in tree.find_all(exp.Table) for name in (table.name, table.alias)]
        # A planner may try a condition on the table's commonest values, or on a row that it looks up.
        steps = self.connected.plan_rows(self._hiding.conceal(sql, tree, fenced=True), self._limits.timeout)
        return read_plan(steps, self.catalog.dialect, names)

    def indexed(self, table: Table) -> frozenset[str]:
        return self.connected.using(lambda connection: leading_columns(connection, table))

    def profile(self, table: str, column: str) -> ColumnProfile:
        profiles, found = self._profiles, self.catalog.table(table)
        if found and table not in profiles:
            profiles[table] = self._profiled(found)
        return profiles[table][column]

    def _follow(self) -> None:
        """Take up the connection's schema and stamp."""
        with self._refreshing:
            whole, stamp = self.connected.whole, self.connected.stamp
            conditions = None
            if self._filters:
                whole, conditions = self._filters.of(self.connected)
            is_new = whole is not self._built_on[0] or conditions is not self._built_on[1]
            if is_new:
                self._hiding = self._hiding_of(whole, conditions)
                self.whole, self.catalog = whole, self._hiding.catalog
            if is_new or stamp != self.stamp:
                self._profiles = {}
            self._built_on, self.stamp = (whole, conditions), stamp

    def _hiding_of(self, whole: Catalog, conditions: RowConditions | None) -> Hiding:
        include, exclude = self._limits.include, self._limits.exclude
        if not (include or exclude or conditions):
            return Hiding(whole)
        known = self.connected.using(lambda connection: with_indirect_reads(connection, whole))
        return Hiding(known, include, exclude, conditions)

    def _profiled(self, table: Table) -> dict[str, ColumnProfile]:
        if self.catalog.dialect not in WAREHOUSES or not self.lasting:
            return profile_table(self, table)
        rules = [self._filters.key] if self._filters else []
        path = cache_path("profiles", self.identity, table.name, *(column.name for column in table.columns), *rules)
        return kept_profiles(path, digest(self.stamp), lambda: profile_table(self, table))
