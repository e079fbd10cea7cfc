"""A share needs a part and a whole. A model often narrows both, which gives 100% every time."""

from dataclasses import replace

from sqlglot import exp

from sqlagent.expert.reading.dates import WITHIN
from sqlagent.expert.reading.draft import Draft
from sqlagent.expert.reading.names import Scope
from sqlagent.expert.reading.trees import call, is_call, is_figure


def with_real_shares(scope: Scope, draft: Draft) -> Draft:
    for figure in draft.shown:
        if is_call(figure, "share") and figure.expressions[1:]:
            part = set(
                figure.expressions[1].unnest().flatten()
                if isinstance(figure.expressions[1], exp.And)
                else figure.expressions[1:]
            )
            draft = replace(draft, where=tuple(test for test in draft.where if test not in part or _is_dated(test)))
        elif is_call(figure, "share") and len(draft.shown) == 1:
            draft = _with_part(scope, draft, figure)
    return draft


def _with_part(scope: Scope, draft: Draft, share: exp.Expr) -> Draft:
    """`show share(sum(charge)) where branch = 'Mill'` asks for the Mill's part of all charges."""
    tests = [test for test in draft.where if not is_figure(scope, test) and not _is_dated(test)]
    on_groups = [test for test in tests if isinstance(test, exp.EQ) and test.this in draft.by]
    if draft.by and not on_groups:
        return draft
    part = on_groups or tests[-1:]  # the whole is named first, as in "of the farm owners, how many…"
    if len(part) != 1:
        return draft
    by = tuple(each for each in draft.by if each != part[0].this)
    shown = call("share", share.expressions[0].copy(), part[0].copy())
    return replace(draft, shown=(shown,), by=by, where=tuple(test for test in draft.where if test != part[0]))


def _is_dated(test: exp.Expr) -> bool:
    return is_call(test.unnest(), WITHIN)
