"""Figures that are meant to count once for each row that points at them, so that repeating them is no fan-out."""

from sqlglot import exp

from sqlagent.core.catalog import Column, Table
from sqlagent.core.words import is_identifier, stems
from sqlagent.sql.checks.probes import profile
from sqlagent.sql.joins import field_of, links
from sqlagent.sql.query import Field, Query, Source

_PRICES = frozenset(map(stems, ("price", "cost", "unit price", "unit cost", "单价", "价格")))
_SCORES = frozenset(stems("rate point factor"))
_AMOUNTS = frozenset(stems("total amount sum 总价 金额"))
_PIECES = frozenset(stems("copy stock inventory 库存"))
_LABELS = frozenset(stems("year shelf serial barcode edition"))


def applied_to(query: Query, select: exp.Select, measured: list[Field | None]) -> list[Source]:
    """The source whose rows an aggregate is really over, if that is not the one that holds its columns.

    `SUM(books.price)` beside `copies` is the value of the stock. Beside `reviews` it is a fan-out.
    """
    fields = [field for field in measured if field]
    if len(fields) < len(measured) or len({field.source for field in fields}) != 1:
        return []
    if any(_AMOUNTS.intersection(stems(field.column.name)) for field in fields):
        return []
    is_score = all(_SCORES.intersection(stems(field.column.name)) for field in fields)
    is_price = all(stems(field.column.name) in _PRICES for field in fields)
    pairs = [pair for link in links(query, select) for pair in link.both_ways]
    for pointer, key in (pair for pair in pairs if pair[1].source is fields[0].source):
        if is_score and _is_lookup(key):
            return [pointer.source]
        if is_price and _lists_pieces(query, pointer):
            return [pointer.source]
    return []


def _is_lookup(key: Field) -> bool:
    """A table of a code and its value, such as a grade and its points."""
    is_a_pair = len(key.table.columns) == 2 and not key.table.foreign_keys and not key.table.is_view
    is_numbered = stems(key.column.name)[-1:] in (("id",), ("no",), ("number",))
    return is_a_pair and key.column.kind == "text" and not is_numbered


def _lists_pieces(query: Query, pointer: Field) -> bool:
    """Whether each row is one piece of the thing that it points at. A row with a quantity or a price is not."""
    table = pointer.table
    last_word = stems(table.bare_name)[-1:]
    if _PIECES.isdisjoint(last_word) or any(_is_figure(query, table, column) for column in table.columns):
        return False
    # A copy points at its book and at its shop, and there are more books than shops.
    others = [field_of(pointer.source, key.columns[0]) for key in table.foreign_keys]
    return all(profile(query, other).distinct <= profile(query, pointer).distinct for other in others if other)


def _is_figure(query: Query, table: Table, column: Column) -> bool:
    is_label = table.is_key(column.name) or is_identifier(column.name) or _LABELS.intersection(stems(column.name))
    if not column.is_numeric or is_label:
        return False
    seen = query.data.profile(table.name, column.name)
    is_flag = set(seen.common) <= {0, 1}
    return not is_flag and not seen.storage
