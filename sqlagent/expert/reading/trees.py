"""Small questions about a draft's trees once their names are looked up, and their text in a typed query."""

from collections.abc import Callable, Iterable, Iterator

from sqlglot import exp, parse_one

from sqlagent.core.catalog import Table
from sqlagent.core.words import fold
from sqlagent.expert.reading.names import Scope
from sqlagent.knowledge.records import Figure, Filter, Formula, Variant
from sqlagent.metrics.aggregates import is_aggregate
from sqlagent.metrics.expressions import swap
from sqlagent.metrics.routes import Ref


def call(name: str, *arguments: exp.Expr) -> exp.Anonymous:
    return exp.Anonymous(this=name, expressions=list(arguments))


def is_call(node: exp.Expr | None, *names: str) -> bool:
    return isinstance(node, exp.Anonymous) and node.name.lower() in names


def is_sum_of(scope: Scope, form: Variant, ref: Ref) -> bool:
    """Whether a metric's form adds up that column, and does nothing else."""
    tree = parse_one(form.sql, dialect=scope.data.catalog.dialect)
    is_of_column = isinstance(tree, exp.Sum) and isinstance(tree.this, exp.Column)
    return is_of_column and (form.table, fold(tree.this.name)) == (ref.table, fold(ref.column))


def rewritten(tree: exp.Expr, rule: Callable[[exp.Expr], exp.Expr | None]) -> exp.Expr:
    """The tree is used up. The rule sees each node after that node's children, and gives None to keep it."""
    for node in reversed(list(tree.walk())):
        changed = rule(node)
        if changed is not None and changed is not node:
            tree = swap(tree, node, changed)
    return tree


def is_figure(scope: Scope, tree: exp.Expr) -> bool:
    return any(is_aggregate(node) or isinstance(scope.meaning(node), Figure) for node in tree.walk())


def is_test(scope: Scope, tree: exp.Expr) -> bool:
    tree = tree.unnest()
    return isinstance(tree, exp.Predicate | exp.Connector | exp.Not) or isinstance(scope.meaning(tree), Filter)


def row_refs(scope: Scope, tree: exp.Expr) -> list[Ref]:
    """The columns that stand outside every figure."""
    outside = tree.walk(prune=lambda node: is_aggregate(node) or is_call(node, "part", "share"))
    return [ref for node in outside if (ref := scope.ref(node))]


def tables_of(scope: Scope, tree: exp.Expr) -> list[str]:
    """The tables of its columns and terms, in order. The condition of a part does not count."""
    return list(dict.fromkeys(_tables(scope, tree)))


def _tables(scope: Scope, node: exp.Expr) -> Iterator[str]:
    meaning = scope.meaning(node)
    if isinstance(meaning, Table):
        yield meaning.name
    elif isinstance(meaning, Formula):
        yield from (part.table for part in scope.definitions.parts(meaning))
    elif meaning:
        yield meaning.table
    children = node.expressions[:1] if is_call(node, "part", "share") else node.iter_expressions()
    for child in children:
        yield from _tables(scope, child)


def as_entry(scope: Scope, tree: exp.Expr) -> str:
    """As a typed query writes it. A defined name that stands alone needs no braces."""
    meaning = scope.meaning(tree)
    if isinstance(meaning, Figure | Filter):
        return meaning.name

    def spelt(node: exp.Expr) -> exp.Expr:
        return exp.var(node.name) if isinstance(node, exp.Placeholder) else node

    return tree.transform(spelt).sql(scope.data.catalog.dialect, normalize_functions=False)


def sides_taken(tests: Iterable[exp.Expr]) -> dict[str, bool]:
    """For each text or defined filter in the tests: whether its rows are left out."""
    named = (node for test in tests for node in test.walk() if node.is_string or node.name.startswith("{"))
    return {fold(node.name): node.find_ancestor(exp.NEQ, exp.Not) is not None for node in named}
