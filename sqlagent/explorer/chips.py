"""A typed query as a row of chips, one for each thing that it says. Each label is printed from what was resolved."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from sqlglot import exp

from sqlagent.core.catalog import Column
from sqlagent.core.units import FRACTION
from sqlagent.core.words import capitalised
from sqlagent.explorer.entries import Among, figure_subject, read_among
from sqlagent.explorer.ranges import Ends, day_ends, number_ends, span_ends
from sqlagent.language.messages import say
from sqlagent.metrics.aggregates import dated
from sqlagent.metrics.breakdowns import column_dimension, read_breakdown
from sqlagent.metrics.clock import clock_of
from sqlagent.metrics.conditions import ConditionReader
from sqlagent.metrics.definitions import Definitions
from sqlagent.metrics.findings import period_words
from sqlagent.metrics.plan import Condition, Dimension, Figure, Plan, Sort
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.reading import condition_words, title
from sqlagent.metrics.resolving import resolve
from sqlagent.metrics.routes import Ref
from sqlagent.sql.data import Data
from sqlagent.sql.reading import listed

Part = Literal["metrics", "by", "where", "period", "order", "limit", "per"]
FilterKind = Literal["values", "numbers", "days"]


@dataclass(frozen=True)
class Filterable:
    """What a filter is set on, and how: by ticking values, or by a range."""

    subject: str
    label: str
    kind: FilterKind
    values: tuple[str, ...] = ()  # those that are ticked, as SQL literals
    excluded: bool = False
    ends: Ends = (None, None)  # of the range that is set


@dataclass(frozen=True)
class Chip:
    part: Part
    entry: str  # as the query has it
    label: str
    filter: Filterable | None = None  # of a condition on one column or metric, or of the period


def chips_of(query: MetricQuery, plan: Plan, data: Data, definitions: Definitions, chinese: bool) -> list[Chip]:
    figures = dict(zip(query.metrics, plan.figures, strict=True))
    chips = [Chip("metrics", entry, capitalised(figure.said)) for entry, figure in figures.items()]
    chips += [Chip("by", entry, breakdown_label(entry, data)) for entry in query.by]
    tests = iter(plan.tests)
    chips += [_condition_chip(entry, tests, figures, data, definitions, chinese) for entry in query.where]
    if plan.span:
        days = period_words(plan.span)
        is_in_words = isinstance(query.period, str) and not query.period[0].isdigit() and query.period != days
        label = capitalised(f"{query.period} ({days})" if is_in_words else days)
        chips.append(Chip("period", "period", label, Filterable("", label, "days", ends=span_ends(plan.span))))
    sorts = [sort for sort in plan.order if isinstance(sort.by, Figure) or sort.by.shown]
    if len(sorts) == len(query.order):
        chips += [Chip("order", e, sort_label(sort, data, chinese)) for e, sort in zip(query.order, sorts, strict=True)]
    else:  # one entry sorts by several columns, as by a first and a last name
        chips += [Chip("order", entry, _order_label(query, entry, data, definitions, chinese)) for entry in query.order]
    if query.limit:
        chips.append(Chip("limit", str(query.limit), say(chinese, "chip_limit", count=query.limit)))
    for entry in query.per:
        group = _group_words(entry, query, data, definitions)
        chips.append(Chip("per", entry, say(chinese, "chip_per", name=group)))
    return chips


def breakdown_label(entry: str, data: Data) -> str:
    return capitalised(listed([title(each) for each in read_breakdown(data, entry) if each.shown]))


def sort_label(sort: Sort, data: Data, chinese: bool) -> str:
    kind = "figure" if isinstance(sort.by, Figure) else "time" if _is_time(sort.by, data) else "name"
    return capitalised(say(chinese, f"chip_{kind}_{'down' if sort.descending else 'up'}", name=title(sort.by)))


def filterable(ref: Ref, data: Data) -> Filterable:
    table, column = ref.found_in(data.catalog)
    kind: FilterKind = "values"
    if column.kind == "date" and clock_of(data, table, column):
        kind = "days"
    elif column.is_numeric and not column.codes and not table.is_key(column.name):
        kind = "numbers"
    label = capitalised(title(column_dimension(data, ref)))
    has_unit = kind == "numbers" and column.unit  # a range of cents must not be typed in dollars
    return Filterable(ref.as_path(data.catalog), f"{label} ({column.unit})" if has_unit else label, kind)


def figure_filterable(entry: str, figure: Figure, chinese: bool) -> Filterable:
    name = say(chinese, "choice_fraction", name=figure.said) if figure.unit == FRACTION else figure.said
    return Filterable(figure_subject(entry), capitalised(name), "numbers")


def value_label(value: object, column: Column, chinese: bool) -> str:
    if value is None:
        return say(chinese, "no_value")
    if column.unit and not column.codes:
        return f"{value} {column.unit}"
    meanings = {str(code): meaning for code, meaning in column.codes.items()}
    return meanings.get(str(value), str(value)).strip() or say(chinese, "blank_value")


def _condition_chip(
    entry: str, tests: Iterator[Figure], figures: dict[str, Figure], data: Data, definitions: Definitions, chinese: bool
) -> Chip:
    """`tests` are the plan's conditions on metrics, from this entry's on. `figures` are its metrics, by entry."""
    reader = ConditionReader(data, definitions)
    reader.read(entry)
    own_tests = [next(tests) for _ in reader.on_metrics]
    labels = [_condition_label(each, data, chinese) for each in reader.on_rows]
    labels += [test.said for test in own_tests]
    label = capitalised(listed(list(dict.fromkeys(labels))))
    if not own_tests:
        return Chip("where", entry, label, _column_filter(reader.on_rows, data))
    return Chip("where", entry, label, None if reader.on_rows else _figure_filter(own_tests, figures, chinese))


def _column_filter(conditions: list[Condition], data: Data) -> Filterable | None:
    refs = {ref for each in conditions for ref in each.expression.refs}
    if len(refs) != 1 or any(each.is_defined for each in conditions):
        return None
    ref = refs.pop()
    subject = filterable(ref, data)
    among = read_among(conditions[0].expression, data) if len(conditions) == 1 else None
    if among:
        values = tuple(value.sql(data.catalog.dialect) for value in among.values)
        return replace(subject, kind="values", values=values, excluded=among.excluded)
    trees = (each.expression.tree.unnest() for each in conditions)
    plain = [tree for tree in trees if isinstance(tree.this, exp.Placeholder)]
    if subject.kind == "days":
        return replace(subject, ends=day_ends(plain, dated(data, ref).clock))
    return replace(subject, ends=number_ends(plain, is_whole=ref.found_in(data.catalog)[1].kind == "integer"))


def _figure_filter(tests: list[Figure], figures: dict[str, Figure], chinese: bool) -> Filterable | None:
    """Where each test holds the same one of the query's metrics against a number."""
    trees = [test.tree.unnest() for test in tests]
    if not all(any(number_ends([tree])) for tree in trees):
        return None
    for entry, figure in figures.items():
        if all(tree.this.unnest() == figure.tree.unnest() for tree in trees):
            return replace(figure_filterable(entry, figure, chinese), ends=number_ends(trees))
    return None


