"""The values that a draft tests, as they are stored."""

from collections.abc import Sequence
from typing import Any

from sqlglot import exp

from sqlagent.core.catalog import ColumnProfile
from sqlagent.core.cells import is_number
from sqlagent.core.words import fold
from sqlagent.expert.reading.names import Scope
from sqlagent.expert.reading.trees import rewritten
from sqlagent.language.units import unit_ratio
from sqlagent.metrics.routes import Ref
from sqlagent.question.question import Question
from sqlagent.question.values import ValueIndex, ValueMatch

_FLAGS = ({"y", "yes", "t", "true", "1", "是"}, {"n", "no", "f", "false", "0", "否"})


def with_stored_values(scope: Scope, tree: exp.Expr, index: ValueIndex, question: Question) -> exp.Expr:
    named = [match for mention in question.values for match in mention.what]
    said = {each.what: question.text[each.end :] for each in question.numbers}
    tree = rewritten(tree, lambda node: _in_stored_unit(scope, node, said))
    tree = rewritten(tree, _Values(scope, index, named).stored)
    return rewritten(tree, lambda node: _keeping_blanks(scope, node))


def _in_stored_unit(scope: Scope, bound: exp.Expr, said: dict[float, str]) -> exp.Expr | None:
    """20% may be stored as 20 or as 0.2, a price in cents, and 15 tonnes in kilograms.

    `said` has each of the question's numbers, with the text that follows it.
    """
    ref = scope.ref(bound.parent.this) if bound.is_number and isinstance(bound.parent, exp.Predicate) else None
    if not ref:
        return None
    number, column = float(bound.name), ref.found_in(scope.data.catalog)[1]
    if number in said and (ratio := unit_ratio(said[number], column)):
        converted = number * float(ratio)
        return exp.convert(int(converted) if converted.is_integer() else converted)
    stored = [abs(float(each)) for each in scope.data.profile(ref.table, ref.column).common if is_number(each)]
    are_fractions = bool(stored) and max(stored) <= 1 and not set(stored) <= {0, 1}
    if number in said and column.in_cents and not scope.says("cents"):
        return exp.convert(round(number * 100))
    if number in said and number > 1 and are_fractions:
        return exp.convert(number / 100)
    is_scaled_down = number not in said and round(number * 100, 6) in said and stored and not are_fractions
    return exp.convert(round(number * 100, 6)) if is_scaled_down else None


class _Values:
    def __init__(self, scope: Scope, index: ValueIndex, named: Sequence[ValueMatch]) -> None:
        self._scope, self._index, self._named = scope, index, named
        self._by_phrase: dict[str, list[ValueMatch]] = {}
        for match in named:
            self._by_phrase.setdefault(fold(match.phrase), []).append(match)

    def stored(self, test: exp.Expr) -> exp.Expr | None:
        if isinstance(test, exp.Like) and self._scope.data.catalog.dialect not in ("sqlite", "mysql"):
            return exp.ILike(**test.args)
        if isinstance(test, exp.EQ | exp.NEQ) and isinstance(test.expression, exp.Null):
            is_blank = test.this.is_(exp.null())
            return is_blank if isinstance(test, exp.EQ) else is_blank.not_()
        if not isinstance(test, exp.EQ | exp.NEQ | exp.In | exp.Is):
            return None
        subject, *values = test.iter_expressions()
        ref = self._scope.ref(subject)
        if not ref or not values or not all(isinstance(each, exp.Literal | exp.Boolean) for each in values):
            return None
        written = [each.to_py() for each in values]
        spellings = [self._spellings(ref, each) for each in written]
        if not any(spellings) and (home := self._home(ref, written)):
            self._scope.guesses.append(str(ref))
            ref, spellings = home, [self._spellings(home, each) for each in written]
        stored = [value for given, found in zip(written, spellings, strict=True) for value in found or [given]]
        return _compared(self._scope.node(ref), stored, isinstance(test, exp.NEQ))

    def _spellings(self, ref: Ref, written: Any) -> list[Any]:
        column, profile = ref.found_in(self._scope.data.catalog)[1], self._scope.data.profile(ref.table, ref.column)
        if codes := [code for code, meaning in column.codes.items() if fold(meaning) == fold(str(written))]:
            return codes
        if isinstance(written, str) and (held := self._held(ref, written)):
            return held
        return [written] if written in profile.common and not isinstance(written, bool) else _flag(profile, written)

    def _held(self, ref: Ref, text: str) -> list[str]:
        matches = [*self._index.holding(text), *self._by_phrase.get(fold(text), [])]
        own = [each.value for each in matches if (each.table, each.column) == (ref.table, ref.column)]
        return [text] if text in own and len(text) < 3 else list(dict.fromkeys(own))  # a short code's case has meaning

    def _home(self, ref: Ref, written: list[Any]) -> Ref | None:
        """The column that holds them all, unless it has the same name: the value may truly be absent here."""
        named = {each.value for each in self._named}
        if not all(isinstance(each, str) and (len(each) > 2 or each in named) for each in written):
            return None
        holders = [{(each.table, each.column) for each in self._index.holding(text)} for text in written]
        places = [place for place in sorted(set.intersection(*holders)) if place[1] != ref.column or _is_name(ref)]
        own = [place for place in places if place[0] == ref.table]
        if len(own or places) != 1:
            return None
        table, column = (own or places)[0]
        return Ref(ref.start, ref.route, column) if own else Ref(table, (), column)


def _is_name(ref: Ref) -> bool:
    return ref.column.lower() in ("name", "title")


def _flag(profile: ColumnProfile, written: Any) -> list[Any]:
    """`true` for a column of 'Y' and 'N'."""
    side = next((each for each in _FLAGS if str(written).lower() in each), set())
    is_flag = all(str(value).lower() in _FLAGS[0] | _FLAGS[1] for value in profile.common)
    return [value for value in profile.common if str(value).lower() in side] if is_flag else []


def _compared(subject: exp.Expr, values: list[Any], denied: bool) -> exp.Expr:
    nodes = [exp.convert(value) for value in values]
    if len(nodes) == 1:
        return subject.neq(nodes[0]) if denied else subject.eq(nodes[0])
    return subject.isin(*nodes).not_() if denied else subject.isin(*nodes)


def _keeping_blanks(scope: Scope, test: exp.Expr) -> exp.Expr | None:
    """To leave out one value is not to leave out the rows with none."""
    denied = test.this.unnest() if isinstance(test, exp.Not) else None
    is_denial = isinstance(test, exp.NEQ) or (isinstance(test, exp.Like | exp.ILike) and test.args.get("negate"))
    compared = test if is_denial else denied if isinstance(denied, exp.EQ | exp.In | exp.Like | exp.ILike) else None
    if not compared or not (ref := scope.ref(compared.this)):
        return None
    values = list(compared.iter_expressions())[1:]
    are_values = all(isinstance(each, exp.Literal) and each.name not in ("", "0") for each in values)
    return exp.or_(test, compared.this.is_(exp.null())) if are_values and scope.may_be_blank(ref) else None
