"""What both formats show of a document: linked text, figures, tables and numbered queries."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlagent.charts import choose_chart
from sqlagent.charts.figures import draw
from sqlagent.charts.tables import TableColumn, table_columns
from sqlagent.core.cells import printable
from sqlagent.core.records import Finding, Outcome
from sqlagent.core.words import has_chinese
from sqlagent.reports.document import Document, Section

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_MOST_ROWS = 40
_NEGATIVE = "#D55E00"
# Years, dates and digits within a name are no figures.
_FIGURE = re.compile(
    r"((?<![A-Za-z\d.,-])(?!(?:19|20)\d\d(?![\d%]|[.,]\d))[-+]?[$€£¥]?\d+(?:[,.]\d+)*%?(?![\d月]| 月|[^“”]*”))"
)
_WORDS = {
    "en": {"rows": "Rows", "queries": "Queries", "query": "Query", "notes": "How to read this", "none": "No rows."},
    "zh": {"rows": "数据", "queries": "查询", "query": "查询", "notes": "说明", "none": "没有数据。"},
}


@dataclass(frozen=True)
class Block:
    heading: str
    paragraphs: list[list[tuple[str, int]]]  # pieces of text, each with its query's number or 0
    query: int
    figure: Figure | None
    columns: list[TableColumn]
    note: str
    findings: list[Finding]
    is_advice: bool = False


class Layout:
    def __init__(self, document: Document) -> None:
        self.title, self.notes = printable(document.title), [printable(note) for note in document.notes]
        self.language = "zh" if has_chinese(document.title) else "en"
        self.words = _WORDS[self.language]
        self.queries: list[str] = []
        self.blocks = [self._block(section) for section in document.sections]
        self.captions = {block.query: block.heading for block in self.blocks}

    def _number(self, outcome: Outcome | None) -> int:
        if not outcome or not outcome.sql:
            return 0
        if (sql := printable(outcome.sql)) not in self.queries:
            self.queries.append(sql)
        return self.queries.index(sql) + 1

    def _block(self, section: Section) -> Block:
        outcome, title = section.outcome, printable(section.heading)
        paragraphs = [self._linked(line, section) for line in section.text.splitlines() if line.strip()]
        findings = [finding for finding in outcome.findings if finding.severity != "info"] if outcome else []
        if not outcome or outcome.status != "answered" or not outcome.result.columns:
            return Block(title, paragraphs, self._number(outcome), None, [], "", findings, section.is_advice)
        chart = section.chart or choose_chart(outcome)
        figure = draw(chart, outcome) if chart.kind != "headline" and outcome.result.rows else None
        if figure:
            _mark_negatives(figure)
        columns = table_columns(outcome, _MOST_ROWS) if outcome.result.rows else []
        return Block(title, paragraphs, self._number(outcome), figure, columns, self._note(outcome), findings)

    def _linked(self, line: str, section: Section) -> list[tuple[str, int]]:
        sources = {claim.text: claim.outcome for claim in section.claims if claim.text}
        known = "|".join(map(re.escape, sorted(sources, key=len, reverse=True)))
        pieces = []
        for part in re.split(f"({known})", line) if known else [line]:
            source = sources.get(part, section.outcome)
            for place, text in enumerate(_FIGURE.split(part)):
                pieces.append((printable(text), self._number(source) if place % 2 else 0))
        return [piece for piece in pieces if piece[0]]

    def _note(self, outcome: Outcome) -> str:
        count, more = len(outcome.result.rows), outcome.result.truncated
        if count <= _MOST_ROWS and not more:
            return "" if count else self.words["none"]
        if self.language == "zh":
            return f"共 {count:,} 行{'以上' * more}，表中为前 {min(count, _MOST_ROWS)} 行。"
        return f"The table has the first {min(count, _MOST_ROWS)} of {'more than ' * more}{count:,} rows."


def _mark_negatives(figure: Figure) -> None:
    """They get their own colour, and a long one holds its number, which would otherwise cover its label."""
    bars = figure.data[0]
    if len(figure.data) == 1 and bars.type == "bar" and bars.orientation == "h" and isinstance(bars.marker.color, str):
        values = [value or 0 for value in bars.x]
        bars.marker.color = [_NEGATIVE if value < 0 else bars.marker.color for value in values]
        bars.textposition = ["auto" if value < 0 else "outside" for value in values]
        bars.insidetextfont, bars.textangle = {"color": "white"}, 0
        if min(values) < 0:  # room for the number of a short one
            room = 0.25 * (max(0, *values) - min(values))
            figure.layout.xaxis.range = [min(min(values), -2 * room if min(values) > -room else 0), max(0, *values)]
