"""The metrics that one table offers when nothing is defined."""

from collections.abc import Sequence

from sqlagent.core.catalog import Column, Table
from sqlagent.core.words import words
from sqlagent.knowledge.records import Metric
from sqlagent.language.inflection import plural, singular
from sqlagent.language.name_finder import name_key
from sqlagent.metrics.columns import RECURRING, Quantity, judged_quantities
from sqlagent.metrics.currencies import currency_of
from sqlagent.metrics.dates import own_date
from sqlagent.metrics.grain import Thing, grain, points_at_its_table, table_things
from sqlagent.metrics.naming import (
    AMOUNTS,
    EVENTS,
    PARTS,
    PRICES,
    SALES,
    figure_name,
    has_word,
    is_link,
    is_quantity_name,
    speaks_of_money,
    spoken,
    table_words,
)
from sqlagent.metrics.routes import Ref, table_named
from sqlagent.sql.data import Data
from sqlagent.sql.related_rows import qualified

_AVERAGED = "age price cost salary cents rating score count num capacity population weight height duration value"
_TALLIES = ("count", "number", "n", "total", "value")
_MOST_THINGS = 2


def column_metric(data: Data, table: Table, column: Column, averaged: bool = False) -> Metric:
    """The column's sum where it adds up, and else its mean. The name says which."""
    quantity = judged_quantities(data, table).get(column.name) or Quantity(column, adds_up=False)
    if (quantity.adds_up or standing_time(data, table, column)) and not averaged:
        return summed(data, table, column)
    name = figure_name(table, column)
    name = f"average {name.removeprefix('average ').removeprefix('avg ')}"
    sql = f"AVG({qualified(table, column.name, data.catalog.dialect)})"
    return _in_whole_units(table, column, name, sql, quantity.caveat)


def summed(data: Data, table: Table, column: Column) -> Metric:
    name = figure_name(table, column)
    if name in ("total", "amount"):
        name = f"{singular(table_words(table))} {name}"
    name = name if has_word(name, "total revenue") else f"total {name}"
    sql = f"SUM({qualified(table, column.name, data.catalog.dialect)})"
    total = _in_whole_units(table, column, name, sql, _rows_included(data, table))
    time = standing_time(data, table, column)
    if not time:
        return total
    is_balance = isinstance(time, tuple)
    aside = f"{grain(data, table).rows} in force" if is_balance else "on the last date"
    return total.model_copy(update={"time": time, "snapshot": not is_balance, "description": aside})


def standing_time(data: Data, table: Table, column: Column) -> str | tuple[str, str]:
    """The dates of an amount that stands, such as a recurring fee or a stock, and must not be summed over time."""
    quantity, lifespan = judged_quantities(data, table).get(column.name), grain(data, table).lifespan
    if not quantity:
        return ""
    if quantity.is_level and (dated := own_date(data, table)):
        return f"{dated[0].name}.{dated[1].name}"
    is_recurring = quantity.adds_up and has_word(column.name, RECURRING)
    return (f"{table.name}.{lifespan[0]}", f"{table.name}.{lifespan[1]}") if lifespan and is_recurring else ""


def count_metric(data: Data, table: Table) -> Metric:
    """The number of the things that the table is named for."""
    tally, thing = _tally(data, table), grain(data, table).named_for
    if tally:
        return summed(data, table, tally)
    if not thing:
        return rows_metric(data, table)
    return _distinct(data, table, thing, _count_name(data, table, table_things(table)))


def rows_metric(data: Data, table: Table) -> Metric:
    rows = grain(data, table)
    is_misnamed = rows.rows == table_things(table) and _tally(data, table)
    name = f"{singular(rows.rows)} rows" if is_misnamed else rows.rows
    # Is a sale an invoice, or one of its lines?
    documents = [thing.name for thing in rows.things if thing.has_lines and has_word(name.split()[-1], EVENTS)]
    aside = f"counts rows, and one {documents[0]} may have several" if documents else ""
    return Metric(name=_count_name(data, table, name), table=table.name, sql="COUNT(*)", description=aside)


