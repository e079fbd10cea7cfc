"""Any database as the embedded model sees it. The model and its sketches know one dialect, so code translates."""

from dataclasses import replace
from functools import cached_property

from sqlglot import exp

from sqlagent.core.catalog import Catalog, ColumnProfile, Table
from sqlagent.core.errors import QueryError
from sqlagent.core.records import Rows
from sqlagent.expert.brief import Brief
from sqlagent.knowledge.records import Example
from sqlagent.sql.data import Data
from sqlagent.sql.guard import guard
from sqlagent.sql.repairs import Repaired, repair
from sqlagent.sql.translation import translate


class SqliteView:
    """SQLite has no schemas, so here `archive.orders` is one name."""

    def __init__(self, real: Data) -> None:
        self.real = real
        self._native = real.catalog.dialect == "sqlite"

    @cached_property
    def catalog(self) -> Catalog:
        if self._native:
            return self.real.catalog
        tables = tuple(replace(table, schema="") if table.schema else table for table in self.real.catalog.tables)
        return replace(self.real.catalog, dialect="sqlite", tables=tables)

    def profile(self, table: str, column: str) -> ColumnProfile:
        return self.real.profile(table, column)

    def execute(self, sql: str, max_rows: int | None = None) -> Rows:
        return self.real.execute(self._translated(sql), max_rows)

    def see(self, brief: Brief) -> Brief:
        """The brief with this view's tables, and its examples in this view's dialect."""
        if self._native:
            return brief
        found, focus, seen = brief.grounding, brief.grounding.focus, self._tables
        focus = replace(focus, tables=seen(focus.tables), named=seen(focus.named), counted=seen(focus.counted))
        found = replace(found, tables=seen(found.tables), focus=focus)
        confirmed = list(filter(None, map(self._example, brief.confirmed)))
        return replace(brief, grounding=found, tables=self._tables(brief.tables), confirmed=confirmed)

    def for_engine(self, sql: str, question: str, mend: bool) -> Repaired:
        """Translation goes by the columns' types, so wrong names are mended before it."""
        if self._native:
            return Repaired(sql)
        mended = repair(sql, self, question) if mend else Repaired(sql)
        try:
            return replace(mended, sql=self._translated(mended.sql))
        except QueryError:
            return mended  # the guard will say why

    def _translated(self, sql: str) -> str:
        if self._native:
            return sql
        tree, split = guard(sql, "sqlite"), False
        for node in tree.find_all(exp.Table, exp.Column):
            own, above = ("this", "db") if isinstance(node, exp.Table) else ("table", "db")
            if (table := self.real.catalog.table(node.text(own))) and table.schema:
                node.set(own, exp.to_identifier(table.bare_name))
                node.set(above, exp.to_identifier(table.schema) if own == "this" else None)
                split = True
        return translate(tree.sql("sqlite") if split else sql, "sqlite", self.real.catalog.dialect, self.real).sql

    def _tables(self, tables: list[Table]) -> list[Table]:
        return [self.catalog.table(table.name) or table for table in tables]

    def _example(self, example: Example) -> Example | None:
        try:
            sql = translate(example.sql, self.real.catalog.dialect, "sqlite", self.real).sql
        except QueryError:
            return None
        return Example(question=example.question, sql=sql)
