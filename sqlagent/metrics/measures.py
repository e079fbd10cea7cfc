"""What is worth measuring in a database, and which table is its centre."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.cells import is_number
from sqlagent.core.words import is_identifier, mentions, phrase, stems, words
from sqlagent.knowledge.records import Filter, Metric
from sqlagent.metrics.joins import Reach, reach
from sqlagent.sql.data import Data

_MONEY_GOALS = "sales revenue income turnover money 销售 收入"
_SALES = "sale order invoice booking"
_EVENTS = f"{_SALES} transaction payment purchase visit"
_AMOUNTS = "revenue sales total amount amt subtotal turnover 金额 销售额"
_PARTS = "tax vat discount shipping freight fee tip refund cost"
_NEVER_SUMMED = "unit per rate ratio percent pct avg average mean min max age year balance cumulative running ytd stock"
_NOT_AVERAGED = "year month day date time latitude longitude lat lon lng status type flag is epoch"
_AVERAGED = "age price cost salary cents rating score count num capacity population weight height duration value"
_HUNDREDFOLD = re.compile(r"^100(\.0)? ?\*|\* ?100(\.0)?\b")
_CURRENCIES = ("usd", "eur", "gbp", "cny")


@dataclass(frozen=True)
class Measure:
    name: str
    sql: str
    reach: Reach
    tables: tuple[Table, ...] = ()  # those that `sql` and `where` need joined
    where: str = ""
    unit: str = ""
    formula: str = ""  # how it is computed, where the name does not tell
    finer: tuple["Measure", ...] = ()  # the same figure from other tables, which reach other dimensions
    scope: tuple[str, ...] = ()  # the terms that it was narrowed to

    @property
    def forms(self) -> tuple["Measure", ...]:
        return self, *self.finer

    def source(self, *tables: Table) -> str:
        return self.reach.source([*self.tables, *tables]) + (f"\nWHERE {self.where}" if self.where else "")


def has_word(name: str, vocabulary: str) -> bool:
    return not set(stems(name)).isdisjoint(stems(vocabulary))


def is_named(goal: str, name: str, synonyms: Sequence[str] = ()) -> bool:
    return any(mentions(goal, text) for text in (name, *synonyms))


def spoken(table: Table, column: Column | None = None) -> str:
    """A table or a column in words, without a short prefix that all of the table's columns have, such as `tbl_`."""
    said, names = (column.spoken if column else phrase(table.bare_name)).split(), [words(c.name) for c in table.columns]
    shared = [first[0] for first in takewhile(lambda each: len(set(each)) == 1, zip(*names, strict=False))]
    for word in shared if len(names) > 2 and shared and len(shared[0]) <= 3 else ():
        if said[1:] and said[0] == word:
            del said[0]
    return " ".join(said)


def plural(name: str) -> str:
    if name.endswith("ss"):
        return f"{name}es"
    if not name.isascii() or not name[-1].isalpha() or name.endswith(("s", "people", "staff", "data", "ed", "made")):
        return name
    if name.endswith("y") and name[-2:-1] not in "aeiou":
        return f"{name[:-1]}ies"
    return name + ("es" if name.endswith(("ch", "sh", "x", "hero")) else "s")


def speaks_of_money(text: str) -> bool:
    return has_word(text, _MONEY_GOALS)


