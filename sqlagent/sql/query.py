"""A guarded query, with each name in it traced to the catalog."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.sql.data import Data
from sqlagent.sql.guard import guard
from sqlagent.sql.quoting import identifier

_ROW_IDS = ("rowid", "oid", "_rowid_")
_ALWAYS_RECURSIVE = ("sqlite", "tsql", "oracle")  # a WITH needs no RECURSIVE there


@dataclass(frozen=True, eq=False)
class Source:
    """One item of a FROM clause."""

    alias: str
    node: exp.Expr
    table: Table | None = None  # a table of the catalog
    inner: exp.Expr | None = None  # or the query behind a subquery or a CTE
    names: frozenset[str] | None = None  # its columns in lower case, or None where they cannot be known

    def has(self, name: str) -> bool:
        return self.names is None or name.lower() in self.names

    @property
    def identifier(self) -> exp.Identifier | None:
        """Its alias or name, quoted as the query has it."""
        name = (self.node.args.get("alias") or self.node).this
        return name if isinstance(name, exp.Identifier) else None


@dataclass(frozen=True)
class Field:
    """A catalog column, as reached through one source."""

    source: Source
    table: Table
    column: Column

    def __str__(self) -> str:
        return f"{self.table.name}.{self.column.name}"


class Statement:
    """Any parsed statement, in any dialect, beside a catalog."""

    def __init__(self, sql: str, tree: exp.Expr, dialect: str, catalog: Catalog) -> None:
        self.sql, self.tree, self.dialect, self.catalog = sql, tree, dialect, catalog
        self._sources: dict[int, list[Source]] = {}
        if dialect == "sqlite" and '"' in sql and catalog.tables:
            self._read_quoted_values()

    def selects(self) -> list[exp.Select]:
        return list(self.tree.find_all(exp.Select))

    def columns(self) -> list[exp.Column]:
        return list(self.tree.find_all(exp.Column))

    def text(self, node: exp.Expr) -> str:
        return node.sql(self.dialect)

    def column_of(self, source: Source, name: str) -> exp.Column:
        """A node for a source's column, in the catalog's spelling."""
        quoted = exp.to_identifier(name, quoted=True) if self.dialect == "sqlite" else identifier(name, self.dialect)
        column = exp.Column(this=quoted, table=source.identifier and source.identifier.copy())
        if not source.node.alias and source.node.args.get("db") and self.dialect != "sqlite":
            column.set("db", source.node.args["db"].copy())
        return column

    def table_of(self, node: exp.Expr) -> Table | None:
        """The catalog's table for a name in FROM."""
        schema, database = node.text("db"), node.text("catalog")
        if self.dialect == "duckdb" and schema and schema.lower() == self.catalog.database.lower():
            return self.catalog.table(node.name, schema, database) or self.catalog.table(node.name)
        return self.catalog.table(node.name, schema, database)

    def qualifier_table(self, column: exp.Column) -> Table | None:
        """The table that a column's qualifier names, in FROM or not: of the default schema, or the only one."""
        if table := self.catalog.table(column.table, column.db) or self.catalog.table(column.table):
            return table
        elsewhere = [t for t in self.catalog.tables if t.schema and t.bare_name.lower() == column.table.lower()]
        return elsewhere[0] if len(elsewhere) == 1 else None

    def sources(self, select: exp.Select) -> list[Source]:
        if id(select) not in self._sources:
            self._sources[id(select)] = []  # a recursive CTE comes back here
            start = select.args.get("from_")
            items = [start.this, *(join.this for join in select.args.get("joins") or [])] if start else []
            self._sources[id(select)] = [self._source(node) for item in items for node in _unnest_joins(item)]
        return self._sources[id(select)]

    def visible(self, node: exp.Expr) -> Iterator[exp.Select]:
        """The SELECTs whose sources a node can name, innermost first."""
        hidden = False
        while node.parent:
            derived = isinstance(node, exp.Subquery) and isinstance(node.parent, exp.From | exp.Join)
            derived &= not (self.dialect == "duckdb" and isinstance(node.parent, exp.Join))  # LATERAL is implied
            hidden |= isinstance(node, exp.CTE) or (derived and node.arg_key == "this" and bool(node.find(exp.Select)))
            node = node.parent
            if isinstance(node, exp.Select):
                if not hidden:
                    yield node
                hidden = False

    def owners(self, column: exp.Column) -> list[Source]:
        """The sources that could supply a column: none if it is unknown, several if it is ambiguous."""
        row_id = self.dialect == "sqlite" and column.name.lower() in _ROW_IDS
        for select in self.visible(column):
            named = [s for s in self.sources(select) if not column.table or s.alias.lower() == column.table.lower()]
            if self.dialect != "sqlite":
                named = self._in_reach(column, select, named)
            if found := [s for s in named if column.is_star or row_id or s.has(column.name)]:
                return found
        return []

    def is_outer(self, column: exp.Column, inner: exp.Expr) -> bool:
        """Whether a column inside a subquery belongs to a query around it."""
        owners = [] if self.aliased(column) else self.owners(column)
        return bool(owners) and clause_of(owners[0].node, inner).parent is not inner

    def aliased(self, column: exp.Column) -> exp.Expr | None:
        """The output expression that a bare name stands for, as in `ORDER BY total`."""
        select = column.parent_select
        if column.table or select is None:
            return None
        own = any(select is source.node.parent_select for source in self.owners(column))
        if own and not (isinstance(column.parent, exp.Ordered) and column.parent.parent is select.args.get("order")):
            return None
        for output in select.expressions:
            named = isinstance(output, exp.Alias) and output.alias.lower() == column.name.lower()
            clause = clause_of(column, select) if named else None
            earlier = clause and self.dialect == "duckdb" and (output.index or 0) < (clause.index or 0)
            if clause and (clause.arg_key != "expressions" or earlier):
                return output.unalias()
        return None

    def expand(self, node: exp.Expr) -> exp.Expr:
        """An item of GROUP BY or ORDER BY, with an alias or a position replaced by what it names."""
        select = node.parent_select
        if isinstance(node, exp.Column):
            return self.aliased(node) or node
        positional = isinstance(node.parent, exp.Group | exp.Ordered) and node.is_int
        if positional and select and 0 < int(node.name) <= len(select.expressions):
            return select.expressions[int(node.name) - 1].unalias()
        return node

    def field(self, node: exp.Expr | None) -> Field | None:
        """The catalog column that a node names directly."""
        node = node and node.unnest()
        if not isinstance(node, exp.Column) or (node.parent and self.aliased(node)):
            return None
        source = next(iter(self.owners(node)), None)
        column = source.table.column(node.name) if source and source.table else None
        return Field(source, source.table, column) if source and source.table and column else None

    def outputs(self, query: exp.Expr) -> frozenset[str] | None:
        select = first_select(query)
        if select is None or any(union.args.get("by_name") for union in query.find_all(exp.Union)):
            return None
        names: list[str] = []
        for output in select.expressions:
            if not output.is_star or isinstance(output, exp.Subquery):
                unnamed = not isinstance(output, exp.Alias | exp.Column) or output.find(exp.Columns, exp.Explode)
                if unnamed and self.dialect != "sqlite":
                    return None  # each engine makes up names in its own way
                names.append((output.output_name or self.text(output)).lower())
                continue
            star = output.find(exp.Star) or output
            starred = [s for s in self.sources(select) if output.text("table").lower() in ("", s.alias.lower())]
            odd = not starred or star.args.get("rename") or not isinstance(output, exp.Star | exp.Column)
            if any(source.names is None for source in starred) or (odd and self.dialect != "sqlite"):
                return None
            left_out = {column.name.lower() for column in star.args.get("except_") or [] if not column.text("table")}
            names += [name for source in starred for name in source.names or () if name not in left_out]
        renumbered = self.dialect == "duckdb" and len(set(names)) < len(names)
        return None if renumbered else frozenset(names)

    def _in_reach(self, column: exp.Column, select: exp.Select, named: list[Source]) -> list[Source]:
        """Of the sources that answer to a column's qualifier, those that it can mean where it stands."""
        clause = clause_of(column, select)
        named = [source for source in named if not _is_argument(column, source.node)]
        if len(named) > 1 and column.db:
            meant = self.catalog.table(column.table, column.db)
            named = [source for source in named if source.table is meant] or named
        if column.table:
            return named
        joins = {source: clause_of(source.node, select) for source in named}
        named = [s for s in named if joins[s] is clause or joins[s].text("kind").upper() not in ("SEMI", "ANTI")]
        if isinstance(clause, exp.Join):  # it does not see the tables after it
            earlier = [s for s in named if (joins[s].index or 0) <= (clause.index or 0) and s.has(column.name)]
            return earlier or named
        return named

    def _source(self, node: exp.Expr) -> Source:
        alias, inner, listed = node.alias_or_name, None, node.alias_column_names
        if pivots := node.args.get("pivots"):
            return Source(pivots[-1].alias or alias, node, inner=node.this if isinstance(node, exp.Subquery) else None)
        if isinstance(node, exp.Subquery | exp.Lateral) and isinstance(node.this, exp.Query | exp.Table | exp.Values):
            inner = node.this
        elif isinstance(node, exp.Table) and (cte := _cte_named(node, self.dialect)):
            inner, listed = cte.this, listed or cte.alias_column_names
        elif isinstance(node, exp.Table) and not isinstance(node.this, exp.Identifier):
            alias = alias or (node.this.name if node.this else "")  # a table function
        elif isinstance(node, exp.Table) and not listed and (table := self.table_of(node)):
            return Source(alias, node, table, names=frozenset(column.name.lower() for column in table.columns))
        names = self.outputs(inner) if inner else None
        if listed:  # other engines let the list cover only the first columns
            select = first_select(inner) if inner else None
            whole = self.dialect == "sqlite" or (select and not select.is_star and len(select.selects) == len(listed))
            names = frozenset(name.lower() for name in listed) if whole else None
        return Source(alias, node, inner=inner, names=names)

    def _read_quoted_values(self) -> None:
        """SQLite reads an unknown "name" as text. Do the same only where text is plainly meant."""
        unknown = [
            column
            for column in self.columns()
            if not column.table
            and self.sql[column.this.meta.get("start", 0)] == '"'
            and not any(source.names is not None for source in self.owners(column))
            and not self.aliased(column)
        ]
        for column in [column for column in unknown if stands_as_value(column, unknown)]:
            column.replace(exp.Literal.string(column.name))


