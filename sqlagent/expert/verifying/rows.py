"""Rows that are repeated or lost by the way in which a query is built."""

from collections import Counter
from collections.abc import Iterator

from sqlglot import exp

from sqlagent.core.records import Rows
from sqlagent.core.words import content_stems, stems
from sqlagent.expert.brief import Brief
from sqlagent.expert.verifying.selected import fields_in, only_bare_outputs, plain_select, targets
from sqlagent.language.messages import say
from sqlagent.sql.checks.dependence import aggregates, row_key
from sqlagent.sql.checks.probes import any_group, fetch, reads_large
from sqlagent.sql.joins import equalities, points_at
from sqlagent.sql.query import Field, Query

_COMPARISONS = (exp.EQ, exp.GT, exp.GTE, exp.LT, exp.LTE)


def row_doubts(query: Query, result: Rows, brief: Brief) -> list[str]:
    doubts = list(_emptied(query, result, brief.asked))
    select = plain_select(query)
    if select is not None and select is query.tree:
        doubts += [*_repeats(query, select, result, brief), *_idle_joins(query, select, result, brief)]
    return doubts


def _emptied(query: Query, result: Rows, asked: str) -> Iterator[str]:
    """Plain conditions that find nothing are a true answer. Two queries that never meet are more often a slip."""
    if result.rows:
        return
    tests = (test for test in query.tree.find_all(*_COMPARISONS) if not test.find_ancestor(exp.Not))
    if query.tree.find(exp.Intersect):
        yield say(asked, "empty_intersection")
    elif any(isinstance(test.right.unnest(), exp.Select) for test in tests):
        yield say(asked, "empty_comparison")


def _repeats(query: Query, select: exp.Select, result: Rows, brief: Brief) -> Iterator[str]:
    """Two people may share a name, so equal rows are suspect only where they are one thing twice."""
    if select.args.get("group") or len(set(map(repr, result.rows))) == len(result.rows):
        return
    bare = only_bare_outputs(query, select)
    sources = list({field.source for field in fields_in(query, *select.expressions)})
    if "distinct" in brief.cues:
        yield say(brief.asked, "repeats_for_distinct")
    elif bare and all(map(targets, bare)):
        yield say(brief.asked, "repeated_rows", table=targets(bare[0])[0].table)
    elif len(sources) == 1 and sources[0].table and select.args.get("joins"):
        key = row_key(query, sources[0])
        if key and any_group(query, select, "COUNT(*) > 1", key):
            yield say(brief.asked, "repeated_rows", table=sources[0].table.name)


def _idle_joins(query: Query, select: exp.Select, result: Rows, brief: Brief) -> Iterator[str]:
    """A finer table that is only joined, that the question does not speak of, and without which the rows differ."""
    is_a_test_of_existence = select.find(exp.Distinct) is not None
    if is_a_test_of_existence or brief.history or brief.terms or brief.notes:
        return
    if result.truncated or reads_large(query, select):
        return
    joined = [(e.node, *pair) for e in equalities(query, select) for pair in ((e.left, e.right), (e.right, e.left))]
    links = [(test, child, parent) for test, child, parent in joined if points_at(child, parent)]
    counts = any(isinstance(call, exp.Count) for call in aggregates(select))
    for test, child, parent in links:
        is_read = sum(field.source is child.source for field in fields_in(query, select)) > 1
        has_sibling = sum(other.source is parent.source for _, _, other in links) > 1
        is_what_is_counted = counts and not has_sibling
        if is_read or is_what_is_counted or _is_spoken_of(child, parent, brief.asked):
            continue
        variant = _without(select, test, child)
        rows = fetch(query, query.text(variant), len(result.rows) + 1) if variant else None
        if rows is not None and Counter(map(repr, rows)) != Counter(map(repr, result.rows)):
            yield say(brief.asked, "idle_join", table=child.table.name)


def _is_spoken_of(child: Field, parent: Field, asked: str) -> bool:
    own = set(content_stems(f"{child.table.name} {child.column.name}"))
    parents = set(stems(f"{parent.table.name} {parent.column.name}"))
    return not (own - parents).isdisjoint(stems(asked))


def _without(select: exp.Select, test: exp.Expr, child: Field) -> exp.Select | None:
    """The query without a table, where `test` is the whole condition of an inner join to it."""
    join = test.parent
    if not isinstance(join, exp.Join) or join.side:
        return None
    variant = select.copy()
    removed = variant.args["joins"][join.index].pop()
    if join.this is child.source.node:
        return variant
    if join.index == 0:
        variant.set("from_", exp.From(this=removed.this))
        return variant
    return None
