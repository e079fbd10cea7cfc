"""What is analysed: a metric or a formula, and the conditions on its rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from sqlglot import exp

from sqlagent.core.calendar import ALWAYS, Span
from sqlagent.core.catalog import Table
from sqlagent.core.errors import QueryError
from sqlagent.core.records import Finding, Outcome
from sqlagent.core.words import capitalised
from sqlagent.knowledge.records import Filter, Formula, Metric
from sqlagent.language.messages import say
from sqlagent.metrics.categories import can_split, parents
from sqlagent.metrics.definitions import Definitions, as_knowledge, terms_of
from sqlagent.metrics.plan import Plan, Timing
from sqlagent.metrics.query import MetricQuery
from sqlagent.metrics.resolving import resolve
from sqlagent.metrics.routes import table_named
from sqlagent.metrics.running import fetch_plan, plan_warnings
from sqlagent.metrics.table_figures import description_beside
from sqlagent.reports.analysis.coverage import Coverage, coverage_of
from sqlagent.sql.data import Data

MOST_ROWS = 100_000


class UnanswerableError(QueryError):
    """The data lacks what an analysis needs. The message is for the asker, and holds no stored value."""


@dataclass(frozen=True, eq=False)
class Subject:
    data: Data
    definitions: Definitions  # the team's
    term: Metric | Formula  # it may be none of theirs, or one of theirs on another date
    question: str
    chinese: bool = False
    filters: tuple[Filter, ...] = ()
    scope: str = ""  # the question's filters, in words
    notes: tuple[str, ...] = ()  # what was assumed
    doubts: tuple[str, ...] = ()  # what the reader must know before any figure

    @property
    def name(self) -> str:
        return f"{self.term.name} ({self.scope})" if self.scope else self.term.name

    @property
    def title(self) -> str:
        """Its name at the start of a sentence."""
        return capitalised(self.name)

    @property
    def unit(self) -> str:
        return self._whole.figures[0].unit

    @property
    def is_total(self) -> bool:
        """Whether it sums or counts, so that it is 0 where there are no rows. An average or a ratio is not."""
        return self._whole.figures[0].is_linear and all(each.starts_at_zero for each in self._whole.aggregates)

    @property
    def is_sum(self) -> bool:
        """Whether any parts add up to it. Those of a distinct count may overlap."""
        return self.is_total and all(each.adds_up for each in self._whole.aggregates)

    @property
    def is_flow(self) -> bool:
        """Whether it builds up over a period."""
        return all(each.kind == "flow" for each in self._whole.aggregates)

    @property
    def is_level(self) -> bool:
        """Whether it is taken at a period's end, as a balance or a snapshot is."""
        return all(each.kind != "flow" for each in self._whole.aggregates)

    @property
    def is_mean_of_rows(self) -> bool:
        first, *others = self._whole.aggregates
        return not others and isinstance(first.function, exp.Avg) and not first.is_distinct

    @cached_property
    def warnings(self) -> list[Finding]:
        """Those that a typed query for the figure would get."""
        return plan_warnings(self._whole, self.data)

    @cached_property
    def parts(self) -> list[Metric]:
        """The metrics that it comes down to. A bare aggregate in a formula stands as a metric of its table."""
        metrics = [each for each in self._whole.terms if isinstance(each, Metric)]
        tables = {form.table for metric in metrics for form in metric.forms}
        bare = (each for each in self._whole.aggregates if each.root not in tables)
        return [*metrics, *(Metric(name=each.metric, table=each.root, sql="COUNT(*)") for each in bare)]

    @cached_property
    def measured_columns(self) -> set[tuple[str, str]]:
        """Those that it aggregates, or that set some of its aggregates apart from the others."""
        aggregates = self._whole.aggregates
        tests = [test for each in aggregates for test in each.conditions]
        own_tests = [test for test in tests if not all(test in each.conditions for each in aggregates)]
        expressions = [*(each.call for each in aggregates), *own_tests]
        return {(ref.table, ref.column) for expression in expressions for ref in expression.refs}

    @cached_property
    def timings(self) -> list[tuple[str, Timing]]:
        """Each table that it is computed from, with the dates of its rows."""
        try:
            aggregates = self.plan(span=ALWAYS).aggregates
        except QueryError as error:
            if error.code != "no_date":
                raise
            message = say(self.chinese, "report.no_date", title=capitalised(self.term.name))
            raise UnanswerableError(message, error.code) from None
        return list(dict.fromkeys((each.root, each.timing) for each in aggregates if each.timing))

    @cached_property
    def coverage(self) -> Coverage:
        covered = coverage_of(self.data, self.timings)
        if not covered:
            raise UnanswerableError(say(self.chinese, "report.unread_dates", date=self.timings[0][1].date.ref))
        return covered

    @property
    def home(self) -> Table:
        return table_named(self.data.catalog, self.parts[0].table)

    @cached_property
    def tables(self) -> list[Table]:
        """Those whose columns can filter some part of it, the nearest first."""
        forms = (form for metric in self.parts for form in metric.forms)
        return list(dict.fromkeys(table for form in forms for table in parents(self.data, form.table)))

    def described(self) -> Self:
        """With what an undefined metric counts before its scope, as far as its filters leave that true."""
        aside = self.term.description
        if isinstance(self.term, Metric):
            aside = description_beside(self.data, self.term, self._whole.tested)
        return replace(self, scope=aside).within(self.scope)

    def within(self, scope: str) -> Self:
        return replace(self, scope=", ".join(filter(None, [self.scope, scope])))

    def doubted(self, *doubts: str) -> Self:
        return replace(self, doubts=(*self.doubts, *doubts))

    def ignoring(self, phrases: Sequence[str]) -> Self:
        """With a doubt that names them."""
        quotes = say(self.chinese, "report.and").join(f"“{each}”" for each in phrases)
        return self.doubted(say(self.chinese, "report.unmatched", quotes=quotes)) if phrases else self

    def reaches(self, tables: Sequence[str]) -> bool:
        """Whether it can be split or filtered by these tables, beside its own filters, and count no row twice."""
        return can_split(self.data, self.parts, [*tables, *(each.table for each in self.filters)])

    def plan(self, by: Sequence[str] = (), span: Span | None = None) -> Plan:
        where = tuple(each.name for each in self._filters)
        period = (str(span.first), str(span.last)) if span else None
        return resolve(MetricQuery((self.term.name,), tuple(by), where, period), self.data, self._own_definitions)

    def warnings_by(self, by: Sequence[str], span: Span | None) -> tuple[Finding, ...]:
        """Those that a breakdown adds."""
        return tuple(each for each in plan_warnings(self.plan(by, span), self.data) if each not in self.warnings)

    def fetch(self, plan: Plan) -> Outcome:
        return replace(fetch_plan(plan, self.data, MOST_ROWS), question=self.question)

    def series(self, grain: str, span: Span) -> Outcome:
        heading = say(self.chinese, f"report.{grain}")
        return self.fetch(self.plan([f"{grain} AS {heading}"], span))

    @cached_property
    def _whole(self) -> Plan:
        """For what the figure is, whatever the time. A formula that looks back needs a period even for that."""
        try:
            return self.plan()
        except QueryError:
            return self.plan(span=ALWAYS)

    @cached_property
    def _filters(self) -> list[Filter]:
        """Under names that no other term has: theirs are the asker's words."""
        return [each.model_copy(update={"name": f"report filter {place}"}) for place, each in enumerate(self.filters)]

    @cached_property
    def _own_definitions(self) -> Definitions:
        """Of two terms of one name, the first is found."""
        terms = [self.term, *self._filters, *terms_of(self.definitions.known)]
        return replace(self.definitions, known=as_knowledge(terms))
