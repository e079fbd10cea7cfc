"""Follow-ups that are surer as an edit of the last query than as a new question. Each gives None if it cannot."""

import re

from sqlglot import exp

from sqlagent.conversation.follow_ups.parts import Part
from sqlagent.conversation.follow_ups.wording import COUNT, number
from sqlagent.core.words import content_stems, stems
from sqlagent.sql.data import Data
from sqlagent.sql.query import Query

_OF_THOSE = r"(?: (?:ones?|rows?|results?))?(?: (?:of|among|from) (?:those|them|these|that|the list))?"
_WHICH = r"(?:which|what|who) (?:ones? |of (?:those|them|these) )?(?:is|are|was|were|has|had)"
_SHOW = rf"(?:(?:show|give|list|keep|{_WHICH})(?: me)? )?(?:the )?"
_LOW = "bottom|lowest|smallest|least|fewest|worst"
_RANK = re.compile(
    rf"{_SHOW}(?:(?P<before>{COUNT}) )?(?P<end>top|highest|largest|biggest|most|best|first|last|{_LOW})"
    rf"(?: (?P<after>{COUNT}))?{_OF_THOSE}|{_SHOW}(?P<bare>{COUNT}){_OF_THOSE}",
    re.I,
)
_ORDINALS = ("second", "third", "fourth", "fifth")
_NTH = re.compile(rf"{_SHOW}({'|'.join(_ORDINALS)})(?: highest| best| place)?{_OF_THOSE}", re.I)
_SORT = re.compile(
    r"(?:(?:sort|order|rank)(?:ed)?(?: it| them| that| those| these)?(?: by (?P<key>.+?))?,? ?)?(?:in )?"
    r"(?P<way>(?:a|de)sc(?:ending)?|alphabetical(?:ly)?|revers\w+|(?:high|low|larg|small|bigg)est (?:first|to \w+))?"
    r"(?: (?:the )?order)?",
    re.I,
)
_COUNT = re.compile(
    r"how many(?: of (?:them|those))?(?: (?:is|are|was|were) (?:that|those|there|they|it))?(?: in total)?"
    r"|count (?:them|those)",
    re.I,
)
_FIGURES = {"average": exp.Avg, "mean": exp.Avg, "total": exp.Sum, "sum": exp.Sum, "max": exp.Max, "min": exp.Min}
_FIGURE = re.compile(
    rf"(?:what(?:'s| is| was) )?(?:the |their |in |on )?({'|'.join(_FIGURES)})(?:imum)?{_OF_THOSE}", re.I
)
_ADD = re.compile(
    r"(?:(?:add|include|with)(?: the| their| its| his| her)?|(?:show(?: me)? )?(?:their|its|his|her)) (.+)", re.I
)


def edited(sql: str, words: str, data: Data) -> str | None:
    query = Query(sql, data)
    if not isinstance(query.tree, exp.Select) or not words:
        return None
    rules = {_RANK: _rank, _NTH: _nth, _SORT: _sort, _COUNT: _count, _FIGURE: _figure, _ADD: _add}
    for pattern, edit in rules.items():
        if found := pattern.fullmatch(words):
            select = edit(query, query.tree, found)
            return select.sql(query.dialect) if select else None
    return None


def is_edit(words: str) -> bool:
    return any(pattern.fullmatch(words) for pattern in (_RANK, _SORT, _COUNT, _FIGURE))


def is_ranking(words: str) -> bool:
    return bool(_RANK.fullmatch(words))


def swapped(sql: str, old: Part, new: Part, data: Data) -> str | None:
    """The query with one stored value or one year in the place of another."""
    query = Query(sql, data)
    texts = [node for node in query.tree.find_all(exp.Literal) if node.is_string]
    if old.kind == "period":
        if not all(re.fullmatch(r"\d{4}", part.text) for part in (old, new)):
            return None
        dated = [node for node in query.tree.find_all(exp.Literal) if re.match(r"(19|20)\d\d($|-)", node.name)]
        if [node.name for node in dated] != [old.text]:
            return None
        dated[0].set("this", new.text)
        return query.tree.sql(query.dialect)
    held = [node for node in texts if node.name in {value for _, _, value in old.places}]
    field = query.field(held[0].parent.this) if len(held) == 1 and isinstance(held[0].parent, exp.EQ) else None
    values = [v for table, column, v in new.places if field and v and str(field) == f"{table}.{column}"]
    if len(values) != 1:
        return None
    held[0].set("this", values[0])
    return query.tree.sql(query.dialect)


