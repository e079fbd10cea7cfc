"""A report as its user holds it."""

import os
from pathlib import Path

from sqlagent.core.errors import SetupError
from sqlagent.core.writing import write_whole
from sqlagent.reports.document import Document, Section
from sqlagent.results.display import Displayed, Parts, report_parts


class ReportSection:
    """Text under a heading, with the query and rows that are shown beneath it."""

    def __init__(self, section: Section) -> None:
        outcome = section.outcome
        self.heading, self.text = section.heading, section.text
        self.sql = outcome.sql if outcome else None
        self.columns = outcome.result.columns if outcome else []
        self.rows = outcome.result.rows if outcome else []

    def __repr__(self) -> str:
        return f"<Section {self.heading!r}>"


class Report(Displayed):
    """A written analysis. `text` is its summary."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.title, self.text = document.title, document.summary
        self.sections = [ReportSection(section) for section in document.sections]
        self.notes = list(document.notes)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write one HTML file that opens offline, or Markdown with its charts beside it."""
        from sqlagent.reports.writing.html import as_html
        from sqlagent.reports.writing.markdown import as_markdown

        target = Path(path).expanduser()
        if target.suffix.lower() not in (".html", ".md"):
            raise SetupError(f"A report cannot be saved as '{target.name}'. Use a name that ends in .html or .md.")
        if target.suffix.lower() == ".md":
            text, charts = as_markdown(self._document, target.stem)
        else:
            text, charts = as_html(self._document), {}
        for name, content in (charts | {target.name: text}).items():
            write_whole(target.with_name(name), content.encode(errors="replace"))
        return target

    def _parts(self) -> Parts:
        return report_parts(self._document)

    def __repr__(self) -> str:
        return f"<Report {self.title!r}: {self.text[:120]}>"


def document_of(report: Report) -> Document:
    """The record behind a report. Not public."""
    return report._document
