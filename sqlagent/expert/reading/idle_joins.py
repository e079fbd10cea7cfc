"""A table that nothing else uses was joined to narrow the rows, which a draft would not do."""

from collections.abc import Sequence

from sqlglot import exp

from sqlagent.expert.reading.draft import Draft
from sqlagent.expert.reading.names import Scope
from sqlagent.expert.reading.trees import tables_of
from sqlagent.knowledge.records import Formula, Metric
from sqlagent.metrics.routes import Ref, reaches_one


def has_idle_join(scope: Scope, draft: Draft, joined: Sequence[str]) -> bool:
    counts = (count for tree in draft.expressions for count in tree.find_all(exp.Count))
    if any(isinstance(count.this, exp.Star) for count in counts):
        return False  # it counts the joined rows
    used = {table for tree in draft.expressions for table in tables_of(scope, tree)}
    meanings = [meaning for tree in draft.expressions for meaning in scope.meanings(tree)]
    tested = {each.table for each in meanings if isinstance(each, Ref)}  # in a share's condition too
    if len(used | tested) != 1:
        return False
    figures = [each for each in meanings if isinstance(each, Metric | Formula)]
    measured = {form.table for each in figures for part in scope.definitions.parts(each) for form in part.forms}
    # A metric chooses among its own tables, and their parents narrow nothing.
    idle = (table for table in joined if table not in used | measured)
    return any(not any(reaches_one(scope.data, own, table) for own in measured) for table in idle)
