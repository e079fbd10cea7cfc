"""What a name or a goal means when nothing is defined."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.joins import rings
from sqlagent.core.words import fold, is_identifier, mentions
from sqlagent.knowledge.records import Metric
from sqlagent.language.inflection import plural
from sqlagent.language.name_finder import Names
from sqlagent.metrics.columns import adds_up, quantities
from sqlagent.metrics.grain import grain
from sqlagent.metrics.name_index import column_names, loose_name, possible_tables, short_name, table_names, thing_names
from sqlagent.metrics.naming import (
    EVENTS,
    SALES,
    has_word,
    is_named,
    speaks_of_money,
    spoken,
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
_MOST_MEANINGS = 10  # enough to show that a name is ambiguous
_MOST_READ = 20  # tables, for one goal
_FARTHEST_PARENT = 3


def metrics_named(data: Data, name: str) -> list[Metric]:
    """What the whole name means. Several metrics mean that it is ambiguous, and none that it is unknown."""
    candidates = possible_tables(data, name)
    holder, _, rest = name.rpartition(".")
    table = data.catalog.table(holder.strip('"`')) if holder and not candidates else None
    if table:
        candidates, name = [(False, table)], rest.strip('"`')
    best: list[Metric] = []
    best_rank = (True, True, _THING)
    for only_a_thing, candidate in candidates:
        if len(best) >= _MOST_MEANINGS or (only_a_thing and not best_rank[0]):
            break
        for kind, said, metric in _meanings(data, candidate):
            # "Orders" is the table before it is a column called `order`.
            rank = (kind == _THING, _spelling(said) != _spelling(name), kind)
            if loose_name(said) != loose_name(name) or rank > best_rank:
                continue
            if rank < best_rank:
                best, best_rank = [], rank
            if metric not in best:
                best.append(metric)
    return best


def known_names(data: Data) -> list[str]:
    """Names that `metrics_named` is likely to know. No row is read."""
    names = []
    for table in data.catalog.tables:
        figures = [c for c in table.columns if c.is_numeric and not table.is_key(c.name) and not is_identifier(c.name)]
        names += [column.name for column in figures if not column.codes]
        names += [table.name, *(plural(thing) for thing in thing_names(table))]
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
        yield _PROPOSED, short_name(table, column), plain
        for said in column_names(table, column):
            yield _COLUMN, said, plain
            yield _PROPOSED, f"average {said}", mean
            if adds_up(data, table, column):
                yield _PROPOSED, f"total {said}", plain
    money, count, rows = money_metric(data, table), count_metric(data, table), grain(data, table)
    if money:
        yield _PROPOSED, money.name, money
    for said in table_names(table):
        yield _TABLE, said, count
        yield _PROPOSED, f"number of {said}", count
        if money and speaks_of_money(spoken(table).split()[-1]):
            yield _TABLE, said, money  # "sales" may be how many or how much
    lines = rows_metric(data, table)
    if lines.name.endswith((" lines", " rows")):
        yield _PROPOSED, lines.name, lines
    if rows.named_for:
        yield _THING, plural(rows.named_for.name), count
    for thing in rows.things:
        metric = thing_metric(data, table, thing)
        for said in (plural(thing.name), f"number of {plural(thing.name)}", metric.name):
            yield _THING, said, metric
        if thing.has_lines and not table.is_key(thing.column):
            yield _THING, f"{thing.name} lines", lines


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
