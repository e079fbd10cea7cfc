"""The best of each group is a window, which no sketch holds. The model ranks all rows, and code parts them."""

import re

from sqlglot import exp

from sqlagent.core.words import content_stems, stems
from sqlagent.expert.sketching.draft import Draft
from sqlagent.question.focus import columns_said
from sqlagent.sql.data import Data
from sqlagent.sql.query import Query
from sqlagent.sql.repairs.printing import read, write

_EACH = re.compile(
    r"\b(?:for|in|of|within|from) (?:each|every) (\w+(?: \w+)?)|\b(?:each|every|per) (year|month)\b", re.I
)


def add_partition(draft: Draft) -> None:
    """Make what follows "for each" the first output of a ranking."""
    select, said = draft.select, _EACH.search(draft.brief.question)
    key = _key(draft, said[1] or said[2]) if said and select.args.get("limit") and select.args.get("order") else None
    if key is None:
        return
    shown = [output for output in select.expressions if not _same(draft, output, key)]
    if all(output.find(exp.AggFunc) for output in shown):
        return  # nothing is ranked within a group
    select.set("expressions", [key, *shown])
    if select.args.get("group") and not any(_same(draft, each, key) for each in select.args["group"].expressions):
        select.group_by(key.copy(), copy=False)
    select.meta["partitioned"] = True


def within_groups(sql: str, data: Data) -> str:
    """The LIMIT of a ranking, applied to each value of its first output. Ties are kept."""
    query = read(Query(sql, data))
    select = query.tree
    if not isinstance(select, exp.Select) or not select.args.get("limit"):
        return sql
    most, order = select.args["limit"].expression, select.args["order"]
    names: list[str] = []
    for position, output in enumerate(select.expressions, 1):
        name = output.output_name or "figure"
        names.append(f"{name}_{position}" if name.lower() in map(str.lower, names) else name)
    rank = exp.Window(this=exp.Rank(), partition_by=[select.expressions[0].unalias().copy()], order=order.copy())
    outputs = [exp.alias_(output.unalias(), name) for output, name in zip(select.expressions, names, strict=True)]
    select.set("expressions", [*outputs, exp.alias_(rank, "place")])
    select.set("order", None)
    select.set("limit", None)
    ranked = exp.select(*map(exp.column, names)).from_(select.subquery("ranked"))
    query.tree = ranked.where(exp.column("place") <= most).order_by(exp.column(names[0]), "place")
    return write(query)


def _key(draft: Draft, noun: str) -> exp.Expr | None:
    if "periods" in draft.sketch.may and stems(noun)[0] in ("year", "month"):
        return next((output.copy() for output in draft.select.expressions if isinstance(output, exp.TimeToStr)), None)
    terms = content_stems(noun)
    for table in (table for table in draft.focus.named if stems(table.name)[-1] in terms):
        label = table.column("name") or table.column("title")
        return draft.column(table.name, label.name) if label else None
    whole = [place for place, share in columns_said(draft.focus.tables, terms[:1]).items() if share == 1]
    return draft.column(*whole[0]) if whole else None


def _same(draft: Draft, one: exp.Expr, other: exp.Expr) -> bool:
    if isinstance(one, exp.Column) and isinstance(other, exp.Column):
        return one.name.lower() == other.name.lower() and draft.home(one) is draft.catalog.table(other.table)
    return isinstance(one, exp.TimeToStr) and isinstance(other, exp.TimeToStr)