def narrowed(sql: str, new: Part, data: Data) -> str | None:
    """A plain query that also tests one stored value, where just one of its own columns can hold it."""
    query = Query(sql, data)
    select = query.tree
    if not isinstance(select, exp.Select) or len(query.selects()) > 1 or select.find(exp.Window, exp.Case, exp.Div):
        return None
    if any(join.side for join in select.args.get("joins") or []):
        return None
    held = [(s, c, v) for s in query.sources(select) for t, c, v in new.places if v and s.table and s.table.name == t]
    used = [(field.source, field.column.name) for field in map(query.field, query.columns()) if field]
    held = [each for each in held if each[:2] in used] or held
    if len(held) != 1:
        return None
    column, value = query.column_of(*held[0][:2]), held[0][2]
    test = exp.or_(column.neq(value), column.is_(exp.null())) if new.denied else column.eq(value)
    return select.where(test).sql(query.dialect)


def with_groups_shown(sql: str, data: Data) -> str:
    """Asked for two groupings, a small model may show only one."""
    query = Query(sql, data)
    select = query.tree
    if not isinstance(select, exp.Select) or not select.args.get("group") or select.is_star:
        return sql
    shown = [query.field(output.unalias()) for output in select.expressions]
    keys = [(key, query.field(key)) for key in select.args["group"].expressions]
    unseen = [key.copy() for key, f in keys if f and f not in shown and not f.table.is_key(f.column.name)]
    return select.select(*unseen).sql(query.dialect) if unseen else sql


def _rank(query: Query, select: exp.Select, said: re.Match[str]) -> exp.Select | None:
    end, count = (said["end"] or "").lower(), number(said["before"] or said["after"] or said["bare"] or "1")
    limit, order = select.args.get("limit"), select.args.get("order")
    held = int(limit.expression.name) if limit and limit.expression and limit.expression.is_int else None
    among = bool(re.search(r"\b(of|among|from)\b", said[0], re.I))
    if select.args.get("offset") or (limit and held is None) or not count:
        return None
    if end in ("", "first"):
        return select.limit(min(count, held) if among and held else count) if end or limit else None
    first = query.expand(order.expressions[0].this) if order else None
    if end == "last":
        if not order or first is None:
            return None
        key, descending = first, not order.expressions[0].args.get("desc")
    else:
        figures = _figures(query, select)
        ranked = first is not None and (first.find(exp.AggFunc) or first in figures)
        if not ranked and len(figures) != 1:
            return None
        key, descending = first if first and ranked else figures[0], not re.fullmatch(_LOW, end)
    outer = _ordered(query, select, key, descending, within=bool(limit) and (among or end == "last"))
    return outer.limit(count) if outer else None


def _nth(query: Query, select: exp.Select, said: re.Match[str]) -> exp.Select | None:
    return select.limit(1).offset(_ORDINALS.index(said[1].lower()) + 1) if select.args.get("order") else None


def _sort(query: Query, select: exp.Select, said: re.Match[str]) -> exp.Select | None:
    way, order, figures = (said["way"] or "").lower(), select.args.get("order"), _figures(query, select)
    labels = [output.unalias() for output in select.expressions if output.unalias() not in figures]
    descending = bool(re.match("desc|high|larg|bigg", way))
    if said["key"]:
        wanted = set(content_stems(said["key"]))
        keys = [o.unalias() for o in select.expressions if wanted and wanted <= set(stems(query.text(o)))]
        keys = keys or (labels if said["key"].lower() == "name" else _columns(query, select, said["key"]))
        descending |= not way and len(keys) == 1 and bool(keys[0].find(exp.AggFunc))
    elif way.startswith("revers"):
        keys = [query.expand(each.this) for each in order.expressions] if order else []
        descending = bool(order) and not select.args["order"].expressions[0].args.get("desc")
    else:
        keys = labels[:1] if way.startswith("alpha") else figures
    return _ordered(query, select, keys[0], descending, bool(select.args.get("limit"))) if len(keys) == 1 else None


def _count(query: Query, select: exp.Select, said: re.Match[str]) -> exp.Select | None:
    if _is_one_figure(select):
        return None
    return exp.select(exp.alias_(exp.Count(this=exp.Star()), "count")).from_(_inner(select)[0])


