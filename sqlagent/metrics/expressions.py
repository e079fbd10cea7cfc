"""A piece of SQL from a query or a definition, as a tree whose columns are held against the catalog."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from sqlglot import exp

from sqlagent.core.catalog import Table
from sqlagent.core.errors import QueryError, RefusedError
from sqlagent.metrics.references import find_column
from sqlagent.metrics.routes import Ref, reached_from, reaches_one
from sqlagent.sql.builtins import is_builtin_column
from sqlagent.sql.data import Data
from sqlagent.sql.guard import guard
from sqlagent.sql.layout import without_positions
from sqlagent.sql.quoting import quote
from sqlagent.sql.repairs.printing import survives_printing

_TERM = "defined_term"  # `{revenue}` is parsed as a call of this function
_BRACES = re.compile(r"""'(?:[^']|'')*'|"[^"]*"|`[^`]*`|\{([^{}]+)\}""")
_OPERATORS = (exp.Binary, exp.Unary, exp.Predicate)


@dataclass(frozen=True)
class Expression:
    """Placeholder `n` of the tree stands for `refs[n]`."""

    tree: exp.Expr
    refs: tuple[Ref, ...] = ()

    @classmethod
    def of(cls, ref: Ref, around: Callable[[exp.Expr], exp.Expr] = lambda column: column) -> "Expression":
        return cls(around(slot(0)), (ref,))

    @property
    def only_ref(self) -> Ref | None:
        """Its column, if it is nothing more."""
        return self.refs[0] if isinstance(self.tree, exp.Placeholder) else None

    def fill(self, column: Callable[[Ref], exp.Expr]) -> exp.Expr:
        return fill_slots(self.tree, lambda place: column(self.refs[int(place.name)]))

    def part(self, node: exp.Expr) -> "Expression":
        """One of the tree's nodes, with only the refs that it uses."""
        numbers = list(dict.fromkeys(place.name for place in node.find_all(exp.Placeholder)))
        tree = fill_slots(node, lambda place: slot(numbers.index(place.name)))
        return Expression(tree, tuple(self.refs[int(number)] for number in numbers))

    def reached_from(self, data: Data, root: str) -> "Expression":
        return replace(self, refs=tuple(reached_from(data, root, ref) for ref in self.refs))


def slot(number: int) -> exp.Placeholder:
    return exp.Placeholder(this=str(number))


def fill_slots(tree: exp.Expr, value: Callable[[exp.Placeholder], exp.Expr]) -> exp.Expr:
    if isinstance(tree, exp.Placeholder):
        return value(tree)
    whole = tree.copy()
    for place in list(whole.find_all(exp.Placeholder)):
        swap(whole, place, value(place))
    return whole


def swap(whole: exp.Expr, old: exp.Expr, new: exp.Expr) -> exp.Expr:
    """Put one node in another's place, in brackets where an operator needs them. Gives the tree's root."""
    if old is whole:
        return new
    is_operand = isinstance(old.parent, _OPERATORS) and not isinstance(old.parent, exp.Paren)
    old.replace(bracketed(new) if is_operand else new)
    return whole


def bracketed(node: exp.Expr) -> exp.Expr:
    is_loose = isinstance(node, _OPERATORS) and not isinstance(node, exp.Paren | exp.Dot)
    return exp.Paren(this=node) if is_loose else node


def parse(text: str, dialect: str) -> exp.Expr:
    """One expression that only reads, perhaps with `{names}` and an alias."""
    return parse_shared(text, dialect).copy()


def term_name(node: exp.Expr) -> str | None:
    """The name that a node has in braces."""
    is_term = isinstance(node, exp.Anonymous) and node.name == _TERM and len(node.expressions) == 1
    return node.expressions[0].name if is_term else None


def bind(data: Data, tree: exp.Expr, own: Table | None = None) -> Expression:
    """The tree is used up. In a definition over the table `own`, a parent's column is that of its own row's parent."""
    refs: dict[Ref, int] = {}
    for node in list(outer_columns(tree, data.catalog.dialect)):
        parts, fields = _without_fields(data, name_parts(node), own)
        ref = find_column(data, parts, own)
        if own and reaches_one(data, own.name, ref.start):
            ref = reached_from(data, own.name, ref)
        place: exp.Expr = slot(refs.setdefault(ref, len(refs)))
        for field in fields:
            place = exp.Dot(this=place, expression=exp.to_identifier(field))
        tree = swap(tree, node, place)
    return Expression(tree, tuple(refs))


def outer_columns(tree: exp.Expr, dialect: str) -> Iterator[exp.Expr]:
    """The names that mean the query's own rows. In a subquery, those are the ones whose table it does not read."""
    for column in tree.find_all(exp.Column, bfs=False):
        if column.is_star or is_builtin_column(column, dialect):
            continue
        selects = list(_selects_around(column))
        inner = {each.alias_or_name.lower() for select in selects for each in select.find_all(exp.Table, exp.Subquery)}
        if not selects or (column.table and inner.isdisjoint(part.name.lower() for part in column.parts[:-1])):
            node: exp.Expr = column
            while isinstance(node.parent, exp.Dot):
                node = node.parent
            yield node


def name_parts(node: exp.Expr) -> list[str]:
    return [part.name for part in node.parts] if isinstance(node, exp.Column | exp.Dot) else []


def _selects_around(node: exp.Expr) -> Iterator[exp.Select]:
    while select := node.find_ancestor(exp.Select):
        yield select
        node = select


def _without_fields(data: Data, parts: list[str], own: Table | None) -> tuple[list[str], list[str]]:
    """In `events.payload.kind` the column may be a struct, and not a key."""
    table = (data.catalog.table(parts[0]) or own) if len(parts) > 2 else None
    column = table.column(parts[1]) if table else None
    is_struct = table and column and column.kind == "other" and not table.is_key(column.name)
    return (parts[:2], parts[2:]) if is_struct else (parts, [])


@lru_cache(maxsize=2_048)
def parse_shared(text: str, dialect: str) -> exp.Expr:
    """As `parse`, for a caller that changes nothing in the tree."""

    def as_call(found: re.Match[str]) -> str:
        return f"{_TERM}({exp.Literal.string(found[1].strip()).sql(dialect)})" if found[1] else found[0]

    sql = f"SELECT {_BRACES.sub(as_call, text)}"
    try:
        select = guard(sql, dialect)
    except RefusedError as error:
        if error.code != "syntax_error":
            raise
        hint = f"In SQL, a name of several words needs quotes, as in {quote('Unit Price', dialect)}."
        message = f"“{text[:200]}” is neither a known name nor SQL that parses. {hint}"
        raise QueryError(message, "syntax_error") from None
    clauses = [name for name, value in select.args.items() if value]
    if clauses != ["expressions"] or len(select.expressions) > 1 or select.find(exp.Placeholder):
        raise QueryError(f"“{text[:200]}” must be one expression, with no clause or parameter.", "syntax_error")
    if not survives_printing(sql, dialect):
        message = f"“{text[:200]}” cannot be rewritten without changing its meaning. Spell it another way, or run SQL."
        raise QueryError(message, "not_available")
    return without_positions(select.expressions[0].pop())
