"""The results of one piece of work, and what a model is shown of them."""

from dataclasses import dataclass, field
from typing import Any

from sqlagent.agents.sharing import is_free_of_values, safe_names
from sqlagent.charts.columns import amount, label_columns, meaning
from sqlagent.core.catalog import Catalog
from sqlagent.core.cells import is_number
from sqlagent.core.records import Finding, Outcome, Share

_LONGEST_CELL = 60


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    text: str = ""  # what code has said of it


@dataclass
class Evidence:
    catalog: Catalog
    share: Share
    most_rows: int
    results: list[Result] = field(default_factory=list)  # the first is r1

    @property
    def sees_rows(self) -> bool:
        return self.share == "rows"

    def add(self, outcome: Outcome, text: str = "") -> str:
        """Keep a result under the next id, and give what the model may see of it. A failure is only told."""
        if outcome.status != "answered":
            return f"Error: {self._failure(outcome)}"
        self.results.append(Result(outcome, text))
        result = outcome.result
        # A query can turn any stored number into a count of rows.
        counted = len(result.rows) if self.sees_rows else min(len(result.rows), self.most_rows)
        count = f"over {counted}" if result.truncated or counted < len(result.rows) else str(counted)
        columns = result.columns if self.sees_rows else safe_names(result.columns, outcome.sql or "", self.catalog)
        lines = [f"r{len(self.results)}: {count} rows. Columns: {' | '.join(columns)}"]
        if self.sees_rows:
            lines = [text, *lines, *self._rows(outcome)]
        doubts = (each for each in outcome.findings if each.severity != "info")
        return "\n".join(filter(None, [*lines, *(f"Warning: {self._told(each)}" for each in doubts)]))

    def result(self, number: int) -> Result | None:
        return self.results[number - 1] if 0 < number <= len(self.results) else None

    def _rows(self, outcome: Outcome) -> list[str]:
        columns, rows, lines = outcome.result.columns, outcome.result.rows, []
        for place, row in enumerate(rows[: self.most_rows], 1):
            cells = (shown(outcome, column, cell)[:_LONGEST_CELL] for column, cell in zip(columns, row, strict=True))
            lines.append(f"{place}: {' | '.join(cells)}")
        return lines + (["The other rows are not shown."] if len(rows) > self.most_rows else [])

    def _failure(self, outcome: Outcome) -> str:
        if outcome.status == "needs_input" and outcome.query:  # two joins fit, and it names them
            return outcome.text
        faults = [each for each in outcome.findings if each.severity == "error"]
        return " ".join(map(self._told, faults)) or outcome.status

    def _told(self, finding: Finding) -> str:
        is_a_spelling = self.share == "values" and finding.code == "unknown_value"
        return finding.message if self.sees_rows or is_a_spelling or is_free_of_values(finding) else finding.code


def shown(outcome: Outcome, column: str, cell: Any) -> str:
    """A cell as people read it."""
    named = column in outcome.codes or not is_number(cell) or column in label_columns(outcome.result)
    return meaning(outcome, column, cell) if named else amount(cell, outcome.units.get(column, ""))
