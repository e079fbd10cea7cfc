"""Which columns hold quantities, and which of those add up."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from statistics import fmean

from sqlagent.core.catalog import Column, Table
from sqlagent.core.cells import is_number
from sqlagent.core.words import words
from sqlagent.metrics.currencies import currency_of, mixes_currencies
from sqlagent.metrics.grain import Grain, grain
from sqlagent.metrics.naming import AMOUNTS, PRICES, has_word, is_quantity_name, spoken
from sqlagent.metrics.row_times import is_figure_name, successive_rows
from sqlagent.metrics.samples import Sample, chance_of_a_match, per_table
from sqlagent.sql.data import Data
from sqlagent.sql.moments import is_duration

_PER_UNIT = """per rate ratio percent percentage pct avg average mean median min max age score rating index temperature
    cumulative running ytd"""
_BALANCES = "balance stock"  # what a ledger shows after each entry
LEVELS = f"{_BALANCES} inventory hand snapshot population headcount mrr arr"
RECURRING = f"{LEVELS} monthly annual yearly recurring"
_CODES = frozenset(("status", "type", "flag", "epoch", "latitude", "longitude", "lat", "lon", "lng"))
_FEWEST_VALUES = 8  # to judge a column by
_MOST_FACTORS = 20
_TESTED_ROWS = 200


@dataclass(frozen=True)
class Quantity:
    column: Column
    adds_up: bool
    caveat: str = ""  # why it does not, where its name does not tell
    is_level: bool = False  # it adds up within a period, and not over time
    is_product: bool = False  # of two other columns, as an amount is of price and quantity
    in_mixed_units: bool = False
    document: str = ""  # what it belongs to, where each line of that repeats it
    size: float = 0  # its total over a sample of rows, where it adds up


def quantities(data: Data, table: Table) -> list[Column]:
    return [quantity.column for quantity in judged_quantities(data, table).values()]


def adds_up(data: Data, table: Table, column: Column) -> bool:
    quantity = judged_quantities(data, table).get(column.name)
    return bool(quantity and quantity.adds_up)


@per_table
def judged_quantities(data: Data, table: Table) -> dict[str, Quantity]:
    """By column name. A quantity adds up unless its name or its values speak against it."""
    sample, rows = Sample(data, table), grain(data, table)
    columns = [column for column in table.columns if _is_quantity(data, table, column, sample, rows)]
    mixed = bool(columns) and mixes_currencies(data, table)
    owners = {column.name: _owner(table, column, sample, rows) for column in columns}
    documents = {thing.name for thing in (rows.named_for, *rows.things) if thing and thing.has_lines}
    rates = {c.name for c in columns if _is_named_per_unit(table, c) or _looks_like_a_rate(c, sample)}
    products = _products(sample, [column.name for column in columns][:_MOST_FACTORS])
    for product, factors in products.items():
        if rates.isdisjoint(factors):
            rates.add(max(factors, key=lambda name: _rate_likeness(sample, name, owners[name])))
        if has_word(product, PRICES) and any(map(is_quantity_name, factors)):
            rates.discard(product)  # an "extended price"

    def judged(column: Column) -> Quantity:
        name = column.name
        if mixed and _may_be_money(column, sample):
            return Quantity(column, False, "mixes currencies", in_mixed_units=True)
        if _mixes_units(table, column, sample):
            return Quantity(column, False, "mixes units", in_mixed_units=True)
        if name in rates:
            return Quantity(column, False)
        if owners[name]:
            caveat = f"not summed, as it repeats on the rows of each {owners[name]}"
            return Quantity(column, False, caveat, document=owners[name] if owners[name] in documents else "")
        if _is_level(table, column, sample, rows):
            return Quantity(column, False, "not summed, as each period states it again", is_level=True)
        size = abs(sum(float(value) for value in sample.filled(name) if is_number(value)))
        return Quantity(column, not has_word(name, _BALANCES), is_product=name in products, size=size)

    # A MySQL TIME may be a time of day, and not every engine sums intervals. A mean suits them all.
    durations = [column for column in table.columns if is_duration(column, data.catalog.dialect)]
    found = {column.name: judged(column) for column in columns}
    return found | {column.name: Quantity(column, adds_up=False) for column in durations}


def _is_quantity(data: Data, table: Table, column: Column, sample: Sample, rows: Grain) -> bool:
    """A declared type is not enough: SQLite sums the text '1,200' as 1, and gives a view's sums no type."""
    name, values = column.name, sample.filled(column.name)
    holds_numbers = column.is_numeric or (column.kind == "other" and bool(values))
    if not holds_numbers or not all(map(is_number, values)) or data.profile(table.name, name).storage:
        return False
    is_code = column.codes or not _CODES.isdisjoint(words(name)[-1:])
    return not is_code and name not in rows.identifiers and name not in rows.periods


def _is_named_per_unit(table: Table, column: Column) -> bool:
    name = f"{column.name} {column.unit}"
    if has_word(name, _PER_UNIT) or "unit" in words(name) or "%" in name or column.name.endswith(("率", "价")):
        return True
    if has_word(name, "total"):
        return False
    # In a price list, the cost beside the price is for one unit too.
    names = [other.name for other in table.columns if other.is_numeric]
    is_price_list = any(has_word(n, PRICES) for n in names) and not any(has_word(n, AMOUNTS) for n in names)
    return has_word(name, PRICES) or (has_word(name, "cost") and is_price_list)


