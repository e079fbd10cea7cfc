"""The rows that a query's conditions let in. A sentence that does not name them is of all rows, and so is false."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from sqlagent.agents.claims.extent import sifts_within
from sqlagent.agents.claims.formulas import Formula, formula_of
from sqlagent.core.calendar import Span
from sqlagent.core.records import Outcome
from sqlagent.core.words import words
from sqlagent.sql.moments import period_form, written_date
from sqlagent.sql.query import Statement, conjuncts

_DATE = re.compile(r"([12]\d{3})(?:-(\d\d))?(?:-(\d\d))?(?:-?%|[ T]00:00:00)?")


@dataclass
class Scope:
    values: set[str] = field(default_factory=set)  # those that every row has, such as "Oslo"
    axes: set[str] = field(default_factory=set)  # the result's labels of which some were left out
    days: list[Span] | None = None  # None where no condition is on time
    can_be_told: bool = True  # False with any other condition, since no sentence can be held against that

    def covers(self, span: Span) -> bool:
        return self.days is None or any(each.first <= span.first and span.last <= each.last for each in self.days)


def scope_of(
    outcome: Outcome, statements: list[Statement], formulas: Mapping[str, Formula], label_names: Sequence[str]
) -> Scope:
    labels = {name: formulas[name] for name in label_names}
    figures = [each for name, each in formulas.items() if name not in labels]
    is_free = not outcome.roles and not outcome.query
    scope = Scope(can_be_told=bool(statements) or not outcome.sql)
    for statement in statements:
        if not outcome.roles and sifts_within(statement.tree):
            scope.can_be_told = False
        for clause, condition in _conditions(statement):
            days = days_of(condition)
            if days is None and (outcome.query or _leaves_figures_whole(condition, statement)):
                continue
            if is_free and not _narrows_all(clause, figures, statement):
                scope.can_be_told = False
            elif days is None:
                _add(scope, condition, _axis_of(condition, statement, labels))
            else:
                scope.days = days if scope.days is None else _shared(scope.days, days)
    if outcome.query:
        _add_asked(scope, outcome, labels)
    return scope


def _add_asked(scope: Scope, outcome: Outcome, labels: Mapping[str, Formula]) -> None:
    """The other conditions of a typed query's SQL are part of what its metrics mean."""
    asked = outcome.query or {}
    if "period" in asked and scope.days is None:
        scope.can_be_told = False
    for entry in asked.get("where", ()):
        try:
            condition = sqlglot.parse_one(entry, read="sqlite")  # it reads every style of quoting
        except SqlglotError:
            scope.can_be_told = False
            continue
        tested = {each.sql().lower() for each in condition.find_all(exp.Column)}
        axes = (name for name, each in labels.items() if tested in ({str(each.field).lower()}, {name.lower()}))
        is_of_figures = outcome.arrangement.is_sifted and bool(condition.find(exp.AggFunc))
        is_of_time = scope.days is not None and days_of(condition) is not None
        if not is_of_figures and not is_of_time:
            _add(scope, condition, next(axes, None))


def _add(scope: Scope, condition: exp.Expr, axis: str | None) -> None:
    value = _only_value(condition)
    if value:
        scope.values.add(value)
    elif axis:
        scope.axes.add(axis)
    else:
        scope.can_be_told = False


def _only_value(condition: exp.Expr) -> str:
    """The text that a column must equal."""
    if not isinstance(condition, exp.EQ | exp.In):
        return ""
    subject = condition.this.this if isinstance(condition.this, exp.Lower | exp.Upper) else condition.this
    values = condition.expressions if isinstance(condition, exp.In) else [condition.expression]
    is_plain = isinstance(subject, exp.Column) and len(values) == 1 and values[0].is_string
    return values[0].name if is_plain else ""


def _conditions(statement: Statement) -> Iterator[tuple[exp.Expr, exp.Expr]]:
    """Each with the WHERE or the JOIN that has it."""
    for clause in statement.tree.find_all(exp.Where, exp.Join):
        if isinstance(clause.parent, exp.Filter):  # that is part of a formula
            continue
        for condition in conjuncts(clause.args.get("on") if isinstance(clause, exp.Join) else clause):
            yield clause, condition