def choose_measures(data: Data, metrics: Sequence[Metric], subject: str) -> list[Measure]:
    """Measures for an overview of the subject, the main one first."""
    known = [(metric, found) for metric in metrics if (found := _of_metric(data.catalog, metric))]
    known.sort(key=lambda pair: (not is_named(subject, pair[0].name, pair[0].synonyms), not _is_sum(pair[1])))
    defined = [measure for _, measure in known]
    defined[1:] = sorted(defined[1:], key=lambda measure: measure.reach.root != defined[0].reach.root)
    tables = [table for table in data.catalog.tables if _rows(data, table)]
    if known and is_named(subject, known[0][0].name, known[0][0].synonyms):
        return with_counts(data, defined)
    named = [table for table in tables if is_named(subject, table.bare_name, table.synonyms)]
    if known and (not named or has_word(subject, _MONEY_GOALS)):
        return with_counts(data, defined)
    if not tables:
        return []
    # Amounts on the lines of a defined order would rival the team's own figure.
    fact = max(named if known else tables, key=lambda table: _fact_score(data, table, subject))
    if own := [measure for measure in defined if measure.reach.root == fact]:
        return with_counts(data, own)
    joins = reach(data.catalog, fact)
    rival = any(measure.where and measure.reach.root in joins.chains for measure in defined)
    totals, counts, averages = [] if rival else _totals(data, joins), _counts(data, joins), _averages(data, joins)
    if len(totals) == len(counts) == 2:
        del counts[0]  # beside a quantity, the number of lines says little
    return [*totals, *counts, *averages]


def with_counts(data: Data, defined: list[Measure]) -> list[Measure]:
    """The team's metrics, then counts over the same rows as the first."""
    main = defined[0]
    counts = _counts(data, main.reach)
    if any(m.reach.root == main.reach.root and m.sql.upper().startswith("COUNT") for m in defined):
        counts = counts[1:]
    formula = f"counted in {main.name}" if main.where else ""
    return defined + [Measure(m.name, m.sql, m.reach, main.tables, main.where, formula=formula) for m in counts]


def _is_sum(measure: Measure) -> bool:
    return measure.sql.upper().count("SUM(") == 1 and "COUNT(" not in measure.sql.upper()


def _of_metric(catalog: Catalog, metric: Metric) -> Measure | None:
    forms = [found for form in metric.forms if (found := _of_form(catalog, metric.model_copy(update=dict(form))))]
    return replace(forms[0], finer=tuple(forms[1:])) if forms else None


def narrowed(catalog: Catalog, measure: Measure, term: Filter) -> Measure | None:
    """The measure over the rows that meet the term, in the forms that reach it."""
    table, forms = catalog.table(term.table), []
    for form in measure.forms:
        where = f"({form.where}) AND ({term.sql})" if form.where else term.sql
        found = _of_form(catalog, Metric(name=form.name, table=form.reach.root.name, sql=form.sql, where=where))
        if found and table and table in form.reach.chains:
            tables = (*form.tables, *found.tables, table)
            forms.append(replace(form, where=where, tables=tables, scope=(*form.scope, term.name), finer=()))
    return replace(forms[0], finer=tuple(forms[1:])) if forms else None


def named_columns(data: Data, joins: Reach, subject: str) -> Iterator[Measure]:
    """A figure for each quantity that the subject names: its sum where that means something, or else its mean."""
    for column in quantities(data, joins.root) if _one_currency(data, joins) else ():
        if is_named(subject, _spoken(joins.root, column), column.synonyms) and not has_word(column.name, _NOT_AVERAGED):
            adds_up = has_word(column.name, f"{_AMOUNTS} {_PARTS} quantity qty profit") or is_named(
                subject, f"total {_spoken(joins.root, column)}"
            )
            mean = has_word(column.name, f"{_NEVER_SUMMED} price") or is_named(
                subject, f"average {_spoken(joins.root, column)}"
            )
            word, call = ("total", "SUM") if adds_up and not mean else ("average", "AVG")
            sql, unit = _scaled(joins, f"{call}({_value(joins, column, call == 'AVG')})", column)
            yield Measure(f"{word} {_spoken(joins.root, column).removeprefix(f'{word} ')}", sql, joins, unit=unit)


