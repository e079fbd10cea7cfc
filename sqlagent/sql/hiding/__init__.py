"""Keep schemas, tables and columns out of every prompt and result."""

from collections.abc import Iterable, Sequence

from sqlagent.core.catalog import Catalog
from sqlagent.core.notes import TableNote
from sqlagent.sql.guard import guard
from sqlagent.sql.hiding.notes import visible_notes
from sqlagent.sql.hiding.reach import Reach
from sqlagent.sql.hiding.splice import splice
from sqlagent.sql.hiding.visible import visible_catalog


class Hiding:
    """Build it again whenever the schema changes: a pattern that no longer matches then raises `HidingError`."""

    def __init__(self, whole_catalog: Catalog, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> None:
        self._whole, self._include, self._exclude = whole_catalog, include, exclude
        self.catalog = visible_catalog(whole_catalog, include, exclude)

    def notes(self, notes: Iterable[TableNote]) -> tuple[TableNote, ...]:
        return tuple(visible_notes(notes, self._whole, self.catalog, self._include, self._exclude))

    def conceal(self, sql: str) -> str:
        """The text to send to the engine, or `QueryError` for a query that could reach what is hidden."""
        if self.catalog is self._whole:
            return sql
        reach = Reach(sql, guard(sql, self.catalog.dialect), self._whole, self.catalog)
        return splice(reach, reach.exposed())
