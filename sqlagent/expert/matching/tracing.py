"""Follow a query's names through its aliases, CTEs and derived tables, down to the catalog."""

from collections.abc import Iterator

from sqlglot import exp

from sqlagent.core.catalog import ColumnProfile
from sqlagent.sql.query import Field, Query, Source, conjuncts

Traced = exp.Expr | Field

_MOST_STEPS = 50_000  # CTEs that each use the last one twice grow fast
_ANY_ORDER = (exp.EQ, exp.NEQ, exp.Add, exp.Mul, exp.And, exp.Or)


class TooTangledError(Exception):
    """The query is too large to follow."""


class Tracer:
    def __init__(self, query: Query) -> None:
        self.query = query
        self._steps = 0

    def behind(self, node: exp.Expr) -> Traced:
        """What a node stands for: a catalog column, or the expression that has been given this name."""
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise TooTangledError
        if isinstance(node, exp.Alias | exp.Paren) or _keeps_value(node):
            return self.behind(node.this)
        if not isinstance(node, exp.Column) or node.is_star:
            return node
        if output := self.query.aliased(node):
            return self.behind(output)
        found = (self._column_of(source, node.name) for source in self.query.owners(node))
        return next(filter(None, found), node)

    def text(self, node: exp.Expr) -> str:
        """The same for two expressions that differ only in aliases, brackets and the order of operands."""
        found = self.behind(node)
        if isinstance(found, Field):
            return str(found)
        if isinstance(found, exp.Literal):
            return found.sql()
        if isinstance(found, exp.Table) and (table := self.query.table_of(found)):
            return table.name
        parts = [self.text(child) for child in found.iter_expressions() if not isinstance(child, exp.TableAlias)]
        if isinstance(found, _ANY_ORDER):
            parts.sort()
        settings = [f"{key}={value}".lower() for key, value in found.args.items() if _is_setting(key, value)]
        return f"{found.key}({', '.join([*sorted(settings), *parts])})"

    def fields(self, node: exp.Expr) -> list[Field]:
        found = self.behind(node)
        if isinstance(found, Field):
            return [found]
        return [field for child in found.iter_expressions() for field in self.fields(child)]

    def profile(self, field: Field) -> ColumnProfile:
        return self.query.data.profile(field.table.name, field.column.name)

    def tables(self, select: exp.Select) -> set[str]:
        """Those that its rows come from."""
        own = {source.table.name for source in self.query.sources(select) if source.table}
        return own.union(*map(self.tables, self._derived(select)))

    def row_tests(self, select: exp.Select) -> Iterator[exp.Expr]:
        """The conditions that the rows of a SELECT have met, there or in a derived table."""
        yield from conjuncts(select.args.get("where"))
        for join in select.args.get("joins") or []:
            for test in conjuncts(join.args.get("on")):
                sources = (source for column in test.find_all(exp.Column) for source in self.query.owners(column))
                if not join.side or (join.side == "LEFT" and all(each.node is join.this for each in sources)):
                    yield test
        for inner in self._derived(select):
            if not is_grouped(inner):
                yield from self.row_tests(inner)

    def selects(self) -> list[exp.Select]:
        """Without those of a CTE that nothing reads."""
        read = {table.name.lower() for table in self.query.tree.find_all(exp.Table)}
        nodes = self.query.tree.walk(prune=lambda node: isinstance(node, exp.CTE) and node.alias.lower() not in read)
        return [node for node in nodes if isinstance(node, exp.Select)]

    def outputs(self, query: exp.Expr) -> list[exp.Expr]:
        """What a query shows, with the outputs of derived tables in the place of a star."""
        if isinstance(query, exp.SetOperation | exp.Subquery):
            sides = filter(None, (query.this, query.args.get("expression")))
            return [output for side in sides for output in self.outputs(side)]
        if not isinstance(query, exp.Select):
            return []
        starred = [source.inner for source in self.query.sources(query) if source.inner and query.is_star]
        return [*query.expressions, *(output for inner in starred for output in self.outputs(inner))]

    def _derived(self, select: exp.Select) -> list[exp.Select]:
        return [source.inner for source in self.query.sources(select) if isinstance(source.inner, exp.Select)]

    def _column_of(self, source: Source, name: str) -> Traced | None:
        if source.table:
            column = source.table.column(name)
            return Field(source, source.table, column) if column else None
        inner = source.inner
        if not isinstance(inner, exp.Select):
            return None
        renamed = source.node.alias_column_names or (inner.parent.alias_column_names if inner.parent else [])
        names = renamed or [output.output_name for output in inner.expressions]
        for output_name, output in zip(names, inner.expressions, strict=False):
            if output_name.lower() == name.lower():
                return self.behind(output)
        starred = (self._column_of(each, name) for each in self.query.sources(inner) if inner.is_star)
        return next(filter(None, starred), None)


def is_grouped(select: exp.Select) -> bool:
    """Whether it has other rows than its sources do."""
    aggregates = any(call.parent_select is select for call in select.find_all(exp.AggFunc))
    return aggregates or bool(select.args.get("group") or select.args.get("distinct"))


def _keeps_value(node: exp.Expr) -> bool:
    """A cast to a number with a fraction, or one that only gives a literal its type."""
    if not isinstance(node, exp.Cast):
        return False
    return node.to.is_type(*exp.DataType.REAL_TYPES) or isinstance(node.this, exp.Literal)


def _is_setting(key: str, value: object) -> bool:
    return bool(value) and not isinstance(value, exp.Expr | list) and key != "quoted"
