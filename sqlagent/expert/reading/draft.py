"""What a model says a phrase means, cut into the parts of a query. No name has been looked up yet.

    show share(count(visit) if visit.status = 'missed') by pet.species
    when visit.seen_on since 2021-Q2
    order count(visit) desc top 3 per owner.town

A strict grammar makes a small model write nonsense, so the same parts are also taken under SQL's keywords, in any
order, and more than once.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError

from sqlagent.core.errors import QueryError
from sqlagent.sql.query import conjuncts

ONLY = "only_if"  # `x if test` is parsed as a call of this function
NESTED = "nested_query"  # and a query in brackets as a call of this one, with its text

_PERIOD = r"\d{4}-(?:\d\d?|[QH]\d)(?:-\d\d?)?(?!\w)"
_TOKEN = re.compile(
    rf"""'(?:[^']|'')*'|"[^"]*"|`[^`]*`|{_PERIOD}|\d+(?:\.\d+)?(?!\w)|\w+(?:\.(?:\w+|\*))*|<>|[<>!=]=|\|\||\S"""
)
_RELATIONS = {"during": "in", "since": ">=", "before": "<", "after": ">", "until": "<=", "outside": "not in"}
_RELATIONS |= {"active": "glob"}  # any operator that nothing else uses
_MEMBERSHIPS = {"=": ["in"], "in": ["in"], "<>": ["not", "in"], "!=": ["not", "in"]}
_AFTER_A_PERIOD = ("and", "or", "to", ")", ",", "by", "where", "order", "top", "show", "per")
_CLAUSES = {
    **dict.fromkeys(("show", "select"), "show"),
    **dict.fromkeys(("by", "group by", "group"), "by"),
    **dict.fromkeys(("where", "having"), "where"),
    **dict.fromkeys(("order", "order by", "sort", "sort by"), "order"),
    **dict.fromkeys(("top", "limit"), "top"),
    "per": "per",
    "from": "from",
}
_PARTS = ("shown", "by", "where", "order", "per")
_FULL_WIDTH = str.maketrans("，（）＝＜＞", ",()=<>")

Tokens = list[str]


