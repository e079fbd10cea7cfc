"""Columns whose names, left without quotes, are read as something else."""

from collections.abc import Iterator

from sqlglot import exp

from sqlagent.sql.checks.fault import Fault
from sqlagent.sql.checks.probes import is_rejected
from sqlagent.sql.keywords import with_keywords_quoted
from sqlagent.sql.query import Query, Source
from sqlagent.sql.quoting import quote

_ACCOUNT = ("user", "current_role")  # to PostgreSQL
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Paren, exp.Neg, exp.Coalesce)
_WRAPPERS = (exp.Round, exp.Cast, exp.Abs, exp.Nullif)
_SHORTEST_TELLING = 4  # digits. A shorter number is common enough to be a column's name by chance


def name_as_keyword(query: Query) -> Iterator[Fault]:
    quoted, names = with_keywords_quoted(query.sql, query.catalog)
    if names and is_rejected(query, query.sql) and not is_rejected(query, quoted):
        for name in names:
            message = f"{name} is a keyword. As a name, write it {quote(name, query.dialect)}."
            yield Fault("unquoted_name", message, query.tree)


def name_as_constant(query: Query) -> Iterator[Fault]:
    """`SUM(2024)` over a table with a column for each year adds up the number 2024."""
    yield from _name_as_account(query)
    for node in query.tree.find_all(exp.Literal, exp.Sub):
        name, owners = _as_name(node), _owners(query, node)
        if not owners or (isinstance(node.parent, exp.Sub) and _owners(query, node.parent)):
            continue
        value = _value_around(node)
        quoted = _quoted_numbers(node)
        if name in quoted and _may_be_meant(value):
            continue
        is_a_name = _is_surely_a_name(query, node, value)
        if is_a_name or _may_be_a_name(node, value):
            # Whoever quotes one such name knows how to, and may mean the others as numbers.
            is_certain = is_a_name and len(owners) == 1 and not quoted
            column = query.column_of(owners[0], name)
            message = f"{query.text(node)} is read as a constant. The column is written {quote(name, query.dialect)}."
            yield Fault("unquoted_name", message, node, column if is_certain else None)


def _name_as_account(query: Query) -> Iterator[Fault]:
    for column in query.columns() if query.dialect == "postgres" else ():
        is_bare = not column.table and not column.this.args.get("quoted")
        field = query.field(column) if is_bare and column.name.lower() in _ACCOUNT else None
        if field:
            right = exp.column(field.column.name, quoted=True)
            message = f"{column.name} is read as the account's name. The column is written {query.text(right)}."
            yield Fault("unquoted_name", message, column, right)


def _as_name(node: exp.Expr) -> str:
    """The name that a constant spells, such as 2024 or 2024-01. Empty if it spells none."""
    if isinstance(node, exp.Sub):
        parts = [_as_name(side) for side in (node.left, node.right)]
        return "-".join(parts) if all(parts) else ""
    return node.name if isinstance(node, exp.Literal) and node.name[:1].isdigit() else ""


def _owners(query: Query, node: exp.Expr) -> list[Source]:
    name = _as_name(node).lower()
    select = node.parent_select if name else None
    return [source for source in query.sources(select) if name in (source.names or ())] if select else []


def _value_around(node: exp.Expr) -> exp.Expr:
    """The largest expression to which a node gives its value."""
    while node.parent:
        parent = node.parent
        is_wrapped = isinstance(parent, _WRAPPERS) and node.arg_key == "this"
        is_chosen = isinstance(parent, exp.If | exp.Case) and node.arg_key != "this"
        if not (isinstance(parent, _ARITHMETIC) or is_wrapped or is_chosen):
            break
        node = parent
    return node


def _is_surely_a_name(query: Query, node: exp.Expr, value: exp.Expr) -> bool:
    """Whether the query would compute something from constants alone, which nobody asks a database for."""
    user = value.parent.parent if isinstance(value.parent, exp.Distinct) else value.parent
    if node.is_string:
        return isinstance(user, exp.Sum | exp.Avg) and not _other_columns(value)
    is_shown = value.arg_key == "expressions" and user is query.tree
    if len(_as_name(node)) < _SHORTEST_TELLING:
        # `SUM(1)` counts rows, and `SUM("2" * 3)` triples a column.
        terms = list(value.flatten()) if isinstance(value, exp.Add) else [value]
        are_all_names = all(_owners(query, term) for term in terms) and value.name not in ("0", "1")
        return are_all_names and (isinstance(user, exp.AggFunc) or is_shown)
    if _other_columns(value):
        return False
    if isinstance(user, exp.Predicate):
        return not _other_columns(user) and not user.find(exp.Select, exp.Func, exp.Column)
    is_computed = (
        isinstance(user, exp.Alias) and value is not node and not isinstance(value, exp.Case | exp.If | exp.Cast)
    )
    return isinstance(user, exp.AggFunc | exp.Ordered | exp.Group) or is_shown or is_computed


def _may_be_a_name(node: exp.Expr, value: exp.Expr) -> bool:
    """As in `2024 AS sales` or `2024 * price`. In `founded = 2024` it is a number."""
    if node.is_string or len(_as_name(node)) < _SHORTEST_TELLING:
        return False
    return isinstance(value.parent, exp.Alias | exp.AggFunc | exp.Select)


def _other_columns(value: exp.Expr) -> list[exp.Column]:
    """The columns that are part of a value, apart from those that are named by a number too."""
    nodes = value.walk(prune=lambda node: node is not value and isinstance(node, exp.Predicate))
    return [node for node in nodes if isinstance(node, exp.Column) and not node.name[:1].isdigit()]


def _quoted_numbers(node: exp.Expr) -> set[str]:
    """The columns with a number for a name that the node's SELECT reads."""
    columns = node.parent_select.find_all(exp.Column) if node.parent_select else ()
    return {column.name for column in columns if column.name[:1].isdigit()}


def _may_be_meant(value: exp.Expr) -> bool:
    """As a label or a span of years is, in `("2024" - "2020") / (2024 - 2020)`. `SUM(2024)` is neither."""
    aggregates_a_constant = isinstance(value.parent, exp.AggFunc) and not value.find(exp.Column)
    return not aggregates_a_constant and not _other_columns(value)
