"""Two ways in which a model goes wrong only after it has seen results."""

from collections.abc import Iterator

from sqlglot import exp

from sqlagent.core.records import Finding, Outcome
from sqlagent.core.words import fold
from sqlagent.expert.exploring import Exploration
from sqlagent.expert.unused import literals_of
from sqlagent.expert.voting import is_asked_for
from sqlagent.sql.query import Query

_GAVE_UP = "The model looked for a value that the question names, and then wrote a query without it."
_TYPED_IN = "The query gives a number that the model typed in. Compute it from the tables."


def faults_after_looks(final: Outcome, exploration: Exploration) -> list[Finding]:
    if final.status != "answered" or not final.sql:
        return []
    query, asked = Query(final.sql, exploration.lookups.data), exploration.brief.asked
    faults = []
    if any(is_asked_for(value, asked) and _gives_up(query, value, column) for value, column in _sought(exploration)):
        faults.append(Finding("uncovered", "warning", _GAVE_UP))
    if final.query is None and _has_constant_figure(query):
        faults.append(Finding("wrong_shape", "warning", _TYPED_IN))
    return faults


def _sought(exploration: Exploration) -> Iterator[tuple[str, str]]:
    """Each value that the model looked for, with the column that it looked in, if it named one."""
    for tool, arguments in exploration.calls:
        if tool == "look_up_values":
            yield fold(arguments.get("containing", "")), fold(arguments["column"])
        elif tool == "search_values":
            yield fold(arguments["text"]), ""
    for sql in exploration.queries:
        for test in Query(sql, exploration.lookups.data).tree.find_all(exp.Predicate):
            column = test.find(exp.Column)
            if column and not test.find(exp.Select):
                yield from ((value, fold(column.name)) for value in literals_of([test]))


def _gives_up(query: Query, value: str, column: str) -> bool:
    """To test the column for another value is not to give up: "Germany" may be stored as 'DE'."""
    parts = query.tree.find_all(exp.Predicate, exp.Where, exp.If)
    tests = [part for part in parts if not isinstance(part.parent, exp.Join) or part.find(exp.Literal)]
    tested = {fold(each.name) for test in tests for each in test.find_all(exp.Column)}
    is_still_tested = column in tested if column else bool(tested)
    read = [*literals_of([query.tree]), *(fold(each.name) for each in query.columns() if not query.aliased(each))]
    return not is_still_tested and not any(value in each for each in read)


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
