"""Which of two keys to one table a phrase means, as in "by winner's town"."""

from sqlglot import exp

from sqlagent.core.words import stems
from sqlagent.expert.reading.draft import Draft
from sqlagent.expert.reading.names import Scope
from sqlagent.expert.reading.trees import rewritten
from sqlagent.metrics.routes import Ref, step_along


def with_roles(scope: Scope, draft: Draft, quote: str) -> Draft:
    """Where the phrase names neither key, or both, the compiler will ask."""
    return draft.changed(lambda tree: rewritten(tree, lambda node: _by_role(scope, node, set(stems(quote)))))


def _by_role(scope: Scope, node: exp.Expr, said: set[str]) -> exp.Expr | None:
    ref = scope.ref(node)
    if not ref or ref.route:
        return None
    keys = [
        key
        for key in scope.data.catalog.keys_of(ref.table)
        if key.target == ref.table != key.table and key.table in scope.named
    ]
    rivals = [key for key in keys if sum(other.table == key.table for other in keys) > 1]
    roles = {key: set(stems(key.columns[0])) for key in rivals}
    shared = set.intersection(*roles.values()) if roles else set()
    named = [key for key, role in roles.items() if (role - shared - set(stems(ref.column))) & said]
    if len(named) != 1:
        return None
    return scope.node(Ref(named[0].table, (step_along(scope.data, named[0], upward=True),), ref.column))