def thing_metric(data: Data, table: Table, thing: Thing) -> Metric:
    """Beside a table of all customers, the customers in `orders` are only those "with orders"."""
    things = plural(thing.name)
    has_role = any(map(is_link, thing.name.split()))  # "from accounts" are plainly not all accounts
    could_be_all = _has_own_table(data, table, thing) and not has_role
    return _distinct(data, table, thing, found_in(table, things) if could_be_all else things)


def found_in(table: Table, things: str) -> str:
    rows = table_things(table)
    return f"{things} with {' '.join(word for word in rows.split() if not has_word(word, things)) or rows}"


def money_metric(data: Data, table: Table) -> Metric | None:
    """The table's main amount, or else price × quantity."""
    judged = [each for each in _seen(data, table) if not has_word(each.column.name, PARTS)]
    amounts = [each for each in judged if each.adds_up and _is_amount(each)]
    if amounts:
        return summed(data, table, min(amounts, key=_amount_rank).column)
    prices = [each for each in judged if has_word(each.column.name, PRICES) and not each.in_mixed_units]
    prices = [each for each in prices if not has_word(each.column.name, "total")]
    quantity = _units(data, table)
    if not prices or not quantity:
        return None
    price, dialect = prices[0].column, data.catalog.dialect
    is_sold = has_word(table.bare_name, SALES) and not has_word(table.bare_name, "purchase supplier")
    name = "revenue" if is_sold else "value"
    if any(has_word(column.name, "discount") for column in table.columns):
        name += " before discount"
    sql = f"SUM({qualified(table, price.name, dialect)} * {qualified(table, quantity.name, dialect)})"
    asides = [f"{figure_name(table, price)} × {figure_name(table, quantity)}", _rows_included(data, table)]
    return _in_whole_units(table, price, name, sql, ", ".join(filter(None, asides)))


def table_metrics(data: Data, table: Table) -> list[Metric]:
    """All that is worth measuring in the table, the main one first."""
    rows, units = grain(data, table), _units(data, table)
    seen = [each for each in _seen(data, table) if not each.in_mixed_units and not _is_flag(data, table, each.column)]
    leading = [money_metric(data, table), summed(data, table, units) if units else None]
    sums = [
        summed(data, table, each.column) for each in seen if each.adds_up or standing_time(data, table, each.column)
    ]
    means = [column_metric(data, table, each.column, averaged=True) for each in seen if _is_worth_averaging(each)]
    things = [thing for thing in rows.things if thing.repeats and data.profile(table.name, thing.column).distinct > 1]
    counts = [count_metric(data, table), *(thing_metric(data, table, thing) for thing in things[:_MOST_THINGS])]
    if rows.named_for and rows.named_for.repeats:
        counts.append(rows_metric(data, table))
    elif all(leading) and things and things[0].has_lines:
        counts.append(counts.pop(0))  # beside a quantity, the number of lines says little

    # A row with no id of its own is there for its figures. The sum of a list of things is of less use than its mean.
    has_identity = len(table.primary_key) == 1 or (rows.named_for and not rows.named_for.has_lines)
    if rows.series:
        ordered = [*leading, *sums, *means, *counts]
    elif rows.periods and not has_identity and not leading[0]:
        ordered = [*leading, *sums[:1], *counts, *sums, *means]
    elif rows.periods:
        ordered = [*leading, *counts, *sums, *means]
    else:
        ordered = [*leading, *counts, *means, *sums]
    return list({metric.name: metric for metric in ordered if metric}.values())


def _seen(data: Data, table: Table) -> list[Quantity]:
    judged = judged_quantities(data, table).values()
    return [each for each in judged if data.profile(table.name, each.column.name).distinct]


def _units(data: Data, table: Table) -> Column | None:
    return next((q.column for q in _seen(data, table) if q.adds_up and is_quantity_name(q.column.name)), None)


