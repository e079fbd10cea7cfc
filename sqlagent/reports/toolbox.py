"""The analyst's own tools. Each takes words, and code finds what they mean in the data."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from sqlagent.agents.schema_text import create_table, fitting_tables
from sqlagent.agents.tools import BUILT_IN, BadCallError, Tool
from sqlagent.core.calendar import Span
from sqlagent.core.records import Outcome, Steps, drain
from sqlagent.expert.expert import SQLExpert
from sqlagent.language.job_words import OF_REPORTS
from sqlagent.language.periods.subjects import Named, as_named
from sqlagent.question.phrases import phrases_of
from sqlagent.reports.analysis import change, patterns
from sqlagent.reports.analysis.comparison import Comparison
from sqlagent.reports.analysis.search import search
from sqlagent.reports.compared_periods import comparison, readings
from sqlagent.reports.document import Document, Section
from sqlagent.reports.reading.request import read_request
from sqlagent.reports.reading.subject import Read, read_subject
from sqlagent.sql.quoting import quote, quote_table

_MOST_COLUMNS = 80
_MOST_VALUES = 30


@dataclass(frozen=True)
class Toolbox:
    """The docstrings of the tools are what the model reads."""

    expert: SQLExpert
    query: Callable[[str], Steps]
    chinese: bool
    shares_values: bool

    def tools(self) -> list[Tool]:
        return [Tool.of(getattr(self, name)) for name in BUILT_IN]

    def ask(self, question: str) -> Steps:
        """Get the rows that answer one plain question."""
        return self.query(question)

    def look_up_schema(self, topic: str) -> str:
        """List the tables and columns about a topic."""
        data = self.expert.database
        tables = fitting_tables(data.catalog, self.expert.linker.ground(topic).tables, _MOST_COLUMNS)
        return "\n".join(create_table(table, data, self.shares_values) for table in tables)

    def look_up_values(self, table: str, column: str) -> str:
        """List the commonest values of a column."""
        data = self.expert.database
        found = data.catalog.table(table)
        field = found and found.column(column)
        if not found or not field:
            raise BadCallError(f"There is no column {table}.{column}. Call look_up_schema.")
        if not self.shares_values:
            raise BadCallError("Stored values are not shared. Group by the column instead.")
        name, source = quote(field.name, data.catalog.dialect), quote_table(found, data.catalog.dialect)
        sql = f"SELECT {name} FROM {source} GROUP BY {name} ORDER BY COUNT(*) DESC, 1 LIMIT {_MOST_VALUES}"
        return ", ".join(repr(str(value)[:60]) if value is not None else "NULL" for (value,) in data.execute(sql).rows)

    def run_sql(self, sql: str, title: str) -> Outcome:
        """Run one SELECT statement."""
        return self.expert.run(sql, title)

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
