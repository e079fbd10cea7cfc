"""The metrics that a new knowledge base starts with, for its team to correct."""

from collections import Counter
from collections.abc import Iterator

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.words import words
from sqlagent.knowledge.records import Figure, Filter, Knowledge, Metric
from sqlagent.language.inflection import singular
from sqlagent.metrics.columns import RECURRING, Quantity, judged_quantities
from sqlagent.metrics.dates import own_date
from sqlagent.metrics.grain import grain, table_things
from sqlagent.metrics.name_index import loose_name
from sqlagent.metrics.naming import PARTS, has_word
from sqlagent.metrics.table_figures import column_metric, count_metric, money_metric, summed, table_metrics
from sqlagent.sql.data import Data

_MOST_A_TABLE = 6
_BALANCE = "The rows in force at the end of each period. Check that a row with no {} is still in force."
_SNAPSHOT = "Only the last date of each period counts. Check that each date states the whole figure again."


def first_metrics(data: Data, known: Knowledge) -> tuple[Metric, ...]:
    """None for a table that the team already measures, and none under a name that the team uses."""
    catalog = data.catalog
    measured = {table.name for m in known.metrics for form in m.forms if (table := catalog.table(form.table))}
    terms: tuple[Figure | Filter, ...] = (*known.metrics, *known.formulas, *known.filters)
    taken = {_bare(name) for term in terms for name in (term.name, *term.synonyms)}
    taken |= {_bare(note.title) for note in known.notes}
    proposed = []
    for table in catalog.tables:
        if table.name in measured or table.is_view or not _has_rows(data, table):
            continue
        rival = money_metric(data, table) if _is_beside_a_sum(catalog, table, known) else None
        metrics = (metric for metric in _proposals(data, table) if not rival or metric.sql != rival.sql)
        proposed += [(table, metric) for metric in metrics if _bare(metric.name) not in taken][:_MOST_A_TABLE]
    uses = Counter(loose_name(metric.name) for _, metric in proposed)
    named = [_with_table(table, m) if uses[loose_name(m.name)] > 1 else m for table, m in proposed]
    return tuple({loose_name(m.name): m for m in named if _bare(m.name) not in taken}.values())


def _proposals(data: Data, table: Table) -> Iterator[Metric]:
    rows, judged, time = grain(data, table), judged_quantities(data, table).values(), _time(data, table)
    count = count_metric(data, table)
    replaced = set()
    if rows.lifespan:
        start, end = (f"{table.name}.{name}" for name in rows.lifespan)
        balance = {"time": (start, end), "description": _BALANCE.format(rows.lifespan[1])}
        for column in (each.column for each in judged if _is_standing(data, table, each)):
            replaced |= {summed(data, table, column).sql, column_metric(data, table, column).sql}
            yield _level(data, table, column).model_copy(update=balance)
        yield count.model_copy(update={"name": f"active {table_things(table)}", **balance})
    for column in (each.column for each in judged if each.is_level and time):
        yield _level(data, table, column).model_copy(update={"time": time, "snapshot": True, "description": _SNAPSHOT})

    # A mean beside a sum, or of a value that repeats, is no figure to run on.
    needless = {column_metric(data, table, q.column, averaged=True).sql for q in judged if q.adds_up or q.caveat}
    for metric in table_metrics(data, table):
        is_count = metric.sql.startswith("COUNT")
        is_wanted = (metric == count and not metric.name.endswith(" rows")) or _counts_own_things(metric)
        if metric.snapshot or metric.sql in replaced | needless or (is_count and not is_wanted):
            continue
        # A term called "orders" would turn every question that mentions them into a count.
        name = f"number of {metric.name.removeprefix('number of ')}" if is_count else metric.name
        yield metric.model_copy(update={"name": name, "time": time})


def _counts_own_things(metric: Metric) -> bool:
    """The invoices of a sheet of sales, but not the "customers with orders" that have their own table."""
    return "DISTINCT" in metric.sql and " with " not in metric.name


def _is_standing(data: Data, table: Table, quantity: Quantity) -> bool:
    """Seats and rent are in force with their row. What is paid once, or known only at the end, is not."""
    name = quantity.column.name
    profile = data.profile(table.name, name)
    if quantity.caveat or profile.nulls > 0.05 * profile.rows:
        return False
    if has_word(name, RECURRING):
        return quantity.adds_up or not has_word(name, "per unit rate percent pct average avg")
    return quantity.adds_up and not has_word(name, f"{PARTS} total paid")


def _level(data: Data, table: Table, column: Column) -> Metric:
    total = summed(data, table, column)
    return total.model_copy(update={"name": total.name.removeprefix("total ")})


def _time(data: Data, table: Table) -> str:
    holder, column = own_date(data, table) or (table, None)
    return f"{holder.name}.{column.name}" if column else ""


def _is_beside_a_sum(catalog: Catalog, table: Table, known: Knowledge) -> bool:
    """The amounts on the lines of an order would rival the team's own figure for orders, and the other way round."""
    near = [catalog.table(key.other(table.name)) for key in catalog.keys_of(table.name)]
    return any("SUM" in metric.sql.upper() and catalog.table(metric.table) in near for metric in known.metrics)


def _with_table(table: Table, metric: Metric) -> Metric:
    """`average price` becomes `average product price`."""
    first, _, rest = metric.name.partition(" ")
    one = singular(table_things(table))
    if first in ("total", "average") and rest:
        name = f"{first} {one} {rest}"
    else:
        is_its_own = loose_name(metric.name) == loose_name(f"number of {one}")
        name = metric.name if is_its_own else f"{metric.name} in {table_things(table)}"
    return metric.model_copy(update={"name": name})


def _bare(name: str) -> str:
    """Alike for "sales", "total sales" and "number of sales"."""
    return loose_name(" ".join(words(name)).removeprefix("total ").removeprefix("number of "))


def _has_rows(data: Data, table: Table) -> bool:
    return bool(table.columns and data.profile(table.name, table.columns[0].name).rows)
