"""A plain SELECT as a draft. Its joins are left out, since the compiler makes them better than a small model does."""

import re
from dataclasses import replace

from sqlglot import exp

from sqlagent.core.errors import QueryError
from sqlagent.core.words import is_identifier
from sqlagent.expert.reading.draft import NESTED, Draft, UnreadError, read_draft, with_whole_calls
from sqlagent.expert.reading.trees import call, rewritten
from sqlagent.sql.guard import guard
from sqlagent.sql.query import conjuncts

_PER = re.compile(r"(.*\bLIMIT \d+) PER ([\w.,() ]+)", re.IGNORECASE | re.DOTALL)  # the first rows of each group
_CLAUSES = {"expressions", "distinct", "from_", "joins", "where", "group", "having", "order", "limit"}


def read_select(sql: str) -> Draft:
    """Raises if a part of it has no sure place in a draft."""
    within_groups = _PER.fullmatch(sql)
    try:
        select = with_whole_calls(guard(within_groups[1] if within_groups else sql, "sqlite"))
    except QueryError as error:
        raise UnreadError(str(error)) from None
    source = select.args["from_"].this if select.args.get("from_") else None
    if isinstance(source, exp.Subquery):
        return _of_groups(select, source.this)
    clauses = {name for name, value in select.args.items() if value}
    if not isinstance(select, exp.Select) or not clauses <= _CLAUSES or select.find(exp.Window, exp.Exists):
        raise UnreadError("The query is no plain SELECT.")
    tables = _tables(select)
    for arrow in list(select.find_all(exp.JSONExtract)):  # a key is listed as `vet_id -> vet`, which a model may copy
        if isinstance(arrow.expression, exp.Column | exp.Dot):
            arrow.replace(arrow.expression)
    for inner in [each.this for each in select.find_all(exp.Subquery) if each.parent_select is select]:
        inner.replace(call(NESTED, exp.Literal.string(inner.sql("sqlite"))))
    per = read_draft(f"per {within_groups[2]}").per if within_groups else ()
    for column in (column for tree in (select, *per) for column in tree.find_all(exp.Column)):
        if column.table.lower() in tables:
            column.set("table", exp.to_identifier(tables[column.table.lower()]))
    links = [test for join in select.args.get("joins") or [] for test in conjuncts(join.args.get("on"))]
    tests = [*links, *conjuncts(select.args.get("where")), *conjuncts(select.args.get("having"))]
    groups = select.args["group"].expressions if select.args.get("group") else []
    order = select.args["order"].expressions if select.args.get("order") else []
    shown = tuple(each.unalias().copy() for each in select.expressions)
    by = tuple(_expanded(each, select) for each in groups)
    return Draft(
        shown=shown,
        by=by,
        where=tuple(_expanded(test, select) for test in tests if not _is_link(test, links) and test != exp.true()),
        order=tuple(exp.Ordered(this=_expanded(each.this, select), desc=bool(each.args.get("desc"))) for each in order),
        limit=_limit(select),
        per=per,
        distinct=bool(select.args.get("distinct")) or shown == by,
        tables=tuple(tables.values()),
        keys=tuple(side.name for test in tests if _is_link(test, links) for side in test.iter_expressions()),
    )


def _of_groups(outer: exp.Expr, inner: exp.Expr) -> Draft:
    """`SELECT COUNT(*) FROM (SELECT hirer … GROUP BY hirer HAVING …)`, or the mean of a figure over such groups."""
    groups = read_select(inner.sql("sqlite"))
    is_bare = {name for name, value in outer.args.items() if value} == {"expressions", "from_"}
    if not is_bare or len(outer.expressions) != 1 or len(groups.by) != 1 or groups.limit:
        raise UnreadError("The query is no plain SELECT.")
    figure = outer.expressions[0].unalias()
    if isinstance(figure, exp.Count) and isinstance(figure.this, exp.Star):
        counted = exp.Count(this=exp.Distinct(expressions=[groups.by[0].copy()]))
        return replace(groups, shown=(counted,), by=(), order=())
    outputs = {
        each.alias.lower(): shown for each, shown in zip(inner.expressions, groups.shown, strict=True) if each.alias
    }
    if isinstance(figure, exp.Avg) and figure.this.name.lower() in outputs and not inner.args.get("having"):
        return replace(groups, shown=(exp.Avg(this=outputs[figure.this.name.lower()].copy()),), order=())
    raise UnreadError("The query is no plain SELECT.")


def _tables(select: exp.Select) -> dict[str, str]:
    """By alias."""
    start, joins = select.args.get("from_"), select.args.get("joins") or []
    sources = [each.this for each in (start, *joins) if each]
    tables = {source.alias_or_name.lower(): source.name for source in sources if isinstance(source, exp.Table)}
    if len(set(tables.values())) < len(sources) or any(_keeps_unmatched(join, select) for join in joins):
        raise UnreadError("The query's joins say more than its keys do.")
    return tables


def _keeps_unmatched(join: exp.Join, select: exp.Select) -> bool:
    """An outer join that has a test of its own, that finds the rows with no match, or that counts 0 for them."""
    if not join.side:
        return False
    far_names = ("", join.alias_or_name.lower())  # a column with no table may be the far one's
    far = [column for column in select.find_all(exp.Column) if column.table.lower() in far_names]
    is_looked_for = any(isinstance(each.parent, exp.Is) for each in far)
    is_counted = any(each.find_ancestor(exp.Count) for each in (*far, *select.find_all(exp.Star)))
    return is_looked_for or is_counted or len(conjuncts(join.args.get("on"))) > 1


def _is_link(test: exp.Expr, links: list[exp.Expr]) -> bool:
    if not isinstance(test, exp.EQ) or not all(isinstance(side, exp.Column) for side in (test.this, test.expression)):
        return False
    has_joins = bool(test.parent_select and test.parent_select.args.get("joins"))
    is_botched_join = has_joins and test.this == test.expression and is_identifier(test.this.name)
    return is_botched_join or any(test is link for link in links) or test.this.table != test.expression.table


def _expanded(tree: exp.Expr, select: exp.Select) -> exp.Expr:
    """With each output's alias or number replaced by that output."""
    if tree.is_int and 0 < int(tree.name) <= len(select.expressions):
        return select.expressions[int(tree.name) - 1].unalias().copy()
    outputs = {each.alias.lower(): each.this for each in select.expressions if isinstance(each, exp.Alias)}

    def output(node: exp.Expr) -> exp.Expr | None:
        is_alias = isinstance(node, exp.Column) and not node.table and not node.find_ancestor(exp.AggFunc)
        return outputs[node.name.lower()].copy() if is_alias and node.name.lower() in outputs else None

    return rewritten(tree.copy(), output)


def _limit(select: exp.Select) -> int | None:
    limit = select.args.get("limit")
    if not limit:
        return None
    if not limit.expression or not limit.expression.is_int or limit.expression.to_py() < 1:
        raise UnreadError("The query's limit is no whole number.")
    return int(limit.expression.name)
