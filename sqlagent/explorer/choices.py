"""What each part of a typed query could become, best first, for a list that is searched by words."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice, permutations

from sqlagent.core.calendar import ALWAYS, Span
from sqlagent.core.catalog import Table
from sqlagent.core.errors import QueryError
from sqlagent.core.joins import rings
from sqlagent.core.words import capitalised, fold
from sqlagent.explorer.chips import Filterable, Part, breakdown_label, figure_filterable, filterable, sort_label
from sqlagent.explorer.entries import figure_subject
from sqlagent.knowledge.records import Metric
from sqlagent.language.inflection import plural
from sqlagent.language.messages import say
from sqlagent.language.periods import read_period
from sqlagent.metrics.breakdowns import read_breakdown
from sqlagent.metrics.categories import categories, each_row
from sqlagent.metrics.definitions import Definitions
from sqlagent.metrics.figures import WRAPPERS
from sqlagent.metrics.findings import period_name, period_words
from sqlagent.metrics.naming import spoken
from sqlagent.metrics.periods import days_held
from sqlagent.metrics.plan import Dimension, Figure, Plan, Sort
from sqlagent.metrics.proposals import fact_table, metrics_named, table_metrics
from sqlagent.metrics.query import MetricQuery, as_period
from sqlagent.metrics.resolving import resolve
from sqlagent.metrics.routes import Ref, routes, table_named
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import quote_table

_MOST = 60
_FARTHEST_TABLE = 3
_MOST_PROPOSING = 4  # tables whose rows are read to propose metrics
_MOST_SOURCES = 8
_GRAINS = ("month", "quarter", "year", "week", "day")
_MOST_COMBINED = 3
_LIMITS = (5, 10, 20, 50, 100)
_ROLLING = ("this month", "last month", "last 3 months", "last 12 months", "year to date", "last year")
_FUNCTIONS = ("SUM", "AVG", "MIN", "MAX")


@dataclass(frozen=True)
class Choice:
    entry: str
    label: str
    detail: str = ""
    filter: Filterable | None = None  # it still needs values, or a range


@dataclass
class Chooser:
    query: MetricQuery
    data: Data
    definitions: Definitions
    search: str = ""
    chinese: bool = False

    def choices(self, part: Part) -> list[Choice]:
        offers = {
            "metrics": self._metrics,
            "by": self._breakdowns,
            "where": self._filters,
            "period": self._periods,
            "order": self._orders,
            "limit": self._limits,
            "per": self._groups,
        }
        taken = getattr(self.query, part) if part not in ("period", "limit") else ()
        offered = _distinct(each for each in offers[part]() if each.entry not in taken)
        if part == "metrics":
            offered = self._new_figures(offered)
        return list(islice(offered, _MOST))

    def _new_figures(self, choices: Iterable[Choice]) -> Iterator[Choice]:
        """Each figure once, however it is spelt. The team's own names are all kept."""
        shown = (self._plan(self._with_metric(entry)) for entry in self.query.metrics)
        seen = {(plan.figures[0], plan.operands) for plan in shown if plan}
        for choice in choices:
            plan = self._plan(self._with_metric(choice.entry))
            if not plan:  # as one with no date cannot be shown by month
                continue
            computed = plan.figures[0], plan.operands
            if computed not in seen or self.definitions.is_teams(choice.entry):
                yield choice
            seen.add(computed)

    def _with_metric(self, entry: str) -> MetricQuery:
        return replace(self.query, metrics=(entry,), order=())

    def _metrics(self) -> Iterator[Choice]:
        known = self.definitions.known
        for term in (*known.metrics, *known.formulas):
            if self._matches(term.name, term.description, *term.synonyms):
                yield Choice(term.name, capitalised(term.name), term.description)
        yield from self._combinations()
        for entry in self.query.metrics:
            for wrapped in (f"{function}({figure_subject(entry)})" for function in WRAPPERS):
                plan = self._plan(self._with_metric(wrapped))
                if plan and self._matches(plan.figures[0].said):
                    yield Choice(wrapped, capitalised(plan.figures[0].said))
        tables = self._measured_tables()
        measured = {metric.table for metric in known.metrics}
        proposing = self._proposing([table for table in tables if self.search or table.name not in measured])
        for table in proposing:
            for metric in table_metrics(self.data, table):
                if not self.definitions.is_teams(metric.name) and self._matches(metric.name, spoken(table)):
                    yield Choice(self._proposed_entry(metric), capitalised(metric.name), spoken(table))
        for table in tables:
            if self.search or table not in proposing:
                yield from self._count(table)
            yield from self._aggregates(table)

    def _proposing(self, tables: list[Table]) -> list[Table]:
        """The likeliest table, then the main one of each other source, and then the next likeliest."""
        by_source: dict[str, list[Table]] = {}
        for table in tables:
            if table.engine and table.schema != tables[0].schema:
                by_source.setdefault(table.schema, []).append(table)
        mains = (fact_table(self.data, self.search, own) for own in islice(by_source.values(), _MOST_SOURCES))
        return list(dict.fromkeys([*tables[:1], *filter(None, mains), *tables[1:_MOST_PROPOSING]]))

    def _combinations(self) -> Iterator[Choice]:
        """The difference and the ratio of any two of the first metrics."""
        for first, second in permutations(map(figure_subject, self.query.metrics[:_MOST_COMBINED]), 2):
            for sign, kind in (("-", "difference"), ("/", "ratio")):
                entry, detail = f"{first} {sign} {second}", say(self.chinese, f"choice_{kind}")
                plan = self._plan(self._with_metric(entry))
                if plan and self._matches(plan.figures[0].said, detail):
                    yield Choice(entry, capitalised(plan.figures[0].said), detail)

    def _measured_tables(self) -> list[Table]:
        """Those of the query first, or the likeliest; with a search, only those that hold its words."""
        catalog = self.data.catalog
        first = self._reached() or list(filter(None, [fact_table(self.data, self.search, catalog.tables)]))
        tables = list(dict.fromkeys([*first, *catalog.tables]))
        holding = [t for t in tables if self._matches(spoken(t), *(column.spoken for column in t.columns))]
        return list(dict.fromkeys([*holding, *tables]))

    def _proposed_entry(self, metric: Metric) -> str:
        return metric.name if metrics_named(self.data, metric.name) == [metric] else f"{metric.table}.{metric.name}"

    def _count(self, table: Table) -> Iterator[Choice]:
        label = say(self.chinese, "choice_count", name=plural(spoken(table)))
        if self._matches(label):
            yield Choice(f"COUNT({quote_table(table, self.data.catalog.dialect)}.*)", label, spoken(table))

    def _aggregates(self, table: Table) -> Iterator[Choice]:
        for column in table.columns if self.search else ():
            if not column.is_numeric or table.is_key(column.name) or column.codes:
                continue
            path = Ref(table.name, (), column.name).as_path(self.data.catalog)
            for function in _FUNCTIONS:
                label = say(self.chinese, f"choice_{function.lower()}", name=spoken(table, column))
                if self._matches(label, spoken(table), *column.synonyms):
                    yield Choice(f"{function}({path})", label, spoken(table))

    def _breakdowns(self) -> Iterator[Choice]:
        for grain in _GRAINS:
            label = say(self.chinese, f"choice_{grain}")
            if self._matches(label, grain) and self._plan(replace(self.query, by=(grain,), order=(), per=())):
                yield Choice(grain, label)
        for entry, ref in self._columns(with_rows=True):
            table, column = ref.found_in(self.data.catalog)
            label = breakdown_label(entry, self.data)
            if self._matches(label, spoken(table), str(ref), *column.synonyms, *table.synonyms):
                yield Choice(entry, label, spoken(table))

    def _filters(self) -> Iterator[Choice]:
        near = {table.name for table in self._reached()}
        for term in self.definitions.known.filters:
            if term.table in near and self._matches(term.name, term.description, *term.synonyms):
                yield Choice(term.name, capitalised(term.name), term.description)
                yield Choice(f"NOT {{{term.name}}}", say(self.chinese, "choice_not", name=term.name))
        for _, ref in self._columns(with_rows=False):
            table, column = ref.found_in(self.data.catalog)
            subject = filterable(ref, self.data)
            if self._matches(subject.label, spoken(table), str(ref), *column.synonyms, *column.codes.values()):
                yield Choice(subject.subject, subject.label, spoken(table), subject)
        plan = self._plan(self.query)
        if not plan or not plan.dimensions:
            return
        for entry, figure in zip(self.query.metrics, plan.figures, strict=True):
            subject = figure_filterable(entry, figure, self.chinese)
            if self._matches(figure.said):
                yield Choice(subject.subject, subject.label, say(self.chinese, "choice_of_each_group"), subject)

    def _columns(self, with_rows: bool) -> Iterator[tuple[str, Ref]]:
        """Each as an entry, with its column. Where several ways lead to a table, there is one for each way."""
        data, plan = self.data, self._plan(self.query)
        if not plan:
            return
        parts = [each for each in plan.terms if isinstance(each, Metric)]
        parts = parts or [Metric(name=each.metric, table=each.root, sql="COUNT(*)") for each in plan.aggregates]
        for category in categories(data, parts):
            entry = category.entry(data) if with_rows else category.path(data, category.shown[0])
            expression = read_breakdown(data, entry)[0].expression
            if expression:
                yield entry, expression.refs[0]
        root = plan.aggregates[0].root
        for table in self._reached():
            ways = routes(data, root, table.name) if table.name != root else []
            starts = [(root, way) for way in ways] if len(ways) > 1 else [(table.name, ())]
            rows = each_row(data, table) if with_rows and len(starts) == 1 else None
            if rows:
                yield table.name, Ref(table.name, (), rows.shown[0])
            for start, way in starts:
                refs = (Ref(start, way, column.name) for column in table.columns if column.kind != "other")
                yield from ((ref.as_path(data.catalog), ref) for ref in refs)

    def _reached(self) -> list[Table]:
        """The query's tables, then their parents, then the others that keys lead to."""
        plan, catalog = self._plan(self.query), self.data.catalog
        roots = [each.root for each in plan.aggregates] if plan else []
        parents = islice(rings(roots, catalog.parent_keys), _FARTHEST_TABLE + 1)
        others = islice(rings(roots, catalog.keys_of), _FARTHEST_TABLE + 1)
        names = dict.fromkeys(name for ring in (*parents, *others) for name in ring)
        return [table_named(catalog, name) for name in names]

    def _periods(self) -> Iterator[Choice]:
        today, fiscal = date.today(), self.definitions.fiscal_year
        typed = self.search.strip()
        if typed:
            with suppress(QueryError):
                yield Choice(typed, capitalised(period_words(read_period(typed, today, fiscal))))
        plan = self._plan(replace(self.query, period=as_period(ALWAYS)))
        if not plan:
            return
        held = days_held(plan, self.data)
        for grain, count in (("year", 4), ("quarter", 4), ("month", 6)):
            for period in _latest(held, grain, count):
                if self._matches(period.label()):
                    yield Choice(period_name(period, grain), period.label(self.chinese))
        for words in _ROLLING:
            label = say(self.chinese, f"choice_{words.replace(' ', '_')}")
            if self._matches(label):
                yield Choice(words, label, read_period(words, today, fiscal).label(self.chinese))

    def _orders(self) -> Iterator[Choice]:
        plan = self._plan(self.query)
        parts: dict[str, Dimension | Figure] = dict(zip(self.query.metrics, plan.figures if plan else (), strict=False))
        parts |= {entry: read_breakdown(self.data, entry)[0] for entry in self.query.by}
        for entry, part in parts.items():
            for descending in (True, False) if entry in self.query.metrics else (False, True):
                label = sort_label(Sort(part, descending), self.data, self.chinese)
                if self._matches(label):
                    yield Choice(f"-{entry}" if descending else entry, label)

    def _limits(self) -> Iterator[Choice]:
        typed = self.search.strip()
        is_count = typed.isdecimal() and len(typed) < 10 and int(typed) > 0
        for count in [int(typed)] if is_count else _LIMITS:
            yield Choice(str(count), say(self.chinese, "chip_limit", count=count))

    def _groups(self) -> Iterator[Choice]:
        for entry in self.query.by:
            yield Choice(entry, say(self.chinese, "chip_per", name=breakdown_label(entry, self.data).lower()))

    def _plan(self, query: MetricQuery) -> Plan | None:
        try:
            return resolve(query, self.data, self.definitions)
        except QueryError:
            return None

    def _matches(self, *texts: str) -> bool:
        text = fold(" ".join(texts))
        return all(word in text for word in fold(self.search).split())


def _latest(held: Span, grain: str, count: int) -> Iterator[Span]:
    period = Span.around(held.last, grain)
    for _ in range(count):
        yield period
        if period.first <= held.first:
            return
        period = period.before()


def _distinct(choices: Iterable[Choice]) -> Iterator[Choice]:
    seen: set[object] = set()
    for choice in choices:
        marks = {choice.entry, (choice.label, choice.detail)}
        if seen.isdisjoint(marks):
            yield choice
        seen |= marks
