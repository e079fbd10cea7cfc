"""The query that stands in for a table with a row rule, and for a view over one.

    SELECT COUNT(*) FROM orders

runs as `SELECT COUNT(*) FROM (SELECT ... FROM main.orders AS orders WHERE <its condition>) AS orders`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

from sqlglot import TokenType, exp

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.errors import QueryError, RefusedError
from sqlagent.sql.guard import guard
from sqlagent.sql.hiding.patterns import Place, places
from sqlagent.sql.hiding.reach import Reach, Reference
from sqlagent.sql.hiding.row_ids import row_ids_read
from sqlagent.sql.hiding.splice import ALL_ROWS, splice
from sqlagent.sql.hiding.ties import Tie, picks_few_rows, ties_of
from sqlagent.sql.hiding.visible import query_of, without
from sqlagent.sql.quoting import quote


class RowCondition(Protocol):
    @property
    def is_guess(self) -> bool:
        """Only a column's name ties the table to a rule."""

    def sql(self, ties: Sequence[Tie], few_rows: bool) -> str:
        """On the table under its bare name, less what the `ties` ensure. It may have to read another source."""


RowConditions = Mapping[str, RowCondition]  # by table

# In these, a name with a schema never means a CTE, and a WITH may stand inside a subquery.
_TESTED = ("sqlite", "duckdb", "postgres", "mysql", "trino")


def full_name(table: Table, catalog: Catalog) -> str:
    """With its schema, so that no CTE of the user's query can take its place."""
    parts = (table.schema or catalog.default_schema, table.bare_name)
    return ".".join(quote(part, catalog.dialect) for part in parts if part)


class RuledTables:
    def __init__(self, whole: Catalog, conditions: RowConditions) -> None:
        self._whole, self._conditions, self._dialect = whole, conditions, whole.dialect
        self._definitions: dict[str, Reach] = {}  # of the views that read a ruled table
        self._is_ruled: dict[str, bool] = {}

    def applied_to(self, visible: Catalog) -> Catalog:
        """With the ruled tables marked, and without those that might show a forbidden row."""
        unsafe, ruled = set[Place](), set[str]()
        for table in self._whole.tables:
            try:
                if self._reaches_rule(table, ()):
                    ruled.add(table.name)
            except QueryError:
                unsafe |= places(table)
        shown = without(visible, unsafe)
        return replace(shown, tables=tuple(replace(table, is_ruled=table.name in ruled) for table in shown.tables))

    def stand_in(self, reach: Reach, reference: Reference, fenced: bool) -> str:
        if not reference.table.is_ruled:
            return ""
        self._refuse_shadows(reach.tree)
        return self._rows(reach, reference, fenced)

    def _reaches_rule(self, table: Table, path: tuple[str, ...]) -> bool:
        """Raises `QueryError` for a view whose rows cannot be told. One with a rule of its own is left to that."""
        if table.name not in self._is_ruled:
            own = self._conditions.get(table.name)
            try:
                self._is_ruled[table.name] = self._reads_ruled(table, path) or own is not None
            except QueryError:
                if own is None or own.is_guess:
                    raise
                self._is_ruled[table.name] = True
        return self._is_ruled[table.name]

    def _reads_ruled(self, view: Table, path: tuple[str, ...]) -> bool:
        if view.name in path:
            raise QueryError(f"{view.name} reads itself.")
        shown = filter(None, map(self._whole.table, {name for name, _ in view.shows}))
        if any(self._reaches_rule(table, (*path, view.name)) for table in shown):
            raise QueryError(f"{view.name} shows a ruled table's rows, and has no definition to filter.")
        if not view.is_view:
            return False
        sql = query_of(view)
        reach = Reach(sql, guard(sql, self._dialect), self._whole, self._whole, view.schema)
        ruled = [self._reaches_rule(each.table, (*path, view.name)) for each in reach.references]
        if not any(ruled):
            return False
        has_two_meanings = len({id(each.node) for each in reach.references}) < len(reach.references)
        names = [name.lower() for name in reach.tree.named_selects] if isinstance(reach.tree, exp.Query) else []
        keeps_names = names == [column.name.lower() for column in view.columns]
        if has_two_meanings or not (self._dialect in _TESTED or keeps_names):
            raise QueryError(f"{view.name} cannot be written out.")
        splice(reach, reach.references)  # which may refuse a name
        for reference in reach.references:
            row_ids_read(reach, reference)  # and so may this
        self._definitions[view.name] = reach
        return True

    def _rows(self, reach: Reach, reference: Reference, fenced: bool) -> str:
        table, dialect = reference.table, self._dialect
        alias = quote(table.bare_name, dialect)
        source = self._source(reference, fenced)
        outputs = [f"{alias}.{quote(column.name, dialect)}" for column in table.columns]
        outputs += [f"{alias}.{name} AS {name}" for name in row_ids_read(reach, reference)]
        columns = ", ".join(outputs)
        condition = self._conditions.get(table.name)
        is_settled = table.name in self._definitions  # its definition knows better than a column's name
        if not condition or (condition.is_guess and is_settled):
            return f"SELECT {columns} FROM {source} AS {alias}"
        ties = ties_of(reach, reference) if dialect in _TESTED and not fenced else []
        rest = f"{columns} FROM {source} AS {alias} WHERE {condition.sql(ties, picks_few_rows(reference))}"
        if not fenced:
            return f"SELECT {rest}"
        return f"SELECT TOP {ALL_ROWS} {rest}" if dialect == "tsql" else f"SELECT {rest} LIMIT {ALL_ROWS}"

    def _source(self, reference: Reference, fenced: bool) -> str:
        table = reference.table
        if definition := self._definitions.get(table.name):
            return f"({self._written_out(table, definition, fenced)})"
        name = full_name(table, self._whole)
        return f"ONLY {name}" if reference.node.args.get("only") else name

    def _written_out(self, view: Table, definition: Reach, fenced: bool) -> str:
        """Every table in it is replaced, ruled or not, since the user's CTEs are in reach there."""
        last = max(token.end for token in definition.tokens if token.token_type != TokenType.SEMICOLON)
        spliced = splice(definition, definition.references, partial(self._rows, fenced=fenced))
        query = spliced.removesuffix(definition.sql[last + 1 :])
        if self._dialect not in _TESTED:
            return query
        # A view may give its columns other names than its query does.
        names = ", ".join(
            quote(column.name, self._dialect) for column in (self._whole.table(view.name) or view).columns
        )
        return f"WITH view_rows ({names}) AS ({query}) SELECT * FROM view_rows"

    def _refuse_shadows(self, tree: exp.Expr) -> None:
        if self._dialect in _TESTED:
            return
        names = {table.bare_name.lower() for table in self._whole.tables}
        for cte in tree.find_all(exp.CTE):
            if cte.alias.lower() in names:
                raise RefusedError(f"A WITH cannot be named {cte.alias} here. Choose another name.", "not_available")