def _of_form(catalog: Catalog, metric: Metric) -> Measure | None:
    """The metric, unless it is stale or needs a join that could repeat rows."""
    root = catalog.table(metric.table)
    try:
        trees = [sqlglot.parse_one(sql, read=catalog.dialect) for sql in (metric.sql, metric.where) if sql]
    except SqlglotError:
        return None
    if root is None:
        return None
    joins, tables = reach(catalog, root), []
    for column in (c for tree in trees for c in tree.find_all(exp.Column) if not c.find_ancestor(exp.Select)):
        table = next((t for t in joins.chains if column.table.lower() in ("", t.bare_name.lower())), None)
        if table is None or not table.column(column.name):
            return None
        tables.append(table)
    percent = "%" if has_word(metric.name, "rate percent percentage share") and _HUNDREDFOLD.search(metric.sql) else ""
    name = metric.name.lower() if metric.name[1:].islower() else metric.name  # it also stands within a title
    return Measure(name, metric.sql, joins, tuple(tables), metric.where, metric.unit or percent)


def _rows(data: Data, table: Table) -> int:
    return data.profile(table.name, table.columns[0].name).rows if table.columns else 0


def _fact_score(data: Data, table: Table, subject: str) -> float:
    joins = reach(data.catalog, table)
    money = bool(_money(data, joins))
    return (
        8 * is_named(subject, table.bare_name, table.synonyms)
        + money * (12 if has_word(subject, _MONEY_GOALS) and has_word(table.bare_name, _SALES) else 4)
        + 3 * any(c.is_numeric and not table.is_key(c.name) and is_named(subject, c.spoken) for c in table.columns)
        + 2 * has_word(table.bare_name, _EVENTS)
        + any(column.kind == "date" for other in joins.chains for column in other.columns)
        + 0.3 * min(len(joins.chains), 8)
        + 0.2 * min(sum(not table.is_key(column.name) for column in table.columns), 8)
        + 0.5 * math.log10(_rows(data, table))
        - 4 * all(table.is_key(column.name) for column in table.columns)
        - 3 * table.is_view
        + (4 * mentions(subject, table.schema) - 2 if table.schema else 0)
    )


def quantities(data: Data, table: Table) -> list[Column]:
    """The columns that hold quantities. A declared type is not enough: SQLite sums the text '1,200' as 1."""
    return [
        column
        for column in table.columns
        if column.is_numeric
        and not (table.is_key(column.name) or is_identifier(column.name) or column.codes)
        and not (profile := data.profile(table.name, column.name)).storage
        and profile.common
        and all(map(is_number, profile.common))
    ]


def _one_currency(data: Data, joins: Reach) -> bool:
    columns = ((t, c) for t in joins.chains for c in t.columns if has_word(c.name, "currency ccy"))
    return all(data.profile(table.name, column.name).distinct <= 1 for table, column in columns)


def _quantity(data: Data, table: Table) -> Column | None:
    counted = (c for c in quantities(data, table) if {"quantity", "qty", "units", "数量"} & set(words(c.name)))
    return next((c for c in counted if not has_word(c.name, "per stock hand price on available min max")), None)


def _value(joins: Reach, column: Column, averaged: bool = False) -> str:
    """A column to aggregate. A sum of 4-byte floats drifts, and Trino rounds a mean of DECIMAL to its places."""
    sql, declared = joins.column(joins.root.name, column.name), column.type.upper()
    narrow = joins.dialect in ("postgres", "trino") and declared in ("REAL", "FLOAT4")
    rounded = averaged and joins.dialect == "trino" and declared.startswith("DECIMAL")
    return f"CAST({sql} AS DOUBLE PRECISION)" if narrow or rounded else sql


def _scaled(joins: Reach, sql: str, column: Column) -> tuple[str, str]:
    """The aggregate in whole currency units, and that unit where it is known."""
    said = {*words(column.name), *words(column.unit)}
    currency = next((code.upper() for code in _CURRENCIES if code in said), "")
    cents = f"CAST({sql} AS DOUBLE)" if joins.dialect == "trino" else sql  # or the quotient keeps one place
    return (f"{cents} / 100.0", currency) if said & {"cents", "pence"} else (sql, column.unit or currency)


