"""Conditions, compared by the values that they let through: `NOT x IN (1, 2)` is `x <> 1 AND x <> 2`."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import ceil, floor, isfinite, prod
from typing import Any

from sqlglot import exp

from sqlagent.core.catalog import Column, ColumnProfile
from sqlagent.expert.matching.tracing import TooTangledError, Tracer
from sqlagent.sql.query import Field

Value = Fraction | str | None

_SIGNS: dict[type, str] = {exp.EQ: "=", exp.NEQ: "<>", exp.GT: ">", exp.GTE: ">=", exp.LT: "<", exp.LTE: "<="}
_MIRRORED = {">": "<", ">=": "<=", "<": ">", "<=": ">="}
_TESTS: dict[str, Callable[[Any, Any], bool]] = {"=": operator.eq, "<>": operator.ne, ">": operator.gt}
_TESTS |= {">=": operator.ge, "<": operator.lt, "<=": operator.le}
_FALSE, _NULL, _TRUE = 0, 1, 2  # so that AND is the least of its parts, and OR the greatest
_MOST_ROWS = 20_000
_HAIR = Fraction(1, 10**9)


@dataclass(frozen=True)
class Subject:
    """What is tested: a column, or an expression that is taken as a whole."""

    text: str
    column: Column | None = field(default=None, compare=False)
    seen: ColumnProfile | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Condition:
    sign: str  # a comparison, "is null", "and", "or", "not" or "is true"
    parts: tuple["Condition", ...] = ()
    subject: Subject | None = None
    value: Value = None

    @property
    def tests(self) -> list["Condition"]:
        return [self] if self.subject else [test for part in self.parts for test in part.tests]

    @property
    def subjects(self) -> set[Subject]:
        return {test.subject for test in self.tests if test.subject}

    def split(self, sign: str = "and") -> list["Condition"]:
        return [each for part in self.parts for each in part.split(sign)] if self.sign == sign else [self]

    def truth(self, row: Mapping[Subject, Value]) -> int:
        if self.subject:
            return self._tested(row[self.subject])
        truths = [part.truth(row) for part in self.parts]
        if self.sign == "not":
            return _TRUE - truths[0]
        if self.sign == "is true":
            return _TRUE if truths[0] == _TRUE else _FALSE
        return min(truths, default=_TRUE) if self.sign == "and" else max(truths)

    def _tested(self, held: Value) -> int:
        if self.sign == "is null":
            return _TRUE if held is None else _FALSE
        if held is None:
            return _NULL
        holds = _TESTS[self.sign]((isinstance(held, str), held), (isinstance(self.value, str), self.value))
        return _TRUE if holds else _FALSE


def all_of(parts: Sequence[Condition]) -> Condition:
    return Condition("and", tuple(parts))


def negated(condition: Condition) -> Condition:
    return Condition("not", (condition,))


def the_rest(condition: Condition) -> Condition:
    """Its opposite, with the rows for which it is NULL."""
    return negated(Condition("is true", (condition,)))


def unread(text: str) -> Condition:
    """One that equals only itself."""
    return Condition("=", subject=Subject(text), value=Fraction(1))


def read_condition(tracer: Tracer, written: exp.Expr) -> Condition:
    node = tracer.behind(written)
    if isinstance(node, Field):  # a flag
        return Condition("=", subject=subject_of(tracer, written), value=Fraction(1))
    if isinstance(node, exp.And | exp.Or | exp.Not):
        return Condition(node.key, tuple(read_condition(tracer, part) for part in node.iter_expressions()))
    if isinstance(node, exp.Coalesce) and [_value(tracer, each) for each in node.expressions] == [0]:
        return Condition("is true", (read_condition(tracer, node.this),))
    found = _predicate(tracer, node)
    if not found:
        return unread(tracer.text(node))
    return negated(found) if node.args.get("negate") else found


def subject_of(tracer: Tracer, node: exp.Expr) -> Subject:
    found = tracer.behind(node)
    if isinstance(found, Field):
        return Subject(str(found), found.column, tracer.profile(found))
    return Subject(tracer.text(node))


def implies(one: Condition, other: Condition) -> bool:
    """Whether every possible row that meets the one meets the other."""
    if set(other.split()) <= set(one.split()):
        return True
    one = all_of([part for part in one.split() if part.subjects & other.subjects])
    return all(second for first, second in _outcomes(one, other, _possible_values) if first)


def plainly_differ(one: Condition, other: Condition) -> bool:
    """Whether they disagree on a value that is stored, or that one of them names."""
    are_columns = all(subject.column for subject in one.subjects | other.subjects)
    return are_columns and any(first != second for first, second in _outcomes(one, other, _known_values))


def beyond(found: Sequence[Condition], wanted: Condition) -> frozenset[Condition] | None:
    """The other conditions, if some of those found add up to just the one that is wanted."""
    own = [each for each in found if implies(wanted, each)]
    return frozenset(found) - set(own) if implies(all_of(own), wanted) else None


def _predicate(tracer: Tracer, node: exp.Expr) -> Condition | None:
    if isinstance(node, exp.Is) and isinstance(node.expression, exp.Null):
        return Condition("is null", subject=subject_of(tracer, node.this))
    if isinstance(node, exp.Is) and isinstance(node.expression, exp.Boolean):
        inner = read_condition(tracer, node.this)
        return Condition("is true", (inner if node.expression.this else negated(inner),))
    if sign := _SIGNS.get(type(node)):
        as_written = _comparison(tracer, node.this, sign, node.expression)
        return as_written or _comparison(tracer, node.expression, _MIRRORED.get(sign, sign), node.this)
    if isinstance(node, exp.Between):
        joiner, sides = "and", [(">=", node.args["low"]), ("<=", node.args["high"])]
    elif isinstance(node, exp.In) and node.expressions:
        joiner, sides = "or", [("=", each) for each in node.expressions]
    else:
        return None
    parts = [_comparison(tracer, node.this, sign, value) for sign, value in sides]
    return Condition(joiner, tuple(filter(None, parts))) if all(parts) else None


def _comparison(tracer: Tracer, tested: exp.Expr, sign: str, literal: exp.Expr) -> Condition | None:
    value, node = _value(tracer, literal), tracer.behind(tested)
    if value is None:
        return None
    if isinstance(node, exp.Div) and isinstance(value, Fraction):  # cents / 100.0 >= 5
        divisor = _value(tracer, node.expression)
        if isinstance(divisor, Fraction) and divisor > 0:
            tested, value = node.this, value * divisor
    subject = subject_of(tracer, tested)
    if isinstance(value, str) and value.isdecimal() and subject.column and subject.column.is_numeric:
        value = Fraction(value)
    return Condition(sign, subject=subject, value=value)


def _value(tracer: Tracer, written: exp.Expr) -> Value:
    node = tracer.behind(written)
    if isinstance(node, exp.Mul):  # 5 * 100
        left, right = _value(tracer, node.this), _value(tracer, node.expression)
        return left * right if isinstance(left, Fraction) and isinstance(right, Fraction) else None
    if isinstance(node, Field) or not (node.is_number or node.is_string or isinstance(node, exp.Boolean)):
        return None
    return _as_value(node.to_py())


def _as_value(held: object) -> Value:
    if isinstance(held, int):
        return Fraction(held)
    if isinstance(held, float | Decimal) and isfinite(held):
        return Fraction(str(held))
    return str(held)


def _outcomes(
    one: Condition, other: Condition, values_of: Callable[[Subject, set[Value]], set[Value]]
) -> Iterator[tuple[bool, bool]]:
    """Whether each of the two holds, for every combination of values."""
    named: dict[Subject, set[Value]] = {subject: set() for subject in one.subjects | other.subjects}
    for test in (*one.tests, *other.tests):
        if test.subject and test.value is not None:
            named[test.subject].add(test.value)
    choices = [values_of(subject, values) for subject, values in named.items()]
    if prod(map(len, choices)) > _MOST_ROWS:
        raise TooTangledError
    for values in product(*choices):
        row = dict(zip(named, values, strict=True))
        yield one.truth(row) == _TRUE, other.truth(row) == _TRUE


def _possible_values(subject: Subject, named: set[Value]) -> set[Value]:
    """Those that are named, and one on either side of each."""
    column, seen = subject.column, subject.seen
    values: set[Value] = set()
    for value in named or {Fraction(0)}:
        if not isinstance(value, Fraction):
            values |= {"", value, f"{value}\0"}
        elif column and column.kind == "boolean":
            values |= {Fraction(0), Fraction(1)}
        elif column and column.kind == "integer":
            values |= {Fraction(whole) for whole in range(ceil(value) - 1, floor(value) + 2)}
        else:
            values |= {value - _HAIR, value, value + _HAIR}
    is_filled = column and seen and (not column.nullable or (seen.complete and not seen.nulls))
    return values if is_filled else values | {None}


def _known_values(subject: Subject, named: set[Value]) -> set[Value]:
    assert subject.seen
    stored = {_as_value(each) for each in subject.seen.common}
    return named | stored | ({None} if subject.seen.nulls else set())
