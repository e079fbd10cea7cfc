"""Whether a query tests what a filter does."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp

from sqlagent.expert.matching.conditions import Condition, all_of, beyond, negated, read_condition, the_rest
from sqlagent.expert.matching.tracing import Tracer
from sqlagent.expert.matching.verdicts import Asked, Verdict, contradicts, defining_query, needed_columns, used_columns
from sqlagent.knowledge.records import Filter
from sqlagent.sql.query import Query

_CONDITIONS = (exp.Predicate, exp.Connector, exp.Not)


@dataclass(frozen=True)
class _Place:
    """A condition somewhere in a query."""

    condition: Condition
    is_negated: bool = False  # as within NOT EXISTS
    keeps_both: bool = False  # it labels rows, and drops none


def judge_filter(query: Query, term: Filter, denied: bool, asked: Asked) -> Verdict:
    defined = defining_query(query.data, term.table, term.sql)
    wanted = read_condition(Tracer(defined), defined.tree.expressions[0])
    places = list(_places(Tracer(query)))
    denials = {each for place in places for each in _denials(place, wanted)}
    if denied in denials:
        return Verdict.COMPUTED
    # In any other query, a later step may turn the rows round again.
    is_plain = len(query.selects()) == 1 and not any(join.side for join in query.tree.find_all(exp.Join))
    is_plain = is_plain and not query.tree.find(exp.Having, exp.Sub)
    if denials:
        is_reversed = is_plain if denied else not asked.may_deny
        return Verdict.IGNORED if is_reversed else Verdict.UNSURE
    tested = used_columns(query, tested=True)
    if tested.isdisjoint(used_columns(defined)) or not needed_columns(query.data, term.table, term.sql) <= tested:
        return Verdict.IGNORED
    related = [place for place in places if place.condition.subjects & wanted.subjects]
    meant = negated(wanted) if denied else wanted
    differs = all(contradicts(place.condition.split(), meant, asked) for place in related)
    return Verdict.IGNORED if related and differs else Verdict.UNSURE


def _denials(place: _Place, wanted: Condition) -> Iterator[bool]:
    """False if the place picks the filter's rows, and True if it picks the others."""
    for meant, is_opposite in ((wanted, False), (negated(wanted), True), (the_rest(wanted), True)):
        if _holds(place.condition, meant):
            yield is_opposite != place.is_negated
            if place.keeps_both:
                yield is_opposite == place.is_negated


def _holds(condition: Condition, wanted: Condition) -> bool:
    """Whether the wanted one is among its parts. An alternative on the same columns would widen it."""
    parts = condition.split()
    if beyond(parts, wanted) is not None:
        return True
    for part in parts:
        choices = part.split("or")
        own = [each for each in choices if each.subjects <= wanted.subjects]
        if own and len(own) < len(choices) and _holds(Condition("or", tuple(own)), wanted):
            return True
        if len(choices) > 1 and any(_holds(each, wanted) for each in choices if each not in own):
            return True
    return False


def _places(tracer: Tracer) -> Iterator[_Place]:
    for select in tracer.selects():
        is_negated = _is_negated(select)
        having = select.args.get("having")
        tests = [*tracer.row_tests(select), *([having.this] if having else [])]
        yield _Place(all_of([read_condition(tracer, test) for test in tests]), is_negated)
        for node in select.find_all(exp.If, exp.Filter, *_CONDITIONS):
            if node.parent_select is select and (test := _test_in(node)):
                is_label = not node.find_ancestor(exp.AggFunc) and not isinstance(node, exp.Filter)
                condition = read_condition(tracer, test)
                yield _Place(the_rest(condition) if _drops_rows(node) else condition, is_negated, is_label)


def _test_in(node: exp.Expr) -> exp.Expr | None:
    """The condition of a WHEN or a FILTER, or a whole condition that stands as a value."""
    if isinstance(node, exp.Filter | exp.If):
        test: exp.Expr = node.expression.this if isinstance(node, exp.Filter) else node.this
        return test
    around = node.find_ancestor(*_CONDITIONS, exp.If, exp.Where, exp.Join, exp.Having, exp.Select)
    return node if isinstance(around, exp.Select) else None


def _drops_rows(node: exp.Expr) -> bool:
    """As `WHEN late THEN 0` does."""
    return isinstance(node, exp.If) and node.args["true"] in (exp.Literal.number(0), exp.Null())


def _is_negated(select: exp.Expr) -> bool:
    node, is_negated = select, False
    while node.parent:
        is_taken_away = isinstance(node.parent, exp.Except) and node.arg_key == "expression"
        is_negated ^= is_taken_away or isinstance(node.parent, exp.Not)
        node = node.parent
    return is_negated
