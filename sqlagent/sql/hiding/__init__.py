"""Keep schemas, tables, columns and rows out of every prompt and result."""

from collections.abc import Iterable, Sequence
from functools import partial

from sqlglot import exp

from sqlagent.core.catalog import Catalog
from sqlagent.core.notes import TableNote
from sqlagent.sql.hiding.notes import visible_notes
from sqlagent.sql.hiding.reach import Reach
from sqlagent.sql.hiding.ruled import RowConditions, RuledTables
from sqlagent.sql.hiding.splice import splice
from sqlagent.sql.hiding.visible import visible_catalog


class Hiding:
    """Build it again whenever the schema changes: a pattern that no longer matches then raises `HidingError`."""

    def __init__(
        self,
        whole_catalog: Catalog,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        conditions: RowConditions | None = None,
    ) -> None:
        self._whole, self._include, self._exclude = whole_catalog, include, exclude
        self.catalog = visible_catalog(whole_catalog, include, exclude)
        self._ruled = RuledTables(whole_catalog, conditions) if conditions else None
        if self._ruled:
            self.catalog = self._ruled.applied_to(self.catalog)

    def notes(self, notes: Iterable[TableNote]) -> tuple[TableNote, ...]:
        return tuple(dict.fromkeys(visible_notes(notes, self._whole, self.catalog, self._include, self._exclude)))

    def conceal(self, sql: str, tree: exp.Expr, fenced: bool = False) -> str:
        """The text to send to the engine, or `QueryError` for a query that could reach what is hidden.

        `tree` is what the guard gave. With `fenced`, the engine must apply each row rule before anything else.
        """
        if self.catalog is self._whole:
            return sql
        reach = Reach(sql, tree, self._whole, self.catalog)
        stand_in = partial(self._ruled.stand_in, fenced=fenced) if self._ruled else None
        return splice(reach, reach.exposed(), stand_in)
