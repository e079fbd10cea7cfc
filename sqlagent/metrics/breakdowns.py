"""Read an entry of `by`: a period, a column, a path through keys, a table, or SQL on those."""

import re
from dataclasses import replace

from sqlglot import exp

from sqlagent.core.calendar import GRAINS
from sqlagent.core.catalog import Table
from sqlagent.core.errors import QueryError
from sqlagent.core.words import phrase
from sqlagent.language.inflection import singular
from sqlagent.metrics.aggregates import dated, is_aggregate, own_nodes
from sqlagent.metrics.arithmetic import with_exact_division
from sqlagent.metrics.categories import name_columns
from sqlagent.metrics.clock import period_label, period_start
from sqlagent.metrics.dates import own_date
from sqlagent.metrics.expression_words import reader_of
from sqlagent.metrics.expressions import Expression, bind, name_parts, parse, term_name
from sqlagent.metrics.naming import spoken
from sqlagent.metrics.plan import Dated, Dimension
from sqlagent.metrics.references import did_you_mean, find_column, find_table, key_of
from sqlagent.metrics.routes import AmbiguousError, Ref, Route, step_along, table_named
from sqlagent.sql.data import Data
from sqlagent.sql.titles import in_words

_PERIOD_OF = re.compile(rf"({'|'.join(GRAINS)})\s*\(([^()]+)\)", re.I)
ALIASED = re.compile(r"""(.+)\s+as\s+(\w+|"[^"]+"|`[^`]+`)""", re.I | re.S)
_PLAIN_NAMES = ("name", "title", "label", "id", "code")


def read_breakdown(data: Data, text: str) -> list[Dimension]:
    """Several for a table: the columns that name its rows, and its key, which tells two of one name apart."""
    aliased = ALIASED.fullmatch(text)
    if not aliased or _plain_column(data, text):
        return _dimensions(data, text)
    found, name = _dimensions(data, aliased[1]), aliased[2].strip('"`')
    has_one_column = sum(each.shown for each in found) == 1
    title = name.replace("_", " ")
    return [replace(each, name=name, title=title) if each.shown and has_one_column else each for each in found]


def check_grain(date: Dated, grain: str) -> None:
    finest = date.clock.finest
    if GRAINS.index(grain) < GRAINS.index(finest):
        raise QueryError(f"{date.ref} holds only the {finest}, so it has no {grain}. Use {finest}.", "no_date")


def _dimensions(data: Data, text: str) -> list[Dimension]:
    if text.lower() in GRAINS and not _is_only_a_column(data, text):
        return [Dimension(text.lower(), grain=text.lower())]
    if period := _PERIOD_OF.fullmatch(text):
        return [_period_of(data, period[1].lower(), _column(data, period[2].strip()))]
    if text.endswith(".*"):
        return _rows_pointed_at(data, _column(data, text.removesuffix(".*")))
    table = find_table(data.catalog, text)
    if table and not table.column(text):
        return _rows_of(data, table, table.name)
    if ref := _plain_column(data, text):
        return [column_dimension(data, ref)]
    if not re.search(r"""[()<>=*/+|%"`\[]| - |\bcase\b|\bis\b""", text, re.I):
        return [column_dimension(data, _column(data, text))]
    return [_of_sql(data, text)]


def _is_only_a_column(data: Data, name: str) -> bool:
    """In a sheet with no dates, "month" can only be its column of that name."""
    holders = [table for table in data.catalog.tables if table.column(name)]
    has_dates = any(column.kind == "date" for table in data.catalog.tables for column in table.columns)
    if not holders or has_dates:
        return False
    found = own_date(data, holders[0])
    if not found:
        return True
    finest = dated(data, Ref(found[0].name, (), found[1].name)).clock.finest
    return GRAINS.index(name.lower()) < GRAINS.index(finest)


def _plain_column(data: Data, text: str) -> Ref | None:
    """A heading such as `Sub-Category` needs no quotes here."""
    try:
        return find_column(data, text.split("."))
    except AmbiguousError:
        raise
    except QueryError:
        return None


