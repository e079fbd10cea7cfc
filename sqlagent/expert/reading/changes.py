"""What a follow-up does to the last query. Both drafts have had their names looked up."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from sqlglot import exp

from sqlagent.core.calendar import GRAINS
from sqlagent.expert.reading.dates import WITHIN, span_of
from sqlagent.expert.reading.draft import Draft, UnreadError
from sqlagent.expert.reading.groups import is_quantity
from sqlagent.expert.reading.names import Scope, label_columns
from sqlagent.expert.reading.trees import is_call, is_figure, sides_taken
from sqlagent.metrics.routes import Ref, table_named


def with_change(scope: Scope, last: Draft, change: Draft) -> Draft:
    """A value, a period, a breakdown or a ranking takes the place of one of its own kind. All else stays."""
    if change.where and any(each.find(exp.Var) for each in last.shown):
        raise UnreadError("A nested query would not get the new condition.")
    kept = [old for old in last.where if not any(_replaces(scope, new, old) for new in change.where)]
    draft = replace(last, where=(*kept, *change.where), tables=())
    if change.by:
        draft = _regrouped(scope, draft, change)
    if change.order or change.limit:
        order = change.order or _ranking(scope, draft)
        draft = replace(draft, order=order, limit=change.limit or draft.limit, per=change.per or draft.per)
    return replace(draft, tables=last.tables)


def rows_of(scope: Scope, last: Draft, first: int | None, subquery: Callable[[Draft], exp.Expr]) -> list[exp.Expr]:
    """The tests that keep the things which the last answer was about, or the `first` of them."""
    subject = next((each for each in (*last.shown, *last.by) if scope.ref(each)), None)
    is_cut = first or last.limit or any(is_figure(scope, test) for test in last.where)
    if subject is None or not is_cut:
        return [test.copy() for test in last.where]
    key, figures = _key_of(scope, subject), [each for each in last.shown if is_figure(scope, each)]
    is_grouped = any(is_figure(scope, each) for each in last.expressions)
    ranked = replace(last, shown=(key, *figures), by=(key,) if is_grouped else (), limit=first or last.limit)
    return [exp.In(this=key.copy(), field=subquery(ranked))]


def _key_of(scope: Scope, column: exp.Expr) -> exp.Expr:
    """Two people may share a name."""
    ref = scope.ref(column)
    assert ref
    table = table_named(scope.data.catalog, ref.table)
    names_row = ref.column in label_columns(scope.data, table) and len(table.primary_key) == 1
    return scope.node(Ref(ref.start, ref.route, table.primary_key[0])) if names_row else column.copy()


def _replaces(scope: Scope, new: exp.Expr, old: exp.Expr) -> bool:
    if set(map(str, scope.meanings(new))) != set(map(str, scope.meanings(old))):
        return False
    if is_call(new, WITHIN) and is_call(old, WITHIN):
        return _open_ends(new) in ((False, False), _open_ends(old))  # "until March" keeps "since January"
    if set(sides_taken([new]).values()) != set(sides_taken([old]).values()):
        raise UnreadError("One of two conditions on a column keeps a value, and the other leaves one out.")
    is_choice = isinstance(new, exp.EQ | exp.In)
    return is_choice or (isinstance(new, exp.GT | exp.GTE | exp.LT | exp.LTE) and type(new) is type(old))


def _open_ends(test: exp.Expr) -> tuple[bool, bool]:
    span = span_of(test)
    return span.first == date.min, span.last == date.max


def _regrouped(scope: Scope, draft: Draft, change: Draft) -> Draft:
    figures = tuple(each for each in draft.shown if is_figure(scope, each))
    if not figures or any(is_figure(scope, each) for each in (*draft.where, *change.by)):
        raise UnreadError("The last answer has no figure that could be split in another way.")
    is_over_time = any(is_call(each, *GRAINS) for each in change.by)
    order = tuple(each for each in draft.order if is_figure(scope, each.this) and not is_over_time)
    return replace(draft, shown=figures, by=change.by, order=order, per=(), limit=draft.limit if order else None)


def _ranking(scope: Scope, draft: Draft) -> tuple[exp.Ordered, ...]:
    """For a bare "top 3"."""

    def is_amount(tree: exp.Expr) -> bool:
        return is_figure(scope, tree) or is_quantity(scope, tree)

    amount = next(filter(is_amount, draft.shown), None)
    is_ranked = any(draft.limit or is_amount(each.this) for each in draft.order[:1])
    return draft.order if is_ranked or amount is None else (exp.Ordered(this=amount.copy(), desc=True),)