def _figure(query: Query, select: exp.Select, said: re.Match[str]) -> exp.Select | None:
    kind, figures = _FIGURES[said[1].lower()], _figures(query, select)
    if len(figures) != 1:
        return None
    calls, heading = list(figures[0].find_all(exp.AggFunc)), said[1].lower()
    place = [output.unalias() for output in select.expressions].index(figures[0])
    if _is_one_figure(select):
        # The average of a sum of products would be that of the lines, which is seldom what is meant.
        if len(calls) != 1 or isinstance(calls[0], exp.Count) or not query.field(calls[0].this):
            return None
        calls[0].replace(kind(this=calls[0].this))
        select.expressions[place].replace(exp.alias_(select.expressions[place].unalias().copy(), heading))
        return select
    adds_up = all(isinstance(call, exp.Sum | exp.Count) and not call.find(exp.Distinct) for call in calls)
    if len(calls) > 1 or not adds_up:
        return None
    inner, names = _inner(select)
    return exp.select(exp.alias_(kind(this=names[place]), heading)).from_(inner)


def _add(query: Query, select: exp.Select, said: re.Match[str]) -> exp.Select | None:
    found = [_columns(query, select, name) for name in re.split(r",? and (?:their )?|, ", said[1])]
    if not all(len(each) == 1 for each in found) or select.args.get("distinct") or _is_one_figure(select):
        return None
    columns = [each[0] for each in found]
    return (select.group_by(*columns) if select.args.get("group") else select).select(*columns)


def _columns(query: Query, select: exp.Select, name: str) -> list[exp.Expr]:
    """The columns of that name which have one value in each row of the result."""
    group, wanted = select.args.get("group"), set(content_stems(name)) - {"address"} or {"address"}
    grouped = [field for key in group.expressions if (field := query.field(query.expand(key)))] if group else []
    shown = [field.source for output in select.expressions if (field := query.field(output.unalias()))]
    found = []
    for source in query.sources(select):
        keys = {field.column.name for field in grouped if field.source is source}
        table = source.table
        if table and (not group or any(key and keys >= set(key) for key in (table.primary_key, *table.unique))):
            named = [c for c in table.columns if wanted in (set(stems(c.name)), set(stems(c.spoken)))]
            found += [(source in shown, query.column_of(source, column.name)) for column in named]
    return [column for own, column in found if own] or [column for _, column in found]


def _figures(query: Query, select: exp.Select) -> list[exp.Expr]:
    outputs = [output.unalias() for output in select.expressions]
    fields = [(output, field) for output in outputs if (field := query.field(output))]
    plain = [output for output, f in fields if f.column.is_numeric and not f.table.is_key(f.column.name)]
    return [output for output in outputs if output.find(exp.AggFunc)] or plain


def _is_one_figure(select: exp.Select) -> bool:
    return not select.args.get("group") and any(output.find(exp.AggFunc) for output in select.expressions)


def _ordered(query: Query, select: exp.Select, key: exp.Expr, descending: bool, within: bool) -> exp.Select | None:
    """`within` keeps the rows that a limit chose."""
    if _is_one_figure(select) or (within and select.is_star):
        return None
    if within:
        outputs = [output.unalias() for output in select.expressions]
        inner, names = _inner(select if key in outputs else select.select(exp.alias_(key.copy(), "sort_key")))
        select, key = (
            exp.select(*names[: len(outputs)]).from_(inner),
            names[outputs.index(key) if key in outputs else -1],
        )
    return select.order_by(exp.Ordered(this=key.copy(), desc=descending or None, nulls_first=False), append=False)


def _inner(select: exp.Select) -> tuple[exp.Subquery, list[exp.Column]]:
    """The query as a table, and its columns, each under a name of its own."""
    select, names = select.copy(), list[exp.Column]()
    for place, output in enumerate(list(select.expressions), 1):
        name = output.args.get("alias") or (output.this if isinstance(output, exp.Column) else None)
        if not output.is_star and (not name or name.name.lower() in {each.name.lower() for each in names}):
            name = exp.to_identifier(f"value_{place}")
            output.replace(exp.alias_(output.unalias().copy(), name))
        names.append(exp.Column(this=name.copy() if name else exp.Star()))
    return select.subquery("earlier"), names
