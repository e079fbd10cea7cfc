"""Finish a draft's conditions where "or", "not" and "both" mean more than they do of one row."""

import re
from itertools import combinations

from sqlglot import exp

from sqlagent.core.joins import ForeignKey
from sqlagent.expert.sketching.draft import Draft
from sqlagent.sql.query import conjuncts
from sqlagent.sql.repairs.joining import own_columns

_ABOVE = re.compile(
    r"\b(?:report\w*(?: directly)? to|work\w*(?: directly)? (?:under|for)|(?:managed|supervised|led) by)\b"
)
_OPPOSITES: dict[type, type] = {exp.NEQ: exp.EQ, exp.LTE: exp.GT, exp.GTE: exp.LT, exp.LT: exp.GTE, exp.GT: exp.LTE}


def bind_alternatives(draft: Draft) -> None:
    """In "over 30 and in Oslo or Bergen", OR joins the two tests of one column before AND joins the rest."""
    where = draft.select.args.get("where")
    if not where or not isinstance(where.this, exp.Or):
        return
    parts, *others = map(conjuncts, where.this.flatten())
    for first, *rest in others:
        if parts[-1].find(exp.Column) != first.find(exp.Column):
            return
        parts = [*parts[:-1], exp.or_(parts[-1], first), *rest]
    where.set("this", exp.and_(*parts))


def follow_own_key(draft: Draft) -> None:
    """Those who "report to Ana" are the rows that point at hers, and not her own."""
    said, select = _ABOVE.search(draft.brief.question), draft.select
    keys = [key for table in draft.focus.tables for key in table.foreign_keys if key.target == table.name]
    if not said or len(keys) != 1:
        return
    tail, key, parts = draft.brief.question[said.end() :].lower(), keys[0], conjuncts(select.args.get("where"))
    theirs = [
        p for p in parts if isinstance(p, exp.EQ) and p.expression.is_string and p.expression.name.lower() in tail
    ]
    theirs = [p for p in theirs if (home := draft.home(next(p.find_all(exp.Column)))) and home.name == key.table]
    if theirs:
        rest = [part for part in parts if part not in theirs]
        heads = exp.select(draft.column(key.table, key.target_columns[0])).from_(draft.table(key.table)).where(*theirs)
        select.where(*rest, draft.column(key.table, key.columns[0]).isin(query=heads), append=False, copy=False)


def rule_out(draft: Draft) -> exp.Expr | None:
    """A customer with no red order is not one with an order that is not red."""
    select, parts = draft.select, conjuncts(draft.select.args.get("where"))
    texts = [test.rest.replace("!=", "<>") for slot in draft.sketch.where if slot.denied for test in slot.tests]
    denied = [part for part in parts if draft.query.text(part).endswith(tuple(texts)) and _affirmed(part)]
    if not denied:
        return None
    rest, affirmed = [p for p in parts if p not in denied], exp.or_(*filter(None, map(_affirmed, denied)))
    if key := _key_to_many(draft, denied[0]):
        return _with_partners(draft, rest, [draft.has_partner(key, affirmed).not_()])
    says_none = re.search(r"\b(never|no|any)\b|(not|n't) have an?\b", draft.brief.question)
    if says_none and not select.args.get("joins") and not select.find(exp.AggFunc, exp.Order):
        everything = select.copy()
        everything.set("where", exp.Where(this=exp.and_(*rest)) if rest else None)
        return exp.except_(everything, select.where(affirmed, append=False))
    return None


def split_both(draft: Draft) -> exp.Expr | None:
    """No one row is in two cities. "Both" asks for rows of each kind, and a plain "and" for either."""
    select, parts = draft.select, conjuncts(draft.select.args.get("where"))
    tests = [part for part in parts if isinstance(part, exp.Binary) and isinstance(part.expression, exp.Literal)]
    both = "both" in draft.brief.cues
    for first, second in combinations(tests, 2):
        if first.this != second.this or not (both or _exclusive(first, second)):
            continue
        rest = [part for part in parts if part is not first and part is not second]
        if key := _key_to_many(draft, first):
            return _with_partners(draft, rest, [draft.has_partner(key, test) for test in (first, second)])
        if not both:
            return select.where(*rest, exp.or_(first, second), append=False)
        if not select.find(exp.AggFunc, exp.Order):
            return exp.intersect(*(select.where(*rest, test, append=False) for test in (first, second)))
    return None


def _key_to_many(draft: Draft, test: exp.Expr) -> ForeignKey | None:
    """The first key on the way to the tested table, if each row that is shown has many rows there."""
    shown = [column for output in draft.select.expressions for column in output.find_all(exp.Column)]
    subject = draft.home(shown[0]) if shown else next(iter(draft.focus.counted), None)
    tested = draft.home(next(test.find_all(exp.Column)))
    if not subject or not tested or any(draft.home(column) is tested for column in shown):
        return None
    path = draft.catalog.path([subject.name], tested.name) or []
    to_many = path and path[0].target == subject.name
    return path[0] if to_many and not draft.query.data.profile(path[0].table, path[0].columns[0]).is_unique else None


def _with_partners(draft: Draft, rest: list[exp.Expr], tests: list[exp.Expr]) -> exp.Select:
    """The draft with these conditions, and only the tables that it still reads."""
    select = draft.select.where(*rest, *tests, append=False)
    first, *others = dict.fromkeys(column.table for column in own_columns(select) if column.table)
    select.set("joins", [exp.Join(this=draft.table(name)) for name in others])
    return select.from_(draft.table(first))


def _affirmed(test: exp.Expr) -> exp.Expr | None:
    kind = exp.Like if isinstance(test, exp.Like) and test.args.get("negate") else _OPPOSITES.get(type(test))
    return kind(this=test.this.copy(), expression=test.expression.copy()) if kind else None


def _exclusive(first: exp.Binary, second: exp.Binary) -> bool:
    if isinstance(first, exp.EQ) and isinstance(second, exp.EQ):
        return first.expression != second.expression
    low, high = (first, second) if isinstance(first, exp.GT | exp.GTE) else (second, first)
    if not (isinstance(low, exp.GT | exp.GTE) and isinstance(high, exp.LT | exp.LTE)):
        return False
    if low.expression.is_number and high.expression.is_number:
        return float(low.expression.name) > float(high.expression.name)
    return bool(low.expression.name > high.expression.name)
