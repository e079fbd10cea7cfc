"""What a name or a goal means when nothing is defined."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from weakref import WeakKeyDictionary

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.joins import rings
from sqlagent.core.words import fold, is_identifier, mentions
from sqlagent.knowledge.records import Metric
from sqlagent.language.inflection import plural, singular
from sqlagent.language.name_finder import Names, name_key
from sqlagent.metrics.columns import adds_up, quantities
from sqlagent.metrics.grain import grain, table_things
from sqlagent.metrics.naming import (
    EVENTS,
    PRICES,
    SALES,
    figure_name,
    has_word,
    is_named,
    is_quantity_name,
    speaks_of_money,
    spoken,
    thing_of,
)
from sqlagent.metrics.table_figures import (
    column_metric,
    count_metric,
    money_metric,
    rows_metric,
    table_metrics,
    thing_metric,
)
from sqlagent.sql.data import Data

__all__ = [
    "column_metric",
    "count_metric",
    "fact_table",
    "known_names",
    "metrics_mentioned",
    "metrics_named",
    "table_metrics",
]

_COLUMN, _PROPOSED, _TABLE, _THING = range(4)  # what a name may be of, the best first
_MOST_READ = 20  # tables, for one name or goal
_FARTHEST_PARENT = 3
_indexes: WeakKeyDictionary[Data, tuple[Catalog, dict[str, list[Table]]]] = WeakKeyDictionary()


def metrics_named(data: Data, name: str) -> list[Metric]:
    """What the whole name means. Several metrics mean that it is ambiguous, and none that it is unknown."""
    tables = _tables_by_name(data).get(_key(name), [])
    holder, _, rest = name.rpartition(".")
    table = data.catalog.table(holder.strip('"`')) if holder and not tables else None
    if table:
        tables, name = [table], rest.strip('"`')
    # Where many tables share a name, a few of them show that it is ambiguous.
    tables = sorted(tables, key=lambda each: _key(name) not in (_key(each.name), _key(each.bare_name)))[:_MOST_READ]
    found = []
    for each in tables:
        for rank, said, metric in _meanings(data, each):
            if _key(said) == _key(name):
                # "Orders" is the table before it is a column called `order`, but never things in another table.
                is_inflected = _spelling(said) != _spelling(name)
                found.append(((rank == _THING, is_inflected, rank), metric))
    best = min((rank for rank, _ in found), default=None)
    return list(dict.fromkeys(metric for rank, metric in found if rank == best))


def known_names(data: Data) -> list[str]:
    """Names that `metrics_named` is likely to know. No row is read."""
    names = []
    for table in data.catalog.tables:
        figures = [c for c in table.columns if c.is_numeric and not table.is_key(c.name) and not is_identifier(c.name)]
        names += [column.name for column in figures if not column.codes]
        names += [table.name, *(plural(thing) for thing in _thing_names(table))]
    return list(dict.fromkeys(names))


def metrics_mentioned(data: Data, table: Table, text: str) -> list[Metric]:
    """The table's metrics that the text names, in its order. A longer name wins over one inside it."""
    meanings = sorted(_meanings(data, table), key=lambda meaning: meaning[0])
    # "Sales channel" names a column to split by, and not the sales.
    others = [(spoken(table, column), len(meanings)) for column in table.columns]
    names = Names([*((said, place) for place, (_, said, _) in enumerate(meanings)), *others])
    found = []
    for mention in names.find(text):
        if mention.what < len(meanings):
            rank, _, metric = meanings[mention.what]
            said = text[mention.start : mention.end].lower()
            is_one_thing = rank in (_TABLE, _THING) and plural(said) != said  # as in "by customer"
            if not is_one_thing:
                found.append(metric)
    return list(dict.fromkeys(found))


def fact_table(data: Data, subject: str, tables: Sequence[Table]) -> Table | None:
    """The table with rows that an overview of the subject should be about."""
    by_names = {table.name: _score_of_names(data.catalog, table, subject) for table in tables}
    likeliest = sorted(tables, key=lambda table: -by_names[table.name])
    filled = islice(filter(partial(_rows, data), likeliest), _MOST_READ)
    return max(filled, key=lambda table: by_names[table.name] + _score_of_rows(data, table, subject), default=None)


