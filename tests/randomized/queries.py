"""Random typed queries that have a meaning."""

from dataclasses import replace
from datetime import date
from fractions import Fraction

from randomized import days
from randomized.schemas import DAYS
from randomized.terms import GRAINS, Aggregate, Arithmetic, Column, Comparison, Query, Threshold, Wrapped, parts
from randomized.ways import is_above, own_date, steps_from

SHIFTS = ["previous", "year_ago", "growth"]


class Queries:
    def __init__(self, chance, schema, knowledge):
        self.chance, self.schema, self.knowledge = chance, schema, knowledge
        self.dated = [metric for metric in knowledge.metrics if self._is_dated(metric)]

    def draw(self):
        query = self._listing() if self._happens(0.08) else self._measuring()
        if query.by and self._happens(0.4):
            query = self._ordered(query)
        if query.grain == "day" and _lists_its_periods(query):  # years of days would be slow
            query = replace(query, period=self._some_weeks())
        return query

    def _listing(self):
        table = self._table()
        others = [column for column in self._some(self._column, 1, 2, 3) if is_above(self.schema, table, column)]
        by = dict.fromkeys([self.knowledge.column(table, "text", "whole"), *others])
        return Query(by=tuple(by), where=self._some(self._condition, 0, 1, 2))

    def _measuring(self):
        by = list(self._some(self._column, 0, 0, 1, 1, 1, 2))
        query = Query(where=self._some(self._condition, 0, 0, 0, 1, 1, 2))
        if self.dated:
            if self._happens(0.5):
                by.insert(self.chance.randint(0, len(by)), self.chance.choice([*GRAINS, "month", "year"]))
            if self._happens(0.45):
                query = replace(query, period=self._period())
        query = replace(query, by=tuple(by))
        query = replace(query, metrics=self._some(lambda: self._metric(query), 1, 1, 2, 2, 3))
        if by and self._happens(0.15):
            metric = self.chance.choice([*query.metrics, self._metric(query)])
            number = Fraction(self.chance.randint(-200, 800) * 10 + 3, 1000)  # no value comes within rounding of it
            query = replace(query, thresholds=(Threshold(metric, self.chance.choice([">", "<="]), number),))
        return query

    def _ordered(self, query):
        terms = [*query.metrics, *query.metrics, *query.by]
        if query.metrics:
            terms.append(self._defined(query))
        order = {self.chance.choice(terms): self._happens(0.6) for _ in range(self.chance.choice([1, 1, 2]))}
        query = replace(query, order=tuple(order.items()))
        if self._happens(0.6):
            query = replace(query, limit=self.chance.randint(1, 4))
            free = [term for term in query.by if term not in order]
            if len(query.by) > 1 and free and self._happens(0.6):
                query = replace(query, per=(self.chance.choice(free),))
        return query

    def _metric(self, query):
        metric = self._plain_metric(query)
        if self._happens(0.2):
            other = self.chance.choice([self._plain_metric(query), self._plain_metric(query), 4])
            metric = Arithmetic(metric, self.chance.choice("//-+*"), other)
        for _ in range(self.chance.choice([0, 0, 0, 0, 1, 1, 1, 2])):
            metric = Wrapped(self.chance.choice(self._wrappers(query, metric)), metric)
        if self._happens(0.05):
            metric = Arithmetic(self._defined(query), "-", metric)
        return metric

    def _wrappers(self, query, metric):
        wrappers = ["share"]
        if query.grain or all(query.period):
            wrappers += SHIFTS
        is_level = any(each.is_balance or each.snapshot for each in parts(metric, Aggregate))
        is_running = any(each.wrapper == "running" for each in parts(metric, Wrapped))
        if query.grain and not is_level and not is_running:
            wrappers += ["running", "running"]
        return wrappers

    def _plain_metric(self, query):
        aggregate = self.knowledge.aggregate(self._table())
        fits = self._is_dated(aggregate) or not (query.grain or query.has_period)
        return aggregate if fits and self._happens(0.4) else self._defined(query)

    def _defined(self, query):
        return self.chance.choice(self.dated if query.grain or query.has_period else self.knowledge.metrics)

    def _is_dated(self, metric):
        variants = [variant for each in parts(metric, Aggregate) for variant in each.variants]
        own = [each for each in parts(metric, Aggregate) if each not in variants]
        return all(each.time or own_date(self.schema, each.table) for each in own)

    def _period(self):
        first, last = sorted(self.chance.sample(DAYS, 2))
        kind = self.chance.choice(["year", "year", "quarter", "month", "months", "days", "days", "from", "until"])
        if kind in GRAINS:
            return days.period_of(last, kind)
        if kind == "months":
            return date(first.year, first.month, 1), days.period_of(last, "month")[1]
        return (None if kind == "until" else first), (None if kind == "from" else last)

    def _some_weeks(self):
        day = self.chance.choice(DAYS)
        return day - self.chance.randint(0, 40) * days.DAY, day + self.chance.randint(0, 40) * days.DAY

    def _column(self):
        table, path = self._table(), ()
        for _ in range(self.chance.choice([0, 0, 0, 1, 1, 2])):
            ups = [step for step in steps_from(self.schema, path[-1].target if path else table) if step.up]
            path += tuple(self.chance.sample(ups, min(len(ups), 1)))
        kinds = ["text"] if self._happens(0.8) else ["whole", "key"]
        column = self.knowledge.column(path[-1].target if path else table, *kinds)
        return Column(table, column.name, path)

    def _condition(self):
        if self._happens(0.2):
            return self.chance.choice(self.knowledge.filters)
        if self._happens(0.1):
            key = self.chance.choice(self.schema.keys)
            return Comparison(Column(key.child, (self.schema.tables[key.child].identity or key.columns)[0]), "IS NULL")
        if self._happens(0.3):
            return self.knowledge.condition(list(self.schema.tables))
        return self.knowledge.comparison(self._column())

    def _table(self):
        return self.chance.choice(list(self.schema.tables))

    def _some(self, make, *counts):
        return tuple(dict.fromkeys(make() for _ in range(self.chance.choice(counts))))

    def _happens(self, odds):
        return self.chance.random() < odds


def _lists_its_periods(query):
    has_balance = any(each.is_balance for each in parts(query, Aggregate))
    return has_balance or any(each.wrapper == "running" for each in parts(query, Wrapped))
