"""The rows that an aggregate counts, each with its dates and the groups that it falls in."""

import operator
from dataclasses import dataclass
from math import prod

from randomized.terms import Column, Defined, Either, parts
from randomized.ways import way_to

OPERATORS = {"=": operator.eq, "<>": operator.ne, ">": operator.gt, "<=": operator.le}


@dataclass
class Fact:
    value: object
    days: list
    groups: set  # empty where the query's filters leave the row out


def facts(schema, aggregate, columns, conditions, roots):
    """One for each row that meets the aggregate's own `where`."""
    own = Joined(schema, aggregate.table, aggregate.factors + aggregate.time + aggregate.where)
    conditions += aggregate.where
    asked = Joined(schema, aggregate.table, columns + conditions, roots)
    found = []
    for row in schema.tables[aggregate.table].rows:
        for joined in own.rows(row, aggregate.where)[:1]:
            factors = [own.value(joined, column) for column in aggregate.factors]
            moments = [own.value(joined, column) for column in aggregate.time]
            groups = {tuple(asked.value(each, column) for column in columns) for each in asked.rows(row, conditions)}
            found.append(Fact(_product(factors), [moment and moment.date() for moment in moments], groups))
    return found


def _product(factors):
    if None in factors:
        return None
    return factors[0] if len(factors) == 1 else prod(factors)


class Joined:
    """A table with outer joins to the tables of some terms. A joined row holds a row, or None, for each way."""

    def __init__(self, schema, table, terms, roots=()):
        self.schema = schema
        self.ways = {column: way_to(schema, table, column, roots) for column in parts(terms, Column)}

    def rows(self, row, conditions):
        joined = [{(): row}]
        ways = {way[:length] for way in self.ways.values() for length in range(1, len(way) + 1)}
        for way in sorted(ways, key=len):
            joined = [each | {way: other} for each in joined for other in self._linked(each[way[:-1]], way[-1])]
        return [each for each in joined if all(self._meets(each, condition) for condition in conditions)]

    def value(self, joined, column):
        row = joined[self.ways[column]]
        return row and row[column.name]

    def _linked(self, row, step):
        key = step.key
        near, far = (key.columns, key.parent_columns) if step.up else (key.parent_columns, key.columns)
        if row is None or any(row[name] is None for name in near):
            return [None]
        others = self.schema.tables[step.target].rows
        return [other for other in others if [other[n] for n in far] == [row[n] for n in near]] or [None]

    def _meets(self, joined, condition):
        if isinstance(condition, Defined):
            return self._meets(joined, condition.meaning)
        if isinstance(condition, Either):
            return self._meets(joined, condition.left) or self._meets(joined, condition.right)
        column = condition.column
        value = self.value(joined, column)
        if condition.operator == "IS NULL":
            way = self.ways[column]
            return value is None and (_asks_for_no_child(column, way) or _has_finer_row(joined, way))
        if value is None:
            return False
        if condition.operator == "IS NOT NULL":
            return True
        if condition.operator.endswith("IN"):
            return (value in condition.values) == (condition.operator == "IN")
        return OPERATORS[condition.operator](value, condition.values[0])


def _asks_for_no_child(column, way):
    return bool(way) and not way[-1].up and column.name in ("id", *way[-1].key.columns)


def _has_finer_row(joined, way):
    last_down = max((place for place, step in enumerate(way, 1) if not step.up), default=0)
    return joined[way[:last_down]] is not None