class UnreadError(QueryError):
    """The reply says more than a typed query can, or is not the notation at all."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "unread")


@dataclass(frozen=True)
class Draft:
    shown: tuple[exp.Expr, ...] = ()
    by: tuple[exp.Expr, ...] = ()
    where: tuple[exp.Expr, ...] = ()  # all must hold
    order: tuple[exp.Ordered, ...] = ()
    limit: int | None = None
    per: tuple[exp.Expr, ...] = ()
    distinct: bool = False
    tables: tuple[str, ...] = ()  # those that it says it reads
    keys: tuple[str, ...] = ()  # the columns that it joins them by

    @property
    def expressions(self) -> tuple[exp.Expr, ...]:
        return *self.shown, *self.by, *self.where, *self.order, *self.per

    def plus(self, other: "Draft") -> "Draft":
        parts = {name: tuple(dict.fromkeys((*getattr(self, name), *getattr(other, name)))) for name in _PARTS}
        tables, distinct = (*self.tables, *other.tables), self.distinct or other.distinct
        return Draft(**parts, limit=self.limit or other.limit, distinct=distinct, tables=tables)

    def changed(self, change: Callable[[exp.Expr], exp.Expr]) -> "Draft":
        """With `change` made to a copy of each expression."""
        parts: dict[str, Any] = {name: tuple(change(tree.copy()) for tree in getattr(self, name)) for name in _PARTS}
        return replace(self, **parts)


def read_draft(reply: str) -> Draft:
    parts: dict[str, list[Tokens]] = defaultdict(list)
    for clause, tokens in _clauses(_tokens(reply)):
        parts[clause] += [tokens] if tokens else []
    shown = [item for tokens in parts["show"] for item in _items(tokens)]
    return Draft(
        shown=tuple(_parsed(_without(item, "distinct")).unalias() for item in shown),
        by=tuple(_parsed(item) for tokens in parts["by"] for item in _items(tokens)),
        where=tuple(test for tokens in parts["where"] for item in _items(tokens) for test in _tests(item)),
        order=tuple(_sort(item) for tokens in parts["order"] for item in _items(tokens)),
        limit=_limit(parts["top"]),
        per=tuple(_parsed(item) for tokens in parts["per"] for item in _items(tokens)),
        distinct=any(item[0].lower() == "distinct" for item in shown),
        tables=tuple(_table(item) for tokens in parts["from"] for item in _items(tokens)),
    )


def _tests(tokens: Tokens) -> list[exp.Expr]:
    tree = _parsed(tokens)
    if isinstance(tree, exp.Alias):  # as a word that is left over after a condition is read
        raise UnreadError(f"“{tree.alias}” has no place in a condition.")
    return conjuncts(tree)


def _tokens(reply: str) -> Tokens:
    tokens = [_plain(token) for token in _TOKEN.findall(reply.replace("```", "").strip().rstrip(";"))]
    if tokens and tokens[0].lower() == "when":
        tokens = ["where", *("between" if token.lower() == "from" else token for token in tokens[1:])]
    # The tables are listed as `seen_on date`, which a model may copy.
    copied = [place for place in range(2, len(tokens)) if tokens[place] == "date" and _is_name(tokens[place - 1])]
    return _with_lists(_with_periods([token for place, token in enumerate(tokens) if place not in copied]))


def _plain(token: str) -> str:
    if re.fullmatch(_PERIOD, token):
        return f"'{token}'"
    return token if token[0] in "'\"`" else token.translate(_FULL_WIDTH)


def _is_name(token: str) -> bool:
    is_keyword = token.lower() in (*_CLAUSES, "and", "or", "not", "if", "as", "distinct")
    return not is_keyword and token.replace(".", "_").isidentifier()


def _with_lists(tokens: Tokens) -> Tokens:
    """`= 'cat' or 'dog'` becomes an IN, and so does `'cat'|'dog'`, which is how the tables list values."""
    written, rest = list[str](), list(tokens)
    while rest:
        values = [rest.pop(0)]
        while values[0].startswith("'") and _starts_with_another_text(rest):
            values.append(rest[1])
            del rest[:2]
        listed = [token for value in values for token in (",", value)][1:]
        if values[1:] and written and written[-1].lower() in _MEMBERSHIPS:
            written[-1:] = [*_MEMBERSHIPS[written[-1].lower()], "(", *listed, ")"]
        else:
            written += listed
    return written


def _starts_with_another_text(tokens: Tokens) -> bool:
    return len(tokens) > 1 and tokens[0].lower() in ("or", "|") and tokens[1].startswith("'")


def _with_periods(tokens: Tokens) -> Tokens:
    """`during last year` becomes `in 'last year'`, and `during 2020 to 2021` a BETWEEN."""
    written, rest = list[str](), list(tokens)
    while rest:
        token = rest.pop(0)
        if token.lower() == "to" and written[1:] and written[-2] in ("in", "between"):
            written[-2:] = ["between", written[-1], "and", _period(rest)]
        elif token.lower() in _RELATIONS and written and rest and written[-1].lower() not in _CLAUSES:
            written += [*_RELATIONS[token.lower()].split(), _period(rest)]
        else:
            written.append(token)
    return written


def _period(rest: Tokens) -> str:
    """Takes its words off the list."""
    said = list(takewhile(lambda token: token.lower() not in _AFTER_A_PERIOD, rest))
    del rest[: len(said)]
    return exp.Literal.string(" ".join(word.strip("'") for word in said)).sql()


def _clauses(tokens: Tokens) -> Iterator[tuple[str, Tokens]]:
    clause, body, depth, place = "", list[str](), 0, 0
    while place < len(tokens):
        token, pair = tokens[place], " ".join(tokens[place : place + 2]).lower()
        keyword = pair if pair in _CLAUSES else token.lower()
        if depth == 0 and keyword in _CLAUSES:
            yield clause, body
            clause, body = _CLAUSES[keyword], []
            place += len(keyword.split())
            continue
        clause = clause or ("where" if token.lower() == "and" else "show")
        depth += (token == "(") - (token == ")")
        body += [token] if body or token.lower() != "and" else []
        place += 1
    yield clause, body


def _items(tokens: Tokens) -> list[Tokens]:
    """The parts between commas, outside any bracket."""
    items, depth = [list[str]()], 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if token == "," and depth == 0:
            items.append([])
        else:
            items[-1].append(token)
    return [item for item in items if item]


def _without(item: Tokens, word: str) -> Tokens:
    return item[1:] if item[0].lower() == word and item[1:] else item


def _sort(item: Tokens) -> exp.Ordered:
    direction = item[-1].lower() if item[1:] else ""
    key = item[:-1] if direction in ("asc", "desc") else item
    return exp.Ordered(this=_parsed(key), desc=direction == "desc")


def _limit(given: list[Tokens]) -> int | None:
    if not given:
        return None
    if given[1:] or given[0][1:] or not given[0][0].isdecimal() or not int(given[0][0]):
        raise UnreadError("top takes one whole number.")
    return int(given[0][0])


def _table(item: Tokens) -> str:
    if item[1:]:
        raise UnreadError("The reply joins its tables itself.")
    return item[0]


def _parsed(tokens: Tokens) -> exp.Expr:
    try:
        return _grouped_as_meant(with_whole_calls(parse_one(_as_sql(tokens), dialect="sqlite")))
    except (SqlglotError, RecursionError):
        raise UnreadError(f"“{' '.join(tokens)[:200]}” cannot be read.") from None


def with_whole_calls(tree: exp.Expr) -> exp.Expr:
    """`count()` counts rows. Anything else that lacks a part means nothing."""
    for node in tree.find_all(exp.AggFunc, exp.Anonymous, exp.Distinct, exp.Select):
        parts = node.expressions if isinstance(node, exp.Select) else list(node.iter_expressions())
        if isinstance(node, exp.Count) and not parts:
            node.set("this", exp.Star())
        elif len(parts) < _fewest_parts(node):
            raise UnreadError(f"“{node.sql()}” is not complete.")
    return tree


def _fewest_parts(node: exp.Expr) -> int:
    is_keyword = isinstance(node.parent, exp.Select) and isinstance(node, exp.Distinct)
    if is_keyword or node.name.lower() in ("now", "those"):
        return 0
    return 2 if node.name == ONLY else 1


def _grouped_as_meant(tree: exp.Expr) -> exp.Expr:
    """In `kind = 'farm' and ended is null or ended > 2020` the two tests of one column belong together."""
    if not isinstance(tree, exp.Or) or not isinstance(tree.this, exp.And):
        return tree
    before, last, other = tree.this.this, tree.this.expression, tree.expression
    is_same_column = isinstance(last.this, exp.Column) and last.this == other.this
    return exp.and_(before, exp.or_(last, other)) if is_same_column else tree


def _as_sql(tokens: Tokens) -> str:
    """One item, in a form that sqlglot parses."""
    written, place = list[str](), 0
    while place < len(tokens):
        token, before = tokens[place], tokens[place - 1].lower() if place else ""
        if token.lower() in ("if", "where") and written and before not in "+-*/=":
            lead = [written.pop(0)] if written[0].lower() == "distinct" else []
            return " ".join([*lead, f"{ONLY}({' '.join(written)}, {_as_sql(tokens[place + 1 :])})"])
        if token == "(":
            end = _closing(tokens, place)
            written.append(_bracketed(tokens[place + 1 : end], before))
            place = end
        elif before == "in":
            written.append(f"({_quoted(token)})")
        else:
            written.append(_quoted(token))
        place += 1
    return " ".join(written)


def _bracketed(inside: Tokens, before: str) -> str:
    if inside and inside[0].lower() in ("show", "select"):
        return f"({NESTED}({exp.Literal.string(' '.join(inside)).sql()}))"
    if before == "filter":
        return f"(WHERE {_as_sql(inside[1:])})"
    is_bare_test = inside[1:] and inside[0].lower() in ("if", "when", "where")
    return f"({', '.join(map(_as_sql, _items(inside[1:] if is_bare_test else inside)))})"


def _closing(tokens: Tokens, start: int) -> int:
    depth = 0
    for place in range(start, len(tokens)):
        depth += (tokens[place] == "(") - (tokens[place] == ")")
        if depth == 0:
            return place
    raise UnreadError("A bracket is not closed.")


def _quoted(token: str) -> str:
    """A part of a dotted name may be a keyword."""
    is_dotted_name = "." in token and token[0] not in "'\"`." and not token[0].isdigit()
    return ".".join(part if part == "*" else f'"{part}"' for part in token.split(".")) if is_dotted_name else token