def _narrows_all(clause: exp.Expr, figures: list[Formula], statement: Statement) -> bool:
    """The condition of a subquery or of an outer join holds only for the figures that are read through it."""
    is_outer = isinstance(clause, exp.Join) and bool(clause.side or clause.kind in ("SEMI", "ANTI"))
    if not is_outer and any(clause.parent is each for each in _trunk(statement)):
        return True
    if not figures or not all(each.inputs for each in figures):
        return False
    read = [field.source.node for each in figures for field in each.inputs]
    if is_outer:
        return clause.text("side").upper() == "LEFT" and all(each is clause.this for each in read)
    return all(each.parent_select is clause.parent for each in read)


def _trunk(statement: Statement) -> list[exp.Select]:
    """The SELECTs that every row passes through: the last, and each that is the only source of one of these."""
    found: list[exp.Select] = []
    query: exp.Expr | None = statement.tree
    while isinstance(query, exp.Select) and not any(query is each for each in found):
        found.append(query)
        sources = statement.sources(query)
        query = sources[0].inner if len(sources) == 1 else None
    return found


def _axis_of(condition: exp.Expr, statement: Statement, labels: Mapping[str, Formula]) -> str | None:
    """The label that alone is tested."""
    tested = {formula_of(each, statement).field for each in condition.find_all(exp.Column)}
    return next((name for name, each in labels.items() if each.field and tested == {each.field}), None)


def _leaves_figures_whole(condition: exp.Expr, statement: Statement) -> bool:
    """A join, a choice among finished rows, or a test that what is shown has a value."""
    columns = list(condition.find_all(exp.Column))
    if isinstance(condition, exp.EQ) and all(isinstance(side, exp.Column) for side in condition.iter_expressions()):
        return statement.owners(columns[0]) != statement.owners(columns[1])
    query = statement.tree
    if not isinstance(query, exp.Select) or condition.parent_select is not query:
        return False
    shown = [formula_of(each, statement) for each in query.selects]
    tested = [formula_of(each, statement) for each in columns]
    if isinstance(condition, exp.Not) and isinstance(condition.this, exp.Is) and condition.this.right == exp.null():
        fields = {each.field for each in shown if each.field}
        return all(each.field in fields for each in tested)
    aggregates = any(each.find(exp.AggFunc) for each in query.selects)
    return bool(tested) and not aggregates and all(each.kind != "stored" for each in tested)


def days_of(condition: exp.Expr) -> list[Span] | None:
    """The days that a condition lets in, or None if it is not plainly on time."""
    condition = condition.unnest()
    if isinstance(condition, exp.And | exp.Or):
        left, right = days_of(condition.left), days_of(condition.right)
        if left is None or right is None:
            return None
        return _shared(left, right) if isinstance(condition, exp.And) else left + right
    if isinstance(condition, exp.Between):
        low, high = (_period(condition.args[end], condition.this) for end in ("low", "high"))
        return [Span(low.first, high.last)] if low and high else None
    is_comparison = isinstance(condition, exp.EQ | exp.Like | exp.GT | exp.GTE | exp.LT | exp.LTE)
    if not is_comparison or condition.args.get("negate"):
        return None
    period = _period(condition.expression, condition.this)
    if not period:
        return None
    bounded: dict[type[exp.Expr], Span] = {
        exp.GT: Span(period.last + timedelta(1), date.max),
        exp.GTE: Span(period.first, date.max),
        exp.LT: Span(date.min, period.first - timedelta(1)),
        exp.LTE: Span(date.min, period.last),
    }
    return [bounded.get(type(condition), period)]


def _period(value: exp.Expr, subject: exp.Expr) -> Span | None:
    """The year, month or day that is written. In `amount > 2000` there is none."""
    value = written_date(value)
    found = _DATE.fullmatch(value.name) if isinstance(value, exp.Literal) else None
    if not found:
        return None
    is_of_years = period_form(subject.this if isinstance(subject, exp.Cast) else subject) == "%Y"
    if found[0].isdigit() and not is_of_years and words(subject.name)[-1:] != ["year"]:
        return None
    try:
        first = date(*(int(part or 1) for part in found.groups()))
    except ValueError:
        return None
    if isinstance(subject, exp.DateTrunc | exp.TimestampTrunc):
        return Span.around(first, subject.text("unit").lower())
    return Span.around(first, "day" if found[3] else "month" if found[2] else "year")


def _shared(some: list[Span], others: list[Span]) -> list[Span]:
    spans = (Span(max(one.first, other.first), min(one.last, other.last)) for one in some for other in others)
    return list(dict.fromkeys(each for each in spans if each.first <= each.last))
