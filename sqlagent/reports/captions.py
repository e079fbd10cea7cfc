"""Where none of the model's words are left, a result's first row speaks for it."""

from dataclasses import replace

from sqlagent.agents.evidence import shown
from sqlagent.charts.columns import heading
from sqlagent.language.messages import say
from sqlagent.reports.document import Section


def captioned(section: Section, chinese: bool) -> Section:
    if not (outcome := section.outcome) or not (rows := outcome.result.rows):
        return section
    cells = zip(outcome.result.columns, rows[0], strict=True)
    row = ", ".join(f"{heading(column).lower()} {shown(outcome, column, cell)}" for column, cell in cells)
    return replace(section, text=say(chinese, "report.first_row" if rows[1:] else "report.only_row", row=row))
