"""Numbers that are taken out of JSON as text."""

import re
from collections.abc import Iterator
from decimal import Decimal

from sqlglot import exp

from sqlagent.core.cells import SURE_DIGITS
from sqlagent.sql.checks.fault import Fault
from sqlagent.sql.checks.probes import fetch, head_of
from sqlagent.sql.checks.storage import RANGES, operands
from sqlagent.sql.checks.types.origins import stored_field
from sqlagent.sql.query import Query

_EXTRACTS = (exp.JSONExtract, exp.JSONExtractScalar, exp.JSONBExtractScalar, exp.JSONValue)
_UNPARSED_EXTRACTS = ("json_unquote", "jsonb_extract_path_text")
_COMPUTE = (exp.Sum, exp.Avg, exp.Mul, exp.Div, exp.Add, exp.Sub, exp.Round)
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?")
_MOST_VALUES = 1_000


def json_number_as_text(query: Query) -> Iterator[Fault]:
    """`MAX(meta ->> 'seats')` of 9, 10 and 100 is '9'."""
    for value in filter(_is_extracted, query.tree.find_all(*_EXTRACTS, exp.Anonymous)):
        user = _user_of(value)
        sort_key = _sort_key(query, value)
        is_sorted = sort_key is not None or isinstance(user, (exp.Min, exp.Max, exp.Ordered, *RANGES))
        is_computed = _is_computed(query, user)
        if not (is_sorted or is_computed):
            continue
        texts = _texts(query, value)
        numbers = [text for text in texts if _NUMBER.fullmatch(text)]
        if not numbers or set(texts) - {*numbers, "null", ""}:
            continue
        bounds = [each.name for each in operands(user) if each.is_string] if isinstance(user, RANGES) else []
        if not all(map(_NUMBER.fullmatch, bounds)):
            continue
        if not is_computed and len(texts) < _MOST_VALUES and _sort_alike([*numbers, *bounds]):
            continue
        # A placeholder would be cast to 0. DISTINCT can sort only by what it shows.
        sorts_distinct = (sort_key is not None or isinstance(user, exp.Ordered)) and _is_distinct(value)
        is_exact = query.dialect == "postgres"
        keeps_digits = is_exact or all(_digits(number) <= SURE_DIGITS for number in (*numbers, *bounds))
        is_certain = numbers == texts and keeps_digits and not sorts_distinct
        right = exp.cast(value, "DECIMAL" if is_exact else "DOUBLE") if is_certain else None
        message = f"{query.text(value)} gives its numbers as text, which puts '9' after '10'."
        yield Fault("type_mismatch", message, sort_key or value, right)


def _is_extracted(node: exp.Expr) -> bool:
    return isinstance(node, _EXTRACTS) or (isinstance(node, exp.Anonymous) and node.name.lower() in _UNPARSED_EXTRACTS)


def _user_of(value: exp.Expr) -> exp.Expr:
    user = value.parent or value
    while isinstance(user, exp.Paren | exp.Distinct) and user.parent:
        user = user.parent
    return user


def _sort_key(query: Query, value: exp.Expr) -> exp.Expr | None:
    """What stands for it in ORDER BY. Only that is cast, so that '1.10' is still shown as it is."""
    order = value.parent_select.args.get("order") if value.parent_select else None
    keys = [item.this for item in order.expressions] if order else []
    return next((key for key in keys if query.expand(key).unnest() is value), None)


def _digits(number: str) -> int:
    return len(Decimal(number).as_tuple().digits)


def _is_computed(query: Query, user: exp.Expr) -> bool:
    """Whether it is used as a number, on an engine that would not take it for one."""
    if query.dialect == "mysql":
        return False
    if isinstance(user, _COMPUTE):
        return query.dialect != "sqlite"
    compares = isinstance(user, RANGES) or (isinstance(user, exp.EQ | exp.NEQ | exp.In) and query.dialect != "duckdb")
    return compares and any(each.is_number for each in user.iter_expressions())


def _is_distinct(node: exp.Expr) -> bool:
    return bool(node.parent_select and node.parent_select.args.get("distinct"))


def _texts(query: Query, value: exp.Expr) -> list[str]:
    """Some of what it gives. There are none where the engine gives numbers."""
    columns = list(value.find_all(exp.Column))
    field = stored_field(query, columns[0]) if len(columns) == 1 else None
    if not field:
        return []
    stored = query.column_of(field.source, field.column.name).this
    alone = value.transform(lambda node: exp.Column(this=stored) if isinstance(node, exp.Column) else node)
    rows = head_of(query.data, field.table, field.column.name)
    found = fetch(query, f"SELECT DISTINCT {query.text(alone)} FROM {rows} LIMIT {_MOST_VALUES}", _MOST_VALUES)
    return [text for (text,) in found or () if isinstance(text, str)]


def _sort_alike(numbers: list[str]) -> bool:
    return sorted(numbers) == sorted(numbers, key=float)
