"""Tell apart the rows of a tile that have one name, such as two branches both called Central."""

from dataclasses import replace
from typing import Any

from sqlagent.core.errors import QueryError
from sqlagent.core.records import Outcome
from sqlagent.metrics.categories import Category, is_place
from sqlagent.metrics.compiler import compile_plan
from sqlagent.metrics.expressions import Expression
from sqlagent.metrics.plan import Dimension, Plan
from sqlagent.metrics.routes import Ref, table_named
from sqlagent.sql.data import Data

_Row = tuple[Any, ...]


def told_apart(outcome: Outcome, plan: Plan, data: Data) -> Outcome:
    """A name that several rows have gets the place of each, or else its key: "Central (York)", "Central (#2)"."""
    shown = [each for each in plan.dimensions if each.shown]
    keys = [each for each in plan.dimensions if not each.shown]
    refs = [ref for each in keys if each.expression for ref in each.expression.refs]
    labels = [row[: len(shown)] for row in outcome.result.rows]
    is_of_one_table = len({(ref.start, ref.route) for ref in refs}) == 1
    if not is_of_one_table or len(set(labels)) == len(labels):
        return outcome

    places = [each for each in _places(refs[0], data) if each not in plan.dimensions]
    wider = replace(plan, dimensions=(*shown, *(replace(each, shown=True) for each in keys), *places))
    try:
        rows = data.execute(compile_plan(wider, data).sql).rows
    except QueryError:
        return outcome
    name_at = max(at for at, each in enumerate(shown) if _is_beside(each, refs[0]))
    keys_end = len(shown) + len(keys)
    figures_start = keys_end + len(places)

    namesakes: dict[Any, dict[_Row, _Row]] = {}  # by name: the places of each key
    for row in rows:
        namesakes.setdefault(_name(row, shown, refs[0]), {})[row[len(shown) : keys_end]] = row[keys_end:figures_start]

    def relabelled(row: _Row) -> _Row:
        cells, key = list(row[: len(shown)]), row[len(shown) : keys_end]
        alike = namesakes[_name(row, shown, refs[0])]
        if len(alike) > 1 and cells[name_at] is not None:
            cells[name_at] = f"{cells[name_at]} ({_mark(key, alike)})"
        return (*cells, *row[figures_start:])

    return replace(outcome, result=replace(outcome.result, rows=[relabelled(row) for row in rows]))


def _places(key: Ref, data: Data) -> list[Dimension]:
    table = table_named(data.catalog, key.table)
    texts = [column for column in table.columns if column.kind == "text" and not table.is_key(column.name)]
    names = [column.name for column in texts if is_place(Category(column.spoken, table, (column.name,)))]
    return [Dimension(name, Expression.of(replace(key, column=name))) for name in names]


def _is_beside(dimension: Dimension, key: Ref) -> bool:
    """Whether it is a column of the row that the key tells apart."""
    ref = dimension.expression.only_ref if dimension.expression else None
    return bool(ref and (ref.start, ref.route) == (key.start, key.route))


def _name(row: _Row, shown: list[Dimension], key: Ref) -> _Row:
    return tuple(row[at] for at, each in enumerate(shown) if _is_beside(each, key))


def _mark(key: _Row, alike: dict[_Row, _Row]) -> str:
    for at, place in enumerate(alike[key]):
        values = {places[at] for places in alike.values()}
        if len(values) == len(alike) and all(values):
            return str(place)
    return "#" + ", ".join(map(str, key))
