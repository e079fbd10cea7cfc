"""How large a table is, what one of its rows stands for, and when its dates run."""

import time
from contextlib import suppress
from dataclasses import dataclass

from sqlglot import exp

from sqlagent.core.calendar import ALWAYS, Span
from sqlagent.core.catalog import Column, Table
from sqlagent.core.errors import QueryError
from sqlagent.metrics.clock import clock_of
from sqlagent.metrics.grain import document_of, grain
from sqlagent.metrics.samples import per_table
from sqlagent.sql.checks.probes import is_large
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import column_node, short_name, table_node

_FRESH_SECONDS = 300  # nothing tells when a server's rows change
_MOST_DATES = 6


@dataclass
class _Kept:
    text: str = ""
    until: float = 0.0


_kept = per_table(lambda data, table: _Kept())


def table_facts(data: Data, table: Table) -> str:
    """Such as "orders: 12 rows; one row for each id; placed_on runs from 2024-01-02 to 2024-03-30"."""
    kept = _kept(data, table)
    if time.monotonic() >= kept.until:
        size, *spans = _extent(data, table)
        facts = filter(None, [size, _grain(data, table), *spans])
        kept.text = f"{short_name(table.name, data.catalog.dialect)}: {'; '.join(facts)}"
        kept.until = time.monotonic() + _FRESH_SECONDS
    return kept.text


def date_spans(data: Data, table: Table, columns: list[Column]) -> tuple[int, dict[str, Span]]:
    """The number of rows, and the days of those columns that hold dates, from one pass over the table."""
    dialect = data.catalog.dialect
    clocks = {column.name: clock for column in columns if (clock := clock_of(data, table, column))}
    outputs: list[exp.Expr] = [exp.Count(this=exp.Star())]
    for name, clock in clocks.items():
        column = column_node(name, "", dialect)
        dated = exp.case().when(clock.within(column, ALWAYS), column)  # without placeholders such as 9999-12-31
        outputs += [exp.Min(this=dated.copy()), exp.Max(this=dated.copy())]
    [(count, *ends)] = data.execute(exp.select(*outputs).from_(table_node(table, dialect)).sql(dialect)).rows
    spans = {}
    for (name, clock), first, last in zip(clocks.items(), ends[::2], ends[1::2], strict=True):
        with suppress(ValueError, OverflowError):  # no rows, or a stray value
            spans[name] = Span(clock.day_of(first), clock.day_of(last)).widened(clock.finest)
    return count, spans


def _extent(data: Data, table: Table) -> list[str]:
    """Where a pass over all rows would be slow, the size alone, as far as it is known."""
    seen = data.profile(table.name, table.columns[0].name)
    is_slow = is_large(data, table) or (table.is_view and not seen.complete)
    if not is_slow:
        with suppress(QueryError):
            dates = [column for column in table.columns if clock_of(data, table, column)]
            count, spans = date_spans(data, table, dates[:_MOST_DATES])
            return [f"{count:,} rows", *(f"{name} runs from {s.first} to {s.last}" for name, s in spans.items())]
    if table.estimated_rows and not table.is_ruled:
        return [f"about {table.estimated_rows:,} rows"]
    return [f"over {seen.rows:,} rows" if seen.rows else "size unknown"]


def _grain(data: Data, table: Table) -> str:
    rows, document = grain(data, table), document_of(data, table)
    facts = [f"one row for each {' and '.join(rows.key)}"] if rows.key else []
    if document:
        facts.append(f"several rows share one {document.column}")
    return ", and ".join(facts)