def _spoken(table: Table, column: Column) -> str:
    return " ".join(word for word in spoken(table, column).split() if word not in ("cents", "pence")) or "amount"


def _money(data: Data, joins: Reach) -> Measure | None:
    table = joins.root
    numbers = [column for column in quantities(data, table) if not has_word(column.name, _PARTS)]
    amounts = [
        column
        for column in numbers
        if has_word(column.name, _AMOUNTS)
        and not has_word(column.name, _NEVER_SUMMED)
        and (has_word(column.name, "total") or not has_word(column.name, "price quantity qty count"))
    ]
    price = next((column for column in numbers if has_word(column.name, "price 单价")), None)
    quantity = _quantity(data, table)
    if not (amounts or (price and quantity)) or not _one_currency(data, joins):
        return None
    if amounts:
        best = min(amounts, key=lambda c: [has_word(c.name, word) for word in _AMOUNTS.split()].index(True))
        sql, unit = _scaled(joins, f"SUM({_value(joins, best)})", best)
        name = _spoken(table, best)
        if name in ("total", "amount"):
            name = f"{phrase(table.name) if table.schema else spoken(table)} {name}"
        return Measure(name if has_word(name, "total revenue") else f"total {name}", sql, joins, unit=unit)
    assert price and quantity
    product = " * ".join(_value(joins, column) for column in (price, quantity))
    sql, unit = _scaled(joins, f"SUM({product})", price)
    name = (
        "revenue"
        if has_word(table.bare_name, _SALES) and not has_word(table.bare_name, "purchase supplier")
        else "value"
    )
    if any(has_word(column.name, "discount") for column in table.columns):
        name += " before discount"
    return Measure(name, sql, joins, unit=unit, formula=f"{_spoken(table, price)} × {quantity.spoken}")


def _totals(data: Data, joins: Reach) -> list[Measure]:
    totals = []
    if money := _money(data, joins):
        # Only the knowledge base can tell which statuses do not count.
        events = (table for table in joins.chains if table == joins.root or has_word(table.bare_name, _EVENTS))
        staged = any(has_word(column.name, "status") for table in events for column in table.columns)
        totals.append(replace(money, formula=f"{money.formula}, all statuses".lstrip(", ")) if staged else money)
    if quantity := _quantity(data, joins.root):
        sql = f"SUM({_value(joins, quantity)})"
        totals.append(Measure(f"total {quantity.spoken}", sql, joins, unit=quantity.unit))
    return totals


def _counts(data: Data, joins: Reach) -> list[Measure]:
    """The rows, then the different things that they point at."""
    root = joins.root
    rows = plural(phrase(root.name) if root.schema else spoken(root))
    counts = [Measure(rows, "COUNT(*)", joins)]
    parents = [(table, chain[0]) for table, chain in joins.chains.items() if len(chain) == 1]
    for table, key in sorted(parents, key=lambda parent: not has_word(parent[0].name, f"{_EVENTS} customer")):
        if len(key.columns) == 1 and _rows(data, table) > 1 and is_named(key.columns[0], table.bare_name):
            sql = f"COUNT(DISTINCT {joins.column(root.name, key.columns[0])})"
            having = " ".join(word for word in rows.split() if not has_word(word, table.name)) or rows
            counts.append(Measure(f"{plural(phrase(table.name))} with {having}", sql, joins))
    return counts[:2]


def _averages(data: Data, joins: Reach) -> list[Measure]:
    averages = []
    for column in quantities(data, joins.root) if _one_currency(data, joins) else ():
        # A whole number may be an undeclared key or a code, so its name must vouch for it.
        measured = column.kind == "number" or column.unit or has_word(column.name, _AVERAGED)
        if measured and not has_word(column.name, _NOT_AVERAGED):
            sql, unit = _scaled(joins, f"AVG({_value(joins, column, averaged=True)})", column)
            averages.append(Measure(f"average {_spoken(joins.root, column)}", sql, joins, unit=unit))
    return averages
