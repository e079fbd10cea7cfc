"""A filter's values as a test on the rows of any table that leads to its column."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from sqlglot import exp

from sqlagent.core.catalog import Column, Table
from sqlagent.core.cells import is_number
from sqlagent.core.joins import ForeignKey
from sqlagent.sql.data import Data
from sqlagent.sql.query import Query, Source
from sqlagent.sql.quoting import column_node, table_node

EPOCH = date(1970, 1, 1)
TICKS_A_DAY = {"epoch_seconds": 86_400, "epoch_milliseconds": 86_400_000}
# Text such as '' and 'n/a' lies outside these, so an open end does not take it for a date.
_EARLIEST, _LATEST = date(1000, 1, 1), date(9999, 12, 30)


@dataclass(frozen=True)
class Restriction:
    table: Table
    column: Column
    values: tuple[Any, ...]  # those allowed; or, with a `form`, the first and last day
    form: str = ""  # as `date_form` gives it

    def test(self, subject: exp.Expr) -> exp.Expr:
        if self.form:
            first, last = (day and date.fromisoformat(day) for day in self.values)
            after = min(last or _LATEST, _LATEST) + timedelta(1)  # so that the last day's hours count
            return exp.and_(subject >= self._day(first or _EARLIEST), subject < self._day(after))
        named = [self._literal(value) for value in self.values if value is not None]
        tests: list[exp.Expr] = [subject.isin(*named)] if named else []
        return exp.or_(*tests, *([subject.is_(exp.null())] if None in self.values else []))

    def on(self, query: Query, source: Source, chain: Sequence[ForeignKey]) -> exp.Expr:
        """Subqueries follow the chain, since a join could change the query's rows or its names."""

        def column(step: int, name: str) -> exp.Expr:
            if step == 0:
                return query.column_of(source, name)
            return column_node(name, target(step - 1).bare_name, query.dialect)

        def target(step: int) -> Table:
            return query.catalog.table(chain[step].target) or self.table

        test = self.test(column(len(chain), self.column.name))
        for step, key in reversed(list(enumerate(chain))):
            rows = exp.select(*(column(step + 1, name) for name in key.target_columns))
            rows = rows.from_(table_node(target(step), query.dialect)).where(test)
            own = [column(step, name) for name in key.columns]
            test = exp.In(this=own[0] if len(own) == 1 else exp.Tuple(expressions=own), query=rows.subquery())
            if None in self.values and not self.form:  # a row that points nowhere has no value either
                test = exp.or_(test, *(each.is_(exp.null()) for each in own))
        return test

    def _day(self, day: date) -> exp.Expr:
        if self.form in TICKS_A_DAY:
            return exp.Literal.number((day - EPOCH).days * TICKS_A_DAY[self.form])
        text = exp.Literal.string(day.isoformat())
        return exp.cast(text, "DATE") if self.form == "native" else text

    def _literal(self, value: Any) -> exp.Expr:
        if isinstance(value, bool):
            return exp.Boolean(this=value)
        if is_number(value):
            return exp.Literal.number(value)
        return exp.convert(value) if isinstance(value, date) else exp.Literal.string(str(value))


def date_form(data: Data, table: Table, column: Column) -> str:
    """How a column holds its dates: `native`, `text` or as an epoch. Empty if they cannot be compared."""
    if column.kind == "date" and data.catalog.dialect != "sqlite":
        return "native"
    seen = data.profile(table.name, column.name)
    if seen.storage in TICKS_A_DAY:
        return str(seen.storage)
    unfilled = seen.complete and not seen.distinct and not column.is_numeric
    return "text" if seen.storage in ("date", "timestamp") or unfilled else ""
