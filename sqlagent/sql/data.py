"""What the functions on SQL may learn about the data."""

from typing import Protocol

from sqlagent.core.catalog import Catalog, ColumnProfile
from sqlagent.core.records import Rows


class Data(Protocol):
    @property
    def catalog(self) -> Catalog: ...

    def profile(self, table: str, column: str) -> ColumnProfile: ...

    def execute(self, sql: str, max_rows: int | None = None) -> Rows:
        """Run one reading statement, or raise `QueryError`."""
