"""A GBNF grammar of the queries that fit one question, for decoding on the embedded model.

It covers what follows the word SELECT. A query names one table in FROM and takes columns from any: code writes
the joins from the keys, which a small model would get wrong and take long to spell.
"""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from sqlagent.core.catalog import Table
from sqlagent.core.joins import ForeignKey
from sqlagent.sql.quoting import short_name

Place = tuple[str, str]  # a table and a column


@dataclass(frozen=True)
class Test:
    place: Place
    rest: str  # the SQL after the column, such as " > 20"
    date_format: str = ""  # the part of a date that is tested


@dataclass(frozen=True)
class Slot:
    """One condition of the question, as the tests that could stand for it."""

    tests: tuple[Test, ...]
    required: bool
    alternative: bool = False  # whether "or" joins it to the one before
    denied: bool = False
    at: int = 0  # where the question states it


@dataclass(frozen=True)
class Sketch:
    """What one question's query may be made of."""

    tables: Sequence[Table]
    keys: Sequence[ForeignKey]
    columns: Sequence[Place]  # to group by and to count
    outputs: Sequence[Place]
    ranks: Sequence[Place]  # to sort by, or take the highest of
    measures: Sequence[Place]
    dates: Sequence[Place]
    periods: Sequence[str]  # the strftime formats to group dates by
    formulas: Sequence[str]  # the SQL of the metrics that are asked for
    where: Sequence[Slot]
    having: Sequence[str]
    limits: Sequence[str]
    may: Collection[str]  # features of SQL, by the names used below
    must: Collection[str]


def grammar(sketch: Sketch, dialect: str) -> str:
    writer = _Writer(sketch, dialect)
    rules = writer.values() | writer.conditions() | writer.statements()
    return "\n".join(f"{name} ::= {body or _text('')}" for name, body in rules.items())


