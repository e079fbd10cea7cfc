"""Any database as the embedded model sees it. The model knows one dialect, so code translates."""

from dataclasses import replace
from functools import cached_property

from sqlglot import exp

from sqlagent.core.catalog import Catalog, ColumnProfile
from sqlagent.core.errors import QueryError
from sqlagent.core.records import Rows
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

    def for_engine(self, sql: str, question: str) -> Repaired:
        """Translation goes by the columns' types, so wrong names are mended before it."""
        if self._native:
            return Repaired(sql)
        mended = repair(sql, self, question)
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
