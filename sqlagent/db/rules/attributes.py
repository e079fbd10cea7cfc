"""A user's attributes become literals in a rule."""

import re
from collections.abc import Sequence

from sqlglot import exp

from sqlagent.core.catalog import Column, Table
from sqlagent.core.errors import HidingError
from sqlagent.db.rules.rule import Allowance, Attribute, Rule, Value

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.I)
_RANGES = (exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between)
_MATCHES = (exp.EQ, exp.NEQ, exp.In)


def fill(placeholder: exp.Placeholder, rule: Rule, tables: Sequence[Table], allowance: Allowance, dialect: str) -> None:
    """`tables` are the rule's own, and then those of its subqueries."""
    name, test = placeholder.name, placeholder.parent
    if allowance.attributes is not None and name not in allowance.attributes:
        raise HidingError(f"{allowance.place}: {allowance.name} has no attribute {name!r}, which {rule.place} needs.")
    given: Attribute | None = None if allowance.attributes is None else allowance.attributes[name]
    values = given if isinstance(given, tuple) else (given,)
    column = _compared_column(test, tables)
    # To SQLite every number is less than any text, and to MySQL a word is 0.
    needs_number = isinstance(test, _RANGES) or (dialect == "mysql" and isinstance(test, _MATCHES))
    if needs_number and column and column.is_numeric and any(map(_is_word, values)):
        raise HidingError(f"{allowance.place}: {name!r} must be a number, as {rule.place} holds it against one.")
    # Beside a number, MySQL makes numbers of any text. Beside text, it still compares numbers as numbers.
    may_meet_text = dialect == "mysql" and not column and bool(test and test.find(exp.Column))
    literals = [_literal(each, column, may_meet_text) for each in values]
    if isinstance(test, exp.In) and placeholder.arg_key != "this":
        listed = [*(each for each in test.expressions if each is not placeholder), *literals]
        test.replace(exp.In(this=test.this, expressions=listed) if listed else exp.paren(exp.condition("1 = 0")))
    elif isinstance(given, tuple):
        raise HidingError(f"{allowance.place}: {name!r} is a list, so {rule.place} must have IN :{name}.")
    else:
        placeholder.replace(literals[0])


def _compared_column(test: exp.Expr | None, tables: Sequence[Table]) -> Column | None:
    side = next((each for each in test.iter_expressions() if isinstance(each, exp.Column)), None) if test else None
    if not side:
        return None
    is_inner = side.parent_select is not None
    nearest_first = [*tables[1:], tables[0]] if is_inner else tables[:1]
    return next((column for table in nearest_first if (column := table.column(side.name))), None)


def _is_word(value: Value | None) -> bool:
    return isinstance(value, str) and not _NUMBER.fullmatch(value)


def _literal(value: Value | None, column: Column | None, may_meet_text: bool) -> exp.Expr:
    if value is None:
        return exp.null()
    if isinstance(value, str):
        return exp.Literal.string(value)
    text = str(value).lower() if isinstance(value, bool) else f"{value:f}"
    if column and column.kind == "text":
        return exp.Literal.string(text)
    if isinstance(value, bool):
        return exp.Boolean(this=value)
    return exp.Literal.string(text) if may_meet_text else exp.paren(exp.Literal.number(text))