def _looks_like_a_rate(column: Column, sample: Sample) -> bool:
    name, values = column.name, sample.filled(column.name)
    if not values or _is_flow_name(name):
        return False
    low, high = min(values), max(values)
    if low >= -1 and high <= 1:
        return not sample.is_whole(name)
    if len(values) < _FEWEST_VALUES or low < 0:
        return False
    if has_word(name, "discount tax vat"):  # a few steps, in percent
        return high <= 100 and sample.distinct(name) <= min(12, len(values) / 2)
    # Marks crowd at the top of their scale, and counts at the bottom.
    return any(0.9 * top < high <= top and low < high and fmean(values) >= 0.68 * top for top in (5, 10))


def _is_flow_name(name: str) -> bool:
    return is_quantity_name(name) or has_word(name, f"{AMOUNTS} profit")


def _owner(table: Table, column: Column, sample: Sample, rows: Grain) -> str:
    """What the value belongs to, if not to the row: an order's freight is on each of its lines."""
    name = column.name
    if is_quantity_name(name) and not has_word(name, "total"):
        return ""
    things = [thing for thing in (rows.named_for, *rows.things) if thing and thing.repeats]
    for thing in things:
        if thing.has_lines and sample.depends_on(name, thing.column):
            return thing.name
    # A customer may well pay the same amount every month, or keep the same seats from one contract to the next.
    if _is_flow_name(name) or rows.lifespan:
        return ""
    is_whole = sample.is_whole(name)
    tracked = len(set(sample.tuples(rows.series.per))) if rows.series else 0
    for group in table.columns:
        groups = sample.distinct(group.name)
        if groups == tracked and (is_whole or has_word(name, LEVELS)):
            continue  # a level that has not moved
        is_id = group.name in rows.identifiers or (rows.series and group.name in rows.series.period)
        # A few kinds, such as plans, may each have their number of seats, and those still add up.
        is_fine = group.kind == "text" and groups >= (20 if is_whole else 5)
        if (is_id or is_fine) and sample.depends_on(name, group.name):
            return next((thing.name for thing in things if thing.column == group.name), spoken(table, group))
    return ""


def _products(sample: Sample, names: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Each column that is two others multiplied, perhaps in percent or per thousand."""
    found = {}
    for factors in combinations(names, 2):
        telling = (row for row, pair in enumerate(sample.tuples(factors)) if all(pair) and 1 not in pair)
        rows = list(islice(telling, _TESTED_ROWS))
        left, right = (sample.values[name] for name in factors)
        results = {row: float(left[row]) * float(right[row]) for row in rows}
        varies = all(len({values[row] for row in rows}) > 1 for values in (left, right))
        for name in names if varies and len(rows) >= _FEWEST_VALUES else ():
            if name not in factors and _is_scaled_copy(results, sample.values[name]):
                found[name] = factors
    return found


def _is_scaled_copy(results: dict[int, float], values: Sequence[float | None]) -> bool:
    ratios = sorted(result / float(values[row] or math.inf) for row, result in results.items())
    middle = ratios[len(ratios) // 2]
    if not 0 < middle < math.inf:
        return False
    scale = 10.0 ** round(math.log10(middle))
    return sum(abs(ratio / scale - 1) <= 0.02 for ratio in ratios) >= 0.9 * len(ratios)  # rates are rounded


def _rate_likeness(sample: Sample, name: str, owner: str) -> tuple[bool, bool, bool, float]:
    """Of two factors, one is a count and the other is per unit of it."""
    digits = fmean(len(f"{value:g}") for value in sample.filled(name)[:_TESTED_ROWS])
    return not _is_flow_name(name), bool(owner), not sample.is_whole(name), digits


def _may_be_money(column: Column, sample: Sample) -> bool:
    name = column.name
    if is_quantity_name(name) or currency_of(column) or (column.unit and not column.in_cents):
        return False
    is_small_count = sample.is_whole(name) and max(sample.filled(name)) < 100
    return is_figure_name(name) or not is_small_count


def _mixes_units(table: Table, column: Column, sample: Sample) -> bool:
    """A table of statistics may keep all its figures in one column, and say in another what each is."""
    kinds = (other for other in table.columns if has_word(other.name, "unit indicator metric measure"))
    is_value = words(column.name)[-1:] == ["value"]
    return is_value and any(other.kind == "text" and sample.distinct(other.name) > 1 for other in kinds)


def _is_level(table: Table, column: Column, sample: Sample, rows: Grain) -> bool:
    name = column.name
    is_flow = has_word(name, f"{AMOUNTS} profit new sold") and not has_word(name, f"{LEVELS} total amount")
    # The first rows of a large snapshot may all be of one day, so its name must do.
    if rows.periods and has_word(" ".join((table.bare_name, *rows.periods)), "snapshot"):
        return not is_flow
    if not rows.series or is_flow or has_word(name, "new change"):
        return False
    if has_word(name, LEVELS) or has_word(spoken(table).split()[-1], LEVELS):
        return True
    if _is_flow_name(name):
        return False
    # Births, too, change little from year to year. Only a level often does not change at all.
    values = sample.values[name]
    steps = [(values[row], values[later]) for row, later in successive_rows(sample, rows.series) if values[row]]
    chance = chance_of_a_match(value for value, _ in steps)
    return len(steps) >= _FEWEST_VALUES and fmean(one == other for one, other in steps) >= 0.4 + chance