def _meanings(data: Data, table: Table) -> Iterator[tuple[int, str, Metric]]:
    """Each name that the table answers to, with its rank and its metric."""
    for column in quantities(data, table):
        plain, mean = column_metric(data, table, column), column_metric(data, table, column, averaged=True)
        yield from ((_PROPOSED, metric.name, metric) for metric in (plain, mean))
        for said in _column_names(table, column):
            yield _COLUMN, said, plain
            yield _PROPOSED, f"average {said}", mean
            if adds_up(data, table, column):
                yield _PROPOSED, f"total {said}", plain
    money, count, rows = money_metric(data, table), count_metric(data, table), grain(data, table)
    if money:
        yield _PROPOSED, money.name, money
    for said in _table_names(table):
        yield _TABLE, said, count
        yield _PROPOSED, f"number of {said}", count
        if money and speaks_of_money(spoken(table).split()[-1]):
            yield _TABLE, said, money  # "sales" may be how many or how much
    lines = rows_metric(data, table)
    if lines.name.endswith((" lines", " rows")) and lines.name != count.name:
        yield _PROPOSED, lines.name, lines
    if rows.named_for:
        yield _THING, plural(rows.named_for.name), count
    for thing in rows.things:
        metric = thing_metric(data, table, thing)
        for said in (plural(thing.name), f"number of {plural(thing.name)}", metric.name):
            yield _THING, said, metric
        if thing.has_lines and not table.is_key(thing.column):
            yield _THING, f"{thing.name} lines", lines


def _tables_by_name(data: Data) -> dict[str, list[Table]]:
    """The tables that may answer to each name, as far as the catalog tells."""
    catalog, kept = data.catalog, _indexes.get(data)
    if kept is None or kept[0] is not catalog:
        index = defaultdict(list)
        for table in catalog.tables:
            for key in dict.fromkeys(map(_key, _possible_names(table))):
                index[key].append(table)
        kept = _indexes[data] = (catalog, dict(index))
    return kept[1]


def _possible_names(table: Table) -> Iterator[str]:
    numbers = [column for column in table.columns if column.kind in ("integer", "number", "other")]
    one, rows = singular(table_things(table)), table_things(table)
    for said in (said for column in numbers if not table.is_key(column.name) for said in _column_names(table, column)):
        yield from (said, f"total {said}", f"average {said.removeprefix('avg ')}", f"average {said}")
        if said in ("total", "amount"):
            yield from (f"{one} {said}", f"total {one} {said}")
    if any(has_word(c.name, PRICES) for c in numbers) and any(is_quantity_name(c.name) for c in numbers):
        yield from (f"{name}{end}" for name in ("revenue", "value") for end in ("", " before discount"))
    for said in (*_table_names(table), *map(plural, _thing_names(table))):
        yield from (said, f"number of {said}", f"{singular(said)} lines", f"{singular(said)} rows")
    for things in map(plural, _thing_names(table)):
        yield f"{things} with {' '.join(word for word in rows.split() if not has_word(word, things)) or rows}"


def _column_names(table: Table, column: Column) -> list[str]:
    return list(dict.fromkeys((figure_name(table, column), column.name, *column.synonyms)))


def _table_names(table: Table) -> list[str]:
    return list(dict.fromkeys((table_things(table), table.name, *table.synonyms)))


def _thing_names(table: Table) -> list[str]:
    return list(filter(None, (thing_of(table, column) for column in table.columns)))


def _key(name: str) -> str:
    """Alike for any case, spacing and number, but `Profit %` is not `Profit`."""
    return name_key(singular(name.replace("%", " percent").lower()))


def _spelling(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))


def _rows(data: Data, table: Table) -> int:
    return data.profile(table.name, table.columns[0].name).rows if table.columns else 0


def _score_of_names(catalog: Catalog, table: Table, subject: str) -> float:
    near = islice(rings([table.name], catalog.parent_keys), _FARTHEST_PARENT + 1)
    reached = list(filter(None, (catalog.table(name) for ring in near for name in ring)))
    own = [column for column in table.columns if not table.is_key(column.name)]
    return (
        8 * is_named(subject, table.bare_name, table.synonyms)
        + 3 * any(column.is_numeric and is_named(subject, column.spoken) for column in own)
        + 2 * has_word(table.bare_name, EVENTS)
        + any(column.kind == "date" for other in reached for column in other.columns)
        + 0.3 * min(len(reached), 8)
        + 0.2 * min(len(own), 8)
        - 4 * (not own)
        - 3 * table.is_view
        + (4 * mentions(subject, table.schema) - 2 if table.schema else 0)
    )


def _score_of_rows(data: Data, table: Table, subject: str) -> float:
    size = 0.5 * math.log10(_rows(data, table))
    if not money_metric(data, table):
        return size
    return size + (12 if speaks_of_money(subject) and has_word(table.bare_name, SALES) else 4)