def _column(data: Data, text: str) -> Ref:
    is_quoted = bool(re.search(r"""["`\[]""", text))
    parts = (name_parts(parse(text, data.catalog.dialect)) if is_quoted else []) or text.split(".")
    if len(parts) == 1 and not _plain_column(data, parts[0]):
        places = [f"{table.name}.{column.name}" for table in data.catalog.tables for column in table.columns]
        bare = [place.rpartition(".")[2] for place in places]
        hint = did_you_mean(parts[0], [*GRAINS, *bare, *places])
        raise QueryError(f"There is no column or period '{parts[0][:200]}'.{hint}", "unknown_column")
    return find_column(data, parts)


def column_dimension(data: Data, ref: Ref) -> Dimension:
    table, column = ref.found_in(data.catalog)
    title, name = spoken(table, column), column.name
    if ref.route and ref.route[-1].upward:  # the key says which of a table's roles is meant
        role = phrase(ref.route[-1].key.columns[0]).removesuffix(" id")
        title, name = f"{role} {title}", f"{role}_{name}"
    elif title in _PLAIN_NAMES:
        title = f"{singular(spoken(table))} {title}"
    return Dimension(name, Expression.of(ref), title=title, codes=column.codes)


def _rows_pointed_at(data: Data, ref: Ref) -> list[Dimension]:
    key = key_of(data.catalog, ref)
    if not key:
        raise QueryError(f"{ref} is no key, so it points at no rows. Leave out the star.", "unknown_column")
    route = (*ref.route, step_along(data, key, upward=True))
    return _rows_of(data, table_named(data.catalog, key.target), ref.start, route)


def _rows_of(data: Data, table: Table, start: str, route: Route = ()) -> list[Dimension]:
    names = name_columns(data, table)
    pointed_at = (key.target_columns for key in data.catalog.keys_of(table.name) if key.target == table.name)
    key = table.primary_key or next(pointed_at, ())
    if not names and not key:
        example = f"{table.name}.{table.columns[0].name}"
        raise QueryError(f"The rows of {table.name} have no name. Use a column, such as {example}.", "unknown_column")
    shown = [column_dimension(data, Ref(start, route, name)) for name in names or key]
    if len(shown) == 1:
        thing = phrase(route[-1].key.columns[0]).removesuffix(" id") if route else singular(spoken(table))
        shown = [replace(shown[0], name=thing, title=thing)]
    hidden = [column_dimension(data, Ref(start, route, name)) for name in key if names and name not in names]
    return [*shown, *(replace(each, shown=False) for each in hidden)]


def _period_of(data: Data, grain: str, ref: Ref) -> Dimension:
    date, dialect = dated(data, ref), data.catalog.dialect
    check_grain(date, grain)

    def label(column: exp.Expr) -> exp.Expr:
        moment = date.clock.moment(column)
        return period_label(period_start(moment, grain, dialect) if grain == "week" else moment, grain, dialect)

    title = f"{grain} of {spoken(table_named(data.catalog, ref.table), ref.found_in(data.catalog)[1])}"
    return Dimension(grain, Expression.of(ref, label), grain, title)


def _of_sql(data: Data, text: str) -> Dimension:
    tree = parse(text, data.catalog.dialect).unalias()
    if any(is_aggregate(node) or term_name(node) or isinstance(node, exp.Window) for node in own_nodes(tree)):
        raise QueryError(f"“{text[:200]}” is a figure, so it cannot be in by. Put it in metrics.", "unknown_column")
    name = in_words(tree) or "group"
    expression = bind(data, with_exact_division(tree, data.catalog.dialect))
    if not expression.refs:
        raise QueryError(f"“{text[:200]}” names no column, so nothing can be split by it.", "unknown_column")
    if ref := expression.only_ref:
        return column_dimension(data, ref)
    as_written = bind(data, parse(text, data.catalog.dialect).unalias())
    reader = reader_of(as_written, data, lambda ref: column_dimension(data, ref).title)
    return Dimension(name, expression, title=reader.as_group() if reader else text)
