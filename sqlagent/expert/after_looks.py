"""Two ways in which a model goes wrong only after it has seen results."""

from collections.abc import Sequence

from sqlglot import exp

from sqlagent.core.records import Finding
from sqlagent.expert.voting import Candidate, loosens
from sqlagent.sql.data import Data
from sqlagent.sql.query import Query

_GAVE_UP = "The model looked for a value that the question names, and then wrote a query without it."
_TYPED_IN = "The query gives a number that the model typed in. Compute it from the tables."


def faults_after_looks(final: Candidate, looks: Sequence[Candidate], asked: str, data: Data) -> list[Finding]:
    if not looks or final.outcome.status != "answered":
        return []
    faults = []
    if any(loosens(final, look, asked) for look in looks):
        faults.append(Finding("uncovered", "warning", _GAVE_UP))
    if final.outcome.query is None and _has_constant_figure(Query(final.outcome.sql or "", data)):
        faults.append(Finding("wrong_shape", "warning", _TYPED_IN))
    return faults


def _has_constant_figure(query: Query) -> bool:
    """In a SELECT that reads a table, a number beside other outputs may only rank or label them."""
    for select in query.selects():
        if select.find_ancestor(exp.Exists):
            continue
        constants = [each for each in select.expressions if _is_constant_number(each)]
        reads_nothing = not select.args.get("from_")
        is_whole_result = select is query.tree and len(constants) == len(select.expressions)
        if constants and (reads_nothing or is_whole_result):
            return True
    return False


def _is_constant_number(output: exp.Expr) -> bool:
    literals = list(output.find_all(exp.Literal))
    computes = output.find(exp.Column, exp.Star, exp.Select, exp.AggFunc, exp.Window)
    # A series starts from 0 or 1.
    return not computes and any(each.is_number and each.name not in ("0", "1") for each in literals)
