"""The FROM and WHERE clauses that give each row of one table once, with the columns that it leads to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlglot import exp

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.words import phrase, stems
from sqlagent.metrics.aliases import Aliases
from sqlagent.metrics.expressions import Expression
from sqlagent.metrics.routes import Ref, Route, table_named
from sqlagent.sql.quoting import column_node, identifier, table_node

_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.In, exp.Between, exp.Like)


@dataclass(frozen=True)
class Rows:
    select: exp.Select  # with no outputs yet
    sql: Callable[[Expression], exp.Expr]  # one of the expressions that it was made for


class Joins:
    """The tables that one SELECT reads. Joins are LEFT, as a key can be NULL or point nowhere."""

    def __init__(self, catalog: Catalog, root: str) -> None:
        self._catalog, self._dialect, self.root = catalog, catalog.dialect, table_named(catalog, root)
        self._names = Aliases()
        self._aliases: dict[Route, str] = {(): self._names.take(self.root.bare_name)}
        self._joins: list[exp.Join] = []

    def column(self, ref: Ref) -> exp.Column:
        return column_node(ref.column, self._alias(ref.route), self._dialect)

    def sql(self, expression: Expression) -> exp.Expr:
        return expression.fill(self.column)

    def test(self, condition: Expression) -> list[exp.Expr]:
        """A test of a finer table needs a row there: one with no tickets has none that is still open."""
        tree = condition.tree.unnest() if isinstance(condition.tree, exp.Paren) else condition.tree
        if isinstance(tree, exp.And | exp.Or) and any(ref.repeats for ref in condition.refs):
            sides: list[exp.Expr] = [exp.and_(*self.test(condition.part(side)), copy=False) for side in tree.flatten()]
            return sides if isinstance(tree, exp.And) else [exp.or_(*sides, copy=False)]
        route = _needed_route(condition, self._catalog)
        if not route or _fails_on_null(tree):
            return [self.sql(condition)]
        return [self.sql(condition), self.column(Ref("", route, route[-1].far_columns[0])).is_(exp.null()).not_()]

    def select(self, tests: Sequence[exp.Expr], source: exp.Expr | None = None) -> exp.Select:
        """Call it last, when every column has been asked for."""
        select = exp.Select(from_=exp.From(this=source or table_node(self.root, self._dialect)), joins=self._joins)
        return select.where(*dict.fromkeys(tests), copy=False)

    def _alias(self, route: Route) -> str:
        if route in self._aliases:
            return self._aliases[route]
        step, near = route[-1], self._alias(route[:-1])
        table = table_named(self._catalog, step.target)
        roles = [key for key in self._catalog.parent_keys(step.key.table) if key.target == step.key.target]
        has_role = step.upward and (len(roles) > 1 or step.key.table == step.key.target)
        role = phrase(step.key.columns[0]).removesuffix(" id")
        alias = self._aliases[route] = self._names.make(role) if has_role else self._names.take(table.bare_name)
        source = table_node(table, self._dialect)
        if alias != table.bare_name:
            source.set("alias", exp.TableAlias(this=identifier(alias, self._dialect)))
        pairs = zip(step.far_columns, step.near_columns, strict=True)
        links = [
            exp.EQ(this=column_node(far, alias, self._dialect), expression=column_node(own, near, self._dialect))
            for far, own in pairs
        ]
        self._joins.append(exp.Join(this=source, side="LEFT", on=exp.and_(*links, copy=False)))
        return alias


def rows_of(
    catalog: Catalog, root: str, needed: Sequence[Expression], conditions: Sequence[Expression], may_repeat: bool
) -> Rows:
    """`needed` are all the expressions that the SELECT will use. All refs start at `root`."""
    joins = Joins(catalog, root)
    branches = _filtering_branches(catalog, needed, conditions)
    apart = [condition for tests in branches.values() for condition in tests]
    joined = [condition for condition in conditions if condition not in apart]
    tests = [test for condition in joined for test in joins.test(condition)]
    tests += [_has_row(catalog, joins, branch, own) for branch, own in branches.items()]
    for ref in (ref for expression in needed for ref in expression.refs):
        joins.column(ref)
    repeats = any(ref.repeats for expression in (*needed, *joined) for ref in expression.refs)
    if repeats and not may_repeat:
        return _each_once(catalog, joins, needed, tests)
    return Rows(joins.select(tests), joins.sql)


def _filtering_branches(
    catalog: Catalog, needed: Sequence[Expression], conditions: Sequence[Expression]
) -> dict[Route, list[Expression]]:
    """The finer tables that only conditions use, with those conditions. They need no join."""
    found: dict[Route, list[Expression]] = {}
    joined = {_branch(ref.route) for expression in needed for ref in expression.refs}
    for condition in conditions:
        if route := _needed_route(condition, catalog):
            found.setdefault(_branch(route), []).append(condition)
        else:
            joined |= {_branch(ref.route) for ref in condition.refs}
    return {branch: tests for branch, tests in found.items() if branch not in joined}


def _branch(route: Route) -> Route:
    """A route up to its first step that repeats rows."""
    return next((route[: place + 1] for place, step in enumerate(route) if step.repeats), ())


def _needed_route(condition: Expression, catalog: Catalog) -> Route:
    """The finest table that all of a condition's columns lie behind. `orders.id IS NULL` asks for none to be there."""
    if not any(ref.repeats for ref in condition.refs) or _asks_for_absence(condition, catalog):
        return ()
    route = min((ref.route for ref in condition.refs), key=len)
    while route and not (route[-1].repeats and all(ref.route[: len(route)] == route for ref in condition.refs)):
        route = route[:-1]
    return route