def _tally(data: Data, table: Table) -> Column | None:
    """In a table of ready-made totals, the column that already counts what the table is named for."""
    if speaks_of_money(table.bare_name):
        return None
    is_series, things = bool(grain(data, table).series), plural(spoken(table))
    for quantity in _seen(data, table):
        name = figure_name(table, quantity.column)
        is_count = quantity.adds_up and quantity.column.kind == "integer"
        if is_count and (name == things or (is_series and (name in _TALLIES or name == things.split()[-1]))):
            return quantity.column
    return None


def _count_name(data: Data, table: Table, things: str) -> str:
    """Beside an amount, "sales" would be taken for money."""
    has_namesake = any(name_key(each.column.name) == name_key(things) for each in _seen(data, table))
    is_money = speaks_of_money(things.split()[-1]) and money_metric(data, table)
    return f"number of {things}" if has_namesake or is_money else things


def _distinct(data: Data, table: Table, thing: Thing, name: str) -> Metric:
    sql = f"COUNT(DISTINCT {qualified(table, thing.column, data.catalog.dialect)})"
    by_name = words(thing.column)[-1:] == ["name"]
    return Metric(name=name, table=table.name, sql=sql, description="told apart by name" if by_name else "")


def _has_own_table(data: Data, table: Table, thing: Thing) -> bool:
    namesakes = [data.catalog.table(name.replace(" ", "_")) for name in (thing.name, plural(thing.name))]
    return any(namesakes) or points_at_its_table(table, thing)


def _is_amount(quantity: Quantity) -> bool:
    name = quantity.column.name
    is_count = is_quantity_name(name) or has_word(name, "count")
    return not is_count and (quantity.is_product or has_word(name, AMOUNTS))


def _amount_rank(amount: Quantity) -> tuple[int, int, float]:
    """The likelier word first, then the plainer name, as `Sales` before `Gross Sales`, and then the larger sum."""
    likely, column = AMOUNTS.split(), amount.column
    place = next((place for place, word in enumerate(likely) if has_word(column.name, word)), len(likely))
    return place, len(words(column.name)), -amount.size


def _is_flag(data: Data, table: Table, column: Column) -> bool:
    return set(data.profile(table.name, column.name).common) == {0, 1}


def _is_worth_averaging(quantity: Quantity) -> bool:
    column = quantity.column
    return not quantity.adds_up or column.kind == "number" or bool(column.unit) or has_word(column.name, _AVERAGED)


def description_beside(data: Data, metric: Metric, chosen_by: Sequence[Ref]) -> str:
    """A sum does not say "all statuses" in a query that chooses among them."""
    table = table_named(data.catalog, metric.table)
    telling = _telling_columns(data, table)
    if not any((ref.table, ref.column) in telling for ref in chosen_by):
        return metric.description
    return metric.description.removesuffix(_rows_included(data, table)).removesuffix(", ")


def _rows_included(data: Data, table: Table) -> str:
    """Only the knowledge base can tell which rows do not count, so a sum says that all do."""
    rows = grain(data, table)
    if rows.lifespan:
        return f"ended {rows.rows} too"
    return "all statuses" if _telling_columns(data, table) else ""


def _telling_columns(data: Data, table: Table) -> set[tuple[str, str]]:
    """Those that may tell which rows do not count, each with its table."""
    parents = filter(None, (data.catalog.table(key.target) for key in table.foreign_keys))
    events = [table, *(parent for parent in parents if has_word(parent.bare_name, EVENTS))]
    found = {(each.name, c.name) for each in events for c in each.columns if has_word(c.name, "status")}
    lifespan = grain(data, table).lifespan
    return found | {(table.name, lifespan[1])} if lifespan else found


def _in_whole_units(table: Table, column: Column, name: str, sql: str, description: str) -> Metric:
    currency = currency_of(column)
    in_cents = column.in_cents or "pence" in (*words(column.name), column.unit)
    return Metric(
        name=name,
        table=table.name,
        sql=f"{sql} / 100.0" if in_cents else sql,
        unit=currency if in_cents else column.unit or currency,
        format="money" if in_cents or currency else "",
        description=description,
    )