class Query(Statement):
    """A statement that has passed the guard, with the data that it reads."""

    def __init__(self, sql: str, data: Data) -> None:
        super().__init__(sql, guard(sql, data.catalog.dialect), data.catalog.dialect, data.catalog)
        self.data = data


def first_select(query: exp.Expr) -> exp.Select | None:
    """The SELECT that names a query's columns."""
    while isinstance(query, exp.SetOperation | exp.Subquery):
        query = query.this
    return query if isinstance(query, exp.Select) else None


def clause_of(node: exp.Expr, select: exp.Expr) -> exp.Expr:
    """The child of `select` that holds a node."""
    while node.parent is not None and node.parent is not select:
        node = node.parent
    return node


def conjuncts(condition: exp.Expr | None) -> list[exp.Expr]:
    """The conditions that are joined by AND."""
    if isinstance(condition, exp.Where | exp.Having | exp.Paren):
        return conjuncts(condition.this)
    if isinstance(condition, exp.And):
        return [part for side in condition.flatten(unnest=False) for part in conjuncts(side)]
    return [condition] if condition else []


def _is_argument(column: exp.Column, item: exp.Expr) -> bool:
    """Whether a column stands inside an item of FROM. In `(a JOIN b ON …)` the join hangs from `a`, and may read it."""
    clause = clause_of(column, item)
    return clause.parent is item and not isinstance(clause, exp.Join)