def _condition_label(condition: Condition, data: Data, chinese: bool) -> str:
    among = None if condition.is_defined else read_among(condition.expression, data)
    if among:
        return _among_label(among, data, chinese)
    return condition_words(condition, data).removeprefix("where ").removeprefix("for ")


def _among_label(among: Among, data: Data, chinese: bool) -> str:
    column = among.ref.found_in(data.catalog)[1]
    values = [value.to_py() if not isinstance(value, exp.Null) else None for value in among.values]
    shown = say(chinese, "chip_comma").join(value_label(value, column, chinese) for value in values)
    name = title(column_dimension(data, among.ref))
    return say(chinese, "chip_is_not" if among.excluded else "chip_is", name=name, values=shown)


def _is_time(dimension: Dimension, data: Data) -> bool:
    ref = dimension.expression.only_ref if dimension.expression else None
    return bool(dimension.grain or (ref and ref.found_in(data.catalog)[1].kind == "date"))


def _order_label(query: MetricQuery, entry: str, data: Data, definitions: Definitions, chinese: bool) -> str:
    return sort_label(resolve(replace(query, order=(entry,)), data, definitions).order[0], data, chinese)


def _group_words(entry: str, query: MetricQuery, data: Data, definitions: Definitions) -> str:
    groups = resolve(replace(query, per=(entry,)), data, definitions).per
    return listed([title(each) for each in groups if each.shown])
