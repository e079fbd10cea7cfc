"""Run a query on several sources. Each source's own guard, hiding and read-only session hold for its part."""

import re
import sys
from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sqlglot import exp

from sqlagent.core.cancel import Cancelled, current
from sqlagent.core.catalog import Catalog, ColumnProfile, Table
from sqlagent.core.errors import QueryError, SetupError
from sqlagent.core.notes import TableNote
from sqlagent.core.records import Rows
from sqlagent.db.catalogs import identity_of
from sqlagent.db.connection import Connected
from sqlagent.db.fetch import distinct_names
from sqlagent.db.plans import Plan
from sqlagent.db.several.catalog import combined, outer_name, with_duckdb_types
from sqlagent.db.several.remote import in_own_words
from sqlagent.db.several.resolving import stored_tables
from sqlagent.db.single import Limits, SingleSource
from sqlagent.db.source import Reading
from sqlagent.sql.guard import guard
from sqlagent.sql.hiding.patterns import matched
from sqlagent.sql.hiding.visible import require_tables
from sqlagent.sql.query import Statement

if TYPE_CHECKING:
    from sqlagent.db.several.workbench import Workbench

_NAME = re.compile(r"[^\W\d]\w*")
_DUCKDBS_OWN = ("memory", "system", "temp", "information_schema", "pg_catalog")
_FINAL = ("timeout", "too_large", "result_too_large", "bad_value")  # another way to run the query would not help


def is_several(named: Mapping[str, Any]) -> bool:
    """DataFrames alone are the tables of one source."""
    return not all(map(_is_frame, named.values()))


class SeveralSources:
    """`borrowed` are sources that someone else has opened, and will close."""

    whole: Catalog
    catalog: Catalog

    def __init__(
        self, named: Mapping[str, Any], limits: Limits, reading: Reading, borrowed: Mapping[str, SingleSource]
    ) -> None:
        self._limits = limits
        self.members = dict(borrowed)
        self._seen: list[Catalog] = []
        with ExitStack() as opened:
            for name, source in named.items():
                _check_name(name, self.members)
                given = {name: source} if _is_frame(source) else source
                connected = opened.enter_context(closing(Connected(given, reading, name)))
                self.members[name] = SingleSource(connected, limits)
            self._combine()
            self._opened = opened.pop_all()
        self.location = ", ".join(self.members)
        self.lasting = all(member.lasting for member in self.members.values())
        self.identity = identity_of(repr(sorted((name, member.identity) for name, member in self.members.items())))

    @property
    def stamp(self) -> tuple[Any, ...]:
        return tuple(member.stamp for member in self.members.values())

    @property
    def notes(self) -> tuple[TableNote, ...]:
        return tuple(
            replace(note, table=note.table and outer_name(name, member.catalog, note.table))
            for name, member in self.members.items()
            for note in member.notes
        )

    def refresh(self) -> None:
        for member in self.members.values():
            member.refresh()
        if any(member.catalog is not seen for member, seen in zip(self.members.values(), self._seen, strict=True)):
            self._combine()

    def execute(self, sql: str, max_rows: int | None = None) -> Rows:
        from sqlagent.db.several.workbench import Workbench  # DuckDB and Arrow are slow to import

        if current().is_set:
            raise Cancelled
        tree, most = guard(sql, "duckdb"), max_rows or self._limits.max_rows
        named = {(node.db, table) for node, table in stored_tables(Statement(sql, tree, "duckdb", self.catalog))}
        sources = {self._origins[table.name].source for _, table in named}
        with closing(Workbench()) as workbench:
            workbench.stand_in(named | {(table.schema, table) for _, table in named})
            names = distinct_names(name for name, _ in workbench.outputs(sql))
            result = self._whole_on(sources.pop(), tree, most) if len(sources) == 1 else None
            if result is None:
                result = workbench.execute(self._load(tree, named, workbench) or sql, most, self._limits.timeout)
        return replace(result, columns=names)

    def plan(self, sql: str) -> Plan:
        """No one engine plans such a query."""
        guard(sql, "duckdb")
        return Plan()

    def indexed(self, table: Table) -> frozenset[str]:
        origin = self._origins[table.name]
        return self.members[origin.source].indexed(origin.table)

    def profile(self, table: str, column: str) -> ColumnProfile:
        origin = self._origins[table]
        return self.members[origin.source].profile(origin.table.name, column)

    def close(self) -> None:
        self._opened.close()

    def _combine(self) -> None:
        visible = {name: member.catalog for name, member in self.members.items()}
        whole, _ = combined({name: member.whole for name, member in self.members.items()})
        # Each source passes over the patterns that it has no match for, so one that matches nowhere is found here.
        matched(whole, self._limits.include, "include")
        matched(whole, self._limits.exclude, "exclude")
        catalog, origins = combined(visible)
        require_tables(catalog)
        typed = with_duckdb_types(catalog, origins, self.members)
        self.whole, self.catalog, self._origins, self._seen = whole, typed, origins, list(visible.values())

    def _whole_on(self, source: str, tree: exp.Expr, most: int) -> Rows | None:
        """None where the source cannot run it. DuckDB then runs what the source lacks."""
        member = self.members[source]
        sql = in_own_words(tree, self.catalog, self._origins, member)
        try:
            return member.execute(sql, most) if sql else None
        except QueryError as error:
            if error.code in _FINAL:
                raise
            return None

    def _load(self, tree: exp.Expr, named: set[tuple[str, Table]], workbench: "Workbench") -> str | None:
        """Gives the rest of the query, or None if it is to run as it is written, on copies of its tables."""
        from sqlagent.db.several.parts import Fetcher

        fetcher = Fetcher(self.catalog, self._origins, self.members, workbench)
        try:
            rest = fetcher.load_parts(tree)
            workbench.outputs(rest)
        except QueryError as error:
            if error.code in _FINAL:
                raise
            fetcher.load_tables(named)
            return None
        return rest


def _check_name(name: object, taken: Mapping[str, SingleSource]) -> None:
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        is_a_word = isinstance(name, str) and re.fullmatch(r"[\w .-]+", name)  # a URL may hold a password
        shown = repr(name) if is_a_word else "One of the keys"
        raise SetupError(f"{shown} cannot name a source. Use letters, digits and _, and start with a letter.")
    if name.lower() in (*_DUCKDBS_OWN, *(each.lower() for each in taken)):
        raise SetupError(f"The name {name} is taken, so it cannot name a source. Choose another.")


def _is_frame(value: object) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)