def _unnest_joins(item: exp.Expr) -> Iterator[exp.Expr]:
    if isinstance(item, exp.Subquery) and isinstance(item.this, exp.Table) and not item.alias:
        yield from _unnest_joins(item.this)
    else:
        yield item
    for join in item.args.get("joins") or []:
        yield from _unnest_joins(join.this)


def _cte_named(table: exp.Table, dialect: str) -> exp.CTE | None:
    node: exp.Expr | None = None if table.db else table
    within = None
    while node is not None:
        within = node if isinstance(node, exp.CTE) else within
        for cte in node.ctes if isinstance(node, exp.Query) else []:
            if cte is within and dialect not in _ALWAYS_RECURSIVE and not node.args["with_"].args.get("recursive"):
                break  # inside its own body, a CTE's name is still the table's
            if cte.alias.lower() == table.name.lower():
                return cte
        node = node.parent
    return None


def stands_as_value(column: exp.Column, unknown: list[exp.Column]) -> bool:
    parent = column.parent
    if isinstance(parent, exp.Predicate):
        others = [other for other in parent.find_all(exp.Column) if not any(other is each for each in unknown)]
        return bool(others)
    if isinstance(parent, exp.If | exp.Case):
        return column.arg_key != "this" or isinstance(parent, exp.If)
    return not re.match(r"[^\W\d]", column.name) or (isinstance(parent, exp.Coalesce) and column.arg_key != "this")
