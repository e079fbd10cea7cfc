"""Count and compare tables' first rows here, where the engine would bill for reading the tables whole."""

import pyarrow
from sqlglot import exp

from sqlagent.core.catalog import Catalog, ColumnProfile, Table
from sqlagent.core.errors import QueryError
from sqlagent.core.records import Rows
from sqlagent.db.sampling import is_billed_whole
from sqlagent.sql.data import Data
from sqlagent.sql.guard import guard
from sqlagent.sql.heads import head_in


def on_previews(data: Data, *tables: Table) -> Data:
    """For queries of our own that read these tables through `first_rows` alone, with plain columns."""
    return _Previews(data) if any(is_billed_whole(data.catalog, table) for table in tables) else data


class _Previews:
    def __init__(self, data: Data) -> None:
        self._data = data

    @property
    def catalog(self) -> Catalog:
        return self._data.catalog

    def profile(self, table: str, column: str) -> ColumnProfile:
        return self._data.profile(table, column)

    def execute(self, sql: str, max_rows: int | None = None) -> Rows:
        import duckdb

        tree = guard(sql, self.catalog.dialect)
        if head_in(tree):
            return self._data.execute(sql, max_rows)
        try:
            with duckdb.connect(config={"enable_external_access": False}) as bench:
                for place, select in enumerate(list(tree.find_all(exp.Select))):
                    if head := head_in(select):
                        bench.register(f"preview_{place}", self._fetched(select, head.rows))
                        select.replace(exp.select("*").from_(f"preview_{place}"))
                result = bench.execute(tree.sql("duckdb"))
                return Rows([column[0] for column in result.description], result.fetchall(), False)
        except (duckdb.Error, pyarrow.ArrowException) as error:
            raise QueryError(f"The first rows cannot be compared: {error}") from None

    def _fetched(self, select: exp.Select, most: int) -> pyarrow.Table:
        found = self._data.execute(select.sql(self.catalog.dialect), most)
        return pyarrow.table({name: [row[place] for row in found.rows] for place, name in enumerate(found.columns)})
