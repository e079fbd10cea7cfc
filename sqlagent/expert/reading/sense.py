"""Lines that parse and mean nothing: a sum of names, a date less itself, a year that nobody said."""

import re
from collections.abc import Iterator

from sqlglot import exp

from sqlagent.expert.reading.draft import Draft, UnreadError
from sqlagent.expert.reading.names import Scope
from sqlagent.question.question import Question


def check_sense(scope: Scope, draft: Draft, question: Question) -> None:
    for node in (node for tree in draft.expressions for node in tree.walk()):
        for fault in _faults(scope, node, question):
            raise UnreadError(fault)


def _faults(scope: Scope, node: exp.Expr, question: Question) -> Iterator[str]:
    if isinstance(node, exp.Sub | exp.Predicate) and scope.ref(node.this) and node.this == node.args.get("expression"):
        yield f"It was read as {node.this.name} against itself."
    if isinstance(node, exp.Sum | exp.Avg) and (ref := scope.ref(node.this)):
        is_text = ref.found_in(scope.data.catalog)[1].kind == "text"
        if is_text and not scope.data.profile(ref.table, ref.column).storage:
            yield f"{ref} holds no numbers."
    if isinstance(node, exp.Connector) and any(side.is_string for side in node.iter_expressions()):
        yield "It was read as a value with no column."
    names_a_time = question.periods or re.search(r"\d", question.text)
    is_bound = isinstance(node.parent, exp.Predicate) and isinstance(node, exp.Literal)
    is_date = is_bound and re.fullmatch(r"(19|20)\d\d(-.*)?", node.name)
    is_near_last = is_date and scope.year and abs(int(node.name[:4]) - scope.year) <= 1  # as in "the year before"
    if is_date and not names_a_time and not is_near_last:
        yield "It was read as a date that the question does not give."