class _Writer:
    def __init__(self, sketch: Sketch, dialect: str) -> None:
        self.sketch, self.dialect = sketch, dialect

    def may(self, feature: str, rule: str) -> str:
        return rule if feature in self.sketch.may else ""

    def clause(self, name: str) -> str:
        return name if name in self.sketch.must else self.may(name, f"{name}?")

    def name(self, name: str, before: str = "", after: str = "") -> str:
        return _text(before + short_name(name, self.dialect) + after)

    def columns(self, places: Iterable[Place]) -> str:
        # A bare name is allowed even where it is ambiguous: a model that is denied it picks another column.
        return _either(*(f"{self.name(table, after='.')}? {self.name(name)}" for table, name in places))

    def test(self, test: Test) -> str:
        column = self.columns([test.place])
        if test.date_format:
            call = "date(" if test.date_format == "%Y-%m-%d" else f"strftime('{test.date_format}', "
            column = f'{_text(call)} {column} ")"'
        return f"{column} {_text(test.rest)}"

    def values(self) -> dict[str, str]:
        sketch, may = self.sketch, self.may
        period = may("periods", "period")
        totals = bool(sketch.formulas) or not {"count", "sum", "avg"}.isdisjoint(sketch.may)
        return {
            "from": '" FROM " ' + _either(*(self.name(table.name) for table in sketch.tables)),
            "column": self.columns(sketch.columns),
            "amount": self.columns(sketch.measures or sketch.columns),
            "day": self.columns(sketch.dates),
            "period": f'"strftime(\'" {_either(*map(_text, sketch.periods))} "\', " day ")"',
            "term": _either("column", period),
            "rank": _either(self.columns(sketch.ranks), period),
            "plain": _either(self.columns(sketch.outputs), period),
            "count": '"COUNT(" '
            + _either(may("count_rows", '"*"'), may("count_distinct", '"DISTINCT " column'))
            + ' ")"',
            "total": _either(
                *map(_text, sketch.formulas), may("count_beside_metric", "count") if sketch.formulas else ""
            )
            or _either(may("count", "count"), may("sum", '"SUM(" amount ")"'), may("avg", '"AVG(" amount ")"'))
            or '"COUNT(*)"',
            "figure": _either("total" * totals, may("minmax", '("MAX(" | "MIN(") rank ")"')) or '"COUNT(*)"',
        }

    def conditions(self) -> dict[str, str]:
        sketch, may = self.sketch, self.may
        slots = {f"slot{i}": _either(*map(self.test, slot.tests)) for i, slot in enumerate(sketch.where)}
        absent = (
            f'{self.columns([(key.target, key.target_columns[0])])} " NOT IN (SELECT " '
            f"{self.columns([(key.table, key.columns[0])])} {self.name(key.table, ' FROM ')}"
            for key in sketch.keys
        )
        inner = '(" WHERE " stated (joiner stated)?)?' if slots else ""
        nested = _either(
            may("absence", f'{_either(*absent)} ")"') if sketch.keys else "",
            may("null", 'column " IS " "NOT "? "NULL"'),
            may(
                "benchmark",
                f'amount (" > " | " < ") "(SELECT " (("AVG(" | "MAX(" | "MIN(") amount ")" | amount) from {inner} ")"',
            ),
            may("at_extreme", 'column " = (SELECT " ("MAX(" | "MIN(") column ")" from ")"'),
        )
        # Every stated condition appears once, in the question's order.
        marks = [(name, "" if slot.required else "?") for name, slot in zip(slots, sketch.where, strict=True)]
        starts = next((i + 1 for i, (_, mark) in enumerate(marks) if not mark), len(marks))
        joiners = ['" OR "' if slot.alternative else '" AND "' for slot in sketch.where]
        links = [f" ({joiner} {name}){mark}" for joiner, (name, mark) in zip(joiners, marks, strict=True)]
        chains = [marks[i][0] + "".join(links[i + 1 :]) for i in range(starts)]
        if "absence" in sketch.may or "null" in sketch.may:
            chains = [f'{chain} " AND " nested' for chain in chains] + ["nested"] * all(mark for _, mark in marks)
        elif nested:  # a stated condition may belong inside it
            around = "(stated joiner){0,2} nested (joiner stated)?" if slots else "nested"
            chains = [around] if "nested" in sketch.must else [*chains, around]
        counted = "total" if sketch.formulas else "count" if "having" in sketch.must else "(count | figure)"
        return slots | {
            "stated": _either(*slots),
            "nested": nested,
            "joiner": _either('" AND "', *joiners),
            "where": f'" WHERE " {_either(*chains)}' if chains else "",
            "having": f'" HAVING " {counted} {_either(*map(_text, sketch.having))}',
        }

    def statements(self) -> dict[str, str]:
        may, must, clause = self.may, self.sketch.must, self.clause
        source = "from where" if "where" in must else "from where?"
        grouped = f"{source} group {clause('having')}"
        optional = "?" if {"order", "limit"}.isdisjoint(must) else ""
        forms = (
            may("rows", f"{may('distinct', 'unique?')} outputs {source} {may('order', 'bycolumn' + optional)}"),
            may("totals", f"figures {source}"),
            may(
                "groups",
                f"mixed {grouped} {may('order', (may('by_figure', 'byfigure') or '(byfigure | bycolumn)') + optional)}",
            ),
            may("group_extremes", f"mixed {grouped}"),
            may("ranked_groups", f"plains {grouped} byfigure"),
            may("having", f"plains from where? group having {'' if optional else 'bycolumn'}"),
        )
        more_outputs = min(len(self.sketch.outputs) - 1 + ("periods" in self.sketch.may), 9)
        more_keys = 2 if "order" in must else 0
        return {
            "root": f'" " {_either(*forms)} ";"',
            "unique": '"DISTINCT "',
            "outputs": _either("plains", may("star", '"*"')),
            "plains": f'plain (", " plain){{0,{more_outputs}}}',
            "figures": 'figure (", " figure){0,3}',
            "mixed": 'plains ", " figures (", " plains)? | figures (", " plains)' + may("each", "?"),
            "group": '" GROUP BY " term (", " term)?',
            "direction": '" DESC" | " ASC" | ""',
            "bycolumn": f'" ORDER BY " rank direction (", " rank direction){{0,{more_keys}}} {clause("limit")}',
            "byfigure": f'" ORDER BY " total direction {clause("limit")}',
            "limit": f'" LIMIT " {_either(*map(_text, self.sketch.limits))}',
        }


def _text(text: str) -> str:
    return json.dumps(text.replace("\b", " ").replace("\f", " "), ensure_ascii=False)


def _either(*choices: str) -> str:
    return f"({' | '.join(dict.fromkeys(filter(None, choices)))})" if any(choices) else ""