def _fails_on_null(test: exp.Expr) -> bool:
    return isinstance(test, _COMPARISONS) and isinstance(test.this, exp.Placeholder) and not test.find(exp.All)


def _asks_for_absence(condition: Expression, catalog: Catalog) -> bool:
    for test in condition.tree.find_all(exp.Is):
        is_negated = bool(test.args.get("negate")) or isinstance(test.parent, exp.Not)
        if isinstance(test.this, exp.Placeholder) and isinstance(test.expression, exp.Null) and not is_negated:
            ref = condition.refs[int(test.this.name)]
            is_finer = bool(ref.route) and ref.route[-1].repeats
            if is_finer and (ref.column in ref.route[-1].far_columns or _is_own_id(*ref.found_in(catalog))):
                return True
    return False


def _is_own_id(table: Table, column: Column) -> bool:
    return column.name in table.primary_key or stems(column.name) in (("id",), (*stems(table.bare_name), "id"))


def _has_row(catalog: Catalog, joins: Joins, branch: Route, conditions: Sequence[Expression]) -> exp.Expr:
    step = branch[-1]
    inner, tests = Joins(catalog, step.target), []
    for condition in conditions:
        refs = tuple(Ref(step.target, ref.route[len(branch) :], ref.column) for ref in condition.refs)
        tests += inner.test(Expression(condition.tree, refs))
    keys = [inner.column(Ref(step.target, (), name)) for name in step.far_columns]
    own = [joins.column(Ref("", branch[:-1], name)) for name in step.near_columns]
    rows = inner.select(tests).select(*keys, copy=False)
    return exp.In(this=own[0] if len(own) == 1 else exp.Tuple(expressions=own), query=exp.Subquery(this=rows))


def _each_once(catalog: Catalog, joins: Joins, needed: Sequence[Expression], tests: Sequence[exp.Expr]) -> Rows:
    """A finer table repeats each row, so the distinct rows are taken first."""
    dialect, root, names = catalog.dialect, joins.root, Aliases()
    key, source = (root.primary_key, None) if root.primary_key else _numbered(root, dialect)
    values = [Expression.of(Ref(root.name, (), name)) for name in key]
    for expression in needed:  # a group is taken whole, since two rows that differ may fall in the same one
        is_group = any(ref.repeats for ref in expression.refs) and not expression.tree.find(exp.AggFunc)
        values += [expression] if is_group else map(Expression.of, expression.refs)
    columns = {value: names.take(value.refs[0].column) for value in dict.fromkeys(values)}
    outputs = [aliased(joins.sql(value), name, dialect) for value, name in columns.items()]
    alias = f"each_{root.bare_name}"[:30]
    distinct = joins.select(tests, source).select(*outputs, copy=False).distinct(copy=False)

    def sql(expression: Expression) -> exp.Expr:
        if expression in columns:
            return column_node(columns[expression], alias, dialect)
        return expression.fill(lambda ref: column_node(columns[Expression.of(ref)], alias, dialect))

    return Rows(exp.Select(from_=exp.From(this=distinct.subquery(identifier(alias, dialect), copy=False))), sql)


def _numbered(table: Table, dialect: str) -> tuple[tuple[str, ...], exp.Expr]:
    """A table with no key may hold the same row twice."""
    number = Aliases(column.name for column in table.columns).take("row_no")
    everything = exp.Column(this=exp.Star(), table=identifier(table.bare_name, dialect))
    rows = exp.select(everything, exp.Window(this=exp.RowNumber(), over="OVER").as_(number))
    return (number,), rows.from_(table_node(table, dialect)).subquery(identifier(table.bare_name, dialect))


def aliased(node: exp.Expr, name: str, dialect: str) -> exp.Expr:
    if isinstance(node, exp.Column) and node.name == name:
        return node
    return exp.Alias(this=node, alias=identifier(name, dialect))
