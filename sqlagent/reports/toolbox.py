"""The analyst's own tools. Each takes words, and code finds what they mean in the data."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Annotated

from pydantic import Field

from sqlagent.agents.schema_text import create_table, fitting_tables
from sqlagent.agents.tools import BUILT_IN, BadCallError, Tool
from sqlagent.core.calendar import Span
from sqlagent.core.records import Outcome, Steps, drain
from sqlagent.expert.expert import SQLExpert
from sqlagent.language.periods.subjects import take_periods
from sqlagent.reports.analysis import change, patterns
from sqlagent.reports.analysis.comparison import Comparison
from sqlagent.reports.analysis.search import search
from sqlagent.reports.analysis.subject import Subject
from sqlagent.reports.compared_periods import comparison, readings
from sqlagent.reports.document import Document, Section
from sqlagent.reports.subject_reading import fiscal_year, read_subject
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
        subject = self._subject(measure)
        return patterns.outliers(subject, by, self._span(subject))

    def correlate(self, first: str, second: str, by: str = "month") -> Section:
        """Tell how closely two measures move together."""
        one, other = self._subject(first), self._subject(second)
        return patterns.correlation(one, other, by, self._span(one) or self._span(other))

    def project_trend(self, measure: str, months: Annotated[int, Field(ge=1, le=24)] = 3) -> Section:
        """Project a measure some months ahead."""
        return patterns.projection(self._subject(measure), months)

    def _subject(self, measure: str) -> Subject:
        return read_subject(self.expert, measure, self.chinese)

    def _span(self, subject: Subject) -> Span | None:
        named = take_periods(subject.question, date.today(), fiscal_year(self.expert))[0]
        return readings(named[0], subject.coverage)[0] if named else None

    def _comparison(self, measure: str, period: str, against: str) -> Comparison:
        fiscal = fiscal_year(self.expert)
        for said in (period, against):
            if said and not take_periods(said, date.today(), fiscal)[0]:
                raise BadCallError(f'"{said}" is no period. Write "May 2024", "Q2 2024", "2024" or "last month".')
        return comparison(self._subject(measure), f"in {period} against {against}", 0, fiscal)
