"""Which of two keys to one table a phrase means, as in "by winner's town"."""

from sqlglot import exp

from sqlagent.core.words import stems
from sqlagent.expert.reading.draft import Draft
from sqlagent.expert.reading.names import Scope
from sqlagent.expert.reading.trees import rewritten
from sqlagent.language.name_finder import name_key
from sqlagent.metrics.routes import Ref, step_along


def with_roles(scope: Scope, draft: Draft, quote: str) -> Draft:
    """Where neither the phrase nor the draft's own joins name one key, the compiler will ask."""
    said = set(stems(quote))
    return draft.changed(lambda tree: rewritten(tree, lambda node: _by_role(scope, node, said, draft.keys)))


def _by_role(scope: Scope, node: exp.Expr, said: set[str], joined_by: tuple[str, ...]) -> exp.Expr | None:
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
    joined = [key for key in rivals if name_key(key.columns[0]) in map(name_key, joined_by)]
    named = joined if len(joined) == 1 and len(named) != 1 else named
    if len(named) != 1:
        return None
    return scope.node(Ref(named[0].table, (step_along(scope.data, named[0], upward=True),), ref.column))
