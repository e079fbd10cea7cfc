"""The analyst's own tools. Each takes words, and code finds what they mean in the data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import Field

from sqlagent.agents.query_tool import query_tool
from sqlagent.agents.tools import BadCallError, Tool
from sqlagent.core.calendar import Span
from sqlagent.core.records import Outcome, Steps, drain
from sqlagent.expert.expert import SQLExpert
from sqlagent.expert.lookups import Lookups
from sqlagent.language.job_words import OF_REPORTS
from sqlagent.language.periods.subjects import Named, as_named
from sqlagent.metrics.query import MetricQuery
from sqlagent.question.phrases import phrases_of
from sqlagent.reports.analysis import change, patterns
from sqlagent.reports.analysis.comparison import Comparison
from sqlagent.reports.analysis.search import search
from sqlagent.reports.compared_periods import comparison, readings
from sqlagent.reports.document import Document, Section
from sqlagent.reports.reading.request import read_request
from sqlagent.reports.reading.subject import Read, read_subject


@dataclass(frozen=True)
class Toolbox:
    """The docstrings of the tools are what the model reads."""

    expert: SQLExpert
    query: Callable[[str], Steps]
    chinese: bool

    def tools(self, lookups: Lookups | None) -> list[Tool]:
        """Without `lookups`, only those for a small model, which does better to `ask`."""
        queries = [Tool.of(self.run_sql), query_tool(self._run_typed)]
        of_change = [Tool.of(self.compare_periods), Tool.of(self.find_contributors)]
        of_patterns = [Tool.of(self.find_outliers), Tool.of(self.correlate), Tool.of(self.project_trend)]
        for_capable = [*lookups.tools(), *queries] if lookups else []
        return [Tool.of(self.ask), *for_capable, *of_change, *of_patterns]

    def ask(self, question: str) -> Steps:
        """Get the rows that answer one plain question."""
        return self.query(question)

    def run_sql(self, sql: str, title: str) -> Outcome:
        """Run one SELECT statement."""
        return self.expert.run(sql, title)

    def _run_typed(self, parts: dict[str, Any]) -> Outcome:
        outcome = self.expert.run_typed(MetricQuery.of(parts))
        return replace(outcome, question=outcome.title)

    def compare_periods(self, measure: str, period: str, against: str = "") -> Section:
        """Compare a measure, such as "sales in Oslo", in a period, such as "May 2024", with the one before."""
        return change.compared(self._comparison(measure, period, against))

    def find_contributors(self, measure: str, period: str, against: str = "") -> Document:
        """Find the groups and rows that make up most of a measure's change."""
        both = self._comparison(measure, period, against)
        return change.explained(both, 0, drain(search(both)))

    def find_outliers(self, measure: str, by: str) -> Section:
        """Find unusual values of a measure by "day", "month" or a category."""
        read = self._read(measure)
        return patterns.outliers(read.subject, by, _span(read))

    def correlate(self, first: str, second: str, by: str = "month") -> Section:
        """Tell how closely two measures move together."""
        one, other = self._read(first), self._read(second)
        return patterns.correlation(one.subject, other.subject, by, _span(one) or _span(other))

    def project_trend(self, measure: str, months: Annotated[int, Field(ge=1, le=24)] = 3) -> Section:
        """Project a measure some months ahead."""
        return patterns.projection(self._read(measure).subject, months)

    def _read(self, measure: str) -> Read:
        """These are a model's own words. It is told of any that code cannot read, and may try others."""
        return drain(read_subject(self.expert, read_request(self.expert, measure), self.chinese, use_model=False))

    def _comparison(self, measure: str, period: str, against: str) -> Comparison:
        named = [each for said in (period, against) if said for each in self._periods(said)]
        return comparison(self._read(measure).subject, named[:2], 0)

    def _periods(self, said: str) -> list[Named]:
        question = read_request(self.expert, said).question
        phrases = phrases_of(question, OF_REPORTS)
        is_bound = not phrases.are_plain or any(each.link not in ("", "against") for each in phrases.listed)
        if is_bound or not question.periods:
            raise BadCallError(f'"{said}" is no period. Write "May 2024", "Q2 2024", "2024" or "last month".')
        return as_named([each.what for each in question.periods], question.text)


def _span(read: Read) -> Span | None:
    return readings(read.periods[0], read.subject.coverage)[0] if read.periods else None
