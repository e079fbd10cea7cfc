"""From a draft whose names are looked up to its typed query: what is measured, grouped, tested and ranked."""

from collections.abc import Callable
from dataclasses import replace

from sqlglot import exp

from sqlagent.core.calendar import GRAINS
from sqlagent.core.catalog import Table
from sqlagent.expert.reading import dates
from sqlagent.expert.reading.draft import Draft, UnreadError
from sqlagent.expert.reading.groups import with_groups, with_names
from sqlagent.expert.reading.names import Scope
from sqlagent.expert.reading.nesting import without_nesting
from sqlagent.expert.reading.shares import with_real_shares
from sqlagent.expert.reading.terms import BY_FISCAL_YEAR
from sqlagent.expert.reading.timing import Timing, timing_of, with_period_comparisons
from sqlagent.expert.reading.trees import as_entry, is_call, is_figure
from sqlagent.metrics.query import MetricQuery

Subquery = Callable[[Draft], exp.Expr]


def shaped(scope: Scope, draft: Draft, subquery: Subquery, is_nested: bool) -> MetricQuery:
    """A nested query keeps to the columns that it shows. Another also shows what it is ranked and tested by."""
    draft = with_groups(scope, draft)
    draft = without_nesting(scope, draft, subquery)
    draft = with_period_comparisons(scope, with_real_shares(scope, draft))
    if not is_nested:
        draft = with_names(scope, _with_reasons(scope, draft))
    draft, timing = timing_of(scope, _with_sorted_columns(scope, draft))
    draft = _without_undated(scope, draft, timing)
    entries = _Entries(scope, timing)
    order = draft.order or _implied_order(draft)
    return MetricQuery(
        metrics=tuple(dict.fromkeys(map(entries.entry, draft.shown))),
        by=tuple(dict.fromkeys(map(entries.group, draft.by))),
        where=tuple(dict.fromkeys(map(entries.entry, draft.where))),
        period=timing.period,
        order=tuple(map(entries.sort, order)),
        limit=draft.limit,
        per=tuple(map(entries.group, draft.per)),
    )


def _with_reasons(scope: Scope, draft: Draft) -> Draft:
    """ "The busiest vet" comes with the number of visits."""
    keys = [each.this for each in draft.order]
    tested = [test.this for test in draft.where if isinstance(test, exp.GT | exp.GTE | exp.LT | exp.LTE)]
    reasons = [each for each in (*keys, *tested) if is_figure(scope, each) and each not in draft.shown]
    return replace(draft, shown=(*draft.shown, *reasons)) if draft.by else draft


def _without_undated(scope: Scope, draft: Draft, timing: Timing) -> Draft:
    """Those who never left belong to no year of leaving."""
    columns = [
        each.expressions[0] for each in draft.by if is_call(each, *GRAINS) and each.expressions[0] != timing.date
    ]
    blank = [each for each in columns if (ref := scope.ref(each)) and scope.data.profile(ref.table, ref.column).nulls]
    return replace(draft, where=(*draft.where, *(each.is_(exp.null()).not_() for each in blank)))


def _with_sorted_columns(scope: Scope, draft: Draft) -> Draft:
    keys = [*draft.per, *(each.this for each in draft.order if not is_figure(scope, each.this))]
    return replace(draft, by=(*draft.by, *(key for key in keys if key not in draft.by)))


def _implied_order(draft: Draft) -> tuple[exp.Ordered, ...]:
    return (exp.Ordered(this=draft.shown[0].copy(), desc=True),) if draft.limit and draft.shown and draft.by else ()


class _Entries:
    def __init__(self, scope: Scope, timing: Timing) -> None:
        self._scope, self._timing = scope, timing

    def entry(self, tree: exp.Expr) -> str:
        return as_entry(self._scope, dates.as_sql(self._scope, tree).unnest())

    def group(self, tree: exp.Expr) -> str:
        meaning = self._scope.meaning(tree)
        if isinstance(meaning, Table):
            return meaning.name
        if is_call(tree, "rows"):
            return f"{tree.expressions[0].name}.*"
        if is_call(tree, *GRAINS):
            grain, column = tree.name.lower(), tree.expressions[0]
            return grain if column == self._timing.date else f"{grain}({column.name})"
        if is_call(tree, "weekday", "hour", BY_FISCAL_YEAR):
            return f"{self.entry(tree)} AS {tree.name.lower()}"
        if meaning and not self._scope.ref(tree):
            raise UnreadError(f"Nothing can be grouped by {tree.name}.")
        return self.entry(tree)

    def sort(self, ordered: exp.Ordered) -> str:
        key = self.entry(ordered.this) if is_figure(self._scope, ordered.this) else self.group(ordered.this)
        return f"-{key}" if ordered.args.get("desc") else key
