"""Hold a capable model's query, and its rows, against the question. No model is called.

Each doubt quotes only names and the question. A repair may have written stored values into the query, and the model
hears these messages even where it may see no value.
"""

from sqlagent.core.records import Finding, Rows
from sqlagent.expert.brief import Brief
from sqlagent.expert.verifying.conditions import condition_doubts
from sqlagent.expert.verifying.coverage import accounts_for_question, uncovered
from sqlagent.expert.verifying.names import name_doubts
from sqlagent.expert.verifying.outputs import output_doubts
from sqlagent.expert.verifying.periods import period_doubts
from sqlagent.expert.verifying.rows import row_doubts
from sqlagent.expert.verifying.shapes import shape_doubts
from sqlagent.sql.query import Query

__all__ = ["accounts_for_question", "shape_findings", "uncovered"]


def shape_findings(query: Query, result: Rows, brief: Brief) -> list[Finding]:
    doubts = [*shape_doubts(query, result, brief), *condition_doubts(query, brief)]
    # A follow-up does not say all that is wanted, and may name a column only to be rid of it.
    if not brief.history:
        doubts += [*name_doubts(query, brief), *output_doubts(query, result, brief)]
    if brief.execute:
        doubts += [*row_doubts(query, result, brief), *period_doubts(query, brief)]
    return [Finding("wrong_shape", "warning", doubt) for doubt in dict.fromkeys(doubts)]
