"""What a query could read. Whatever is not provably visible counts as hidden."""

from collections import Counter
from dataclasses import dataclass

from sqlglot import Dialect, TokenType, exp

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.errors import RefusedError
from sqlagent.sql.hiding.functions import refuse_stored, require_built_in
from sqlagent.sql.hiding.postgres import refuse_row_tricks

ROW_IDS = frozenset(("rowid", "oid", "_rowid_"))
_NAMELESS = (exp.Columns, exp.PositionalColumn, exp.Pivot)  # these read columns without naming them


@dataclass(frozen=True, eq=False)
class Reference:
    node: exp.Table
    table: Table  # as it is visible
    hidden: frozenset[str]  # the names that reach its hidden columns, in lower case
    has_hidden_rows: bool  # those of a hidden file, in a table that is made of several

    @property
    def alias(self) -> str:
        return self.node.alias_or_name.lower()


class Reach:
    """Raises `QueryError` for a query that reads anything but visible tables through built-in functions."""

    def __init__(self, sql: str, tree: exp.Expr, whole: Catalog, visible: Catalog, view_schema: str = "") -> None:
        self.sql, self.tree, self.dialect = sql, tree, whole.dialect
        self.tokens = Dialect.get_or_raise(self.dialect).tokenize(sql)
        self._whole, self._visible, self._view_schema = whole, visible, view_schema
        named = [node for node in tree.find_all(exp.Table) if isinstance(node.this, exp.Identifier | exp.Dot)]
        self.references = [each for node in named if not self._is_cte(node) for each in self._resolve(node)]
        require_built_in(tree, self.dialect)
        refuse_stored(self.tokens, whole.stored_functions)
        self._refuse_table_keywords({node.parts[0].meta.get("start") for node in named})
        self._refuse_side_doors()

    def exposed(self, runs: bool = True) -> list[Reference]:
        """The references through which a hidden column or row could be read, or named in the engine's error message."""
        words = Counter(token.text.lower() for token in self.tokens)
        return [
            each
            for each in self.references
            if each.has_hidden_rows
            or each.table.is_ruled
            or (each.hidden and (self._may_read(each, words) or (runs and self._may_misspell(each))))
        ]

    def _resolve(self, node: exp.Table) -> list[Reference]:
        schemas = {self._folded(node.args["db"])} if node.db else self._schemas_of_bare_names()
        name = self._folded(node.this)
        found = [table for schema in schemas if (table := self._whole.table(name, schema, node.catalog))]
        if self.dialect == "postgres":  # there `orders` is never "Orders", and may be a table later in the search path
            found = [table for table in found if table.bare_name == name]
            found = [table for table in found if not node.db or (table.schema or self._whole.default_schema) in schemas]
        references = []
        for table in found:
            shown = self._visible.table(table.name)
            if shown and shown.name == table.name:
                hidden = {column.name.lower() for column in table.columns if not shown.column(column.name)}
                hidden |= {*ROW_IDS, "_rowid"} if table.primary_key != shown.primary_key else set()
                references.append(Reference(node, shown, frozenset(hidden), shown.part_names != table.part_names))
        if not found or len(references) < len(found) or isinstance(node.this, exp.Dot):
            raise _no_table(".".join(part.name for part in node.parts))
        return references

    def _schemas_of_bare_names(self) -> set[str]:
        """Engines differ on whether one in a view means the view's own schema, so both count."""
        if self.dialect == "postgres":  # it writes a definition out for this session's search path
            return {""}
        return {"", self._view_schema}

    def _is_cte(self, table: exp.Table) -> bool:
        """Only where the engine is sure to agree: a CTE's own body, for one, can read the table that it shadows."""
        name, path = self._folded(table.this), list[exp.Expr]([table])
        while not table.db and (node := path[-1].parent):
            clause = node if isinstance(node, exp.With) else node.args.get("with_")
            if clause and clause is not path[-1]:
                ctes = clause.expressions
                if clause is node and self.dialect != "sqlite":
                    recurs = node.args.get("recursive") and _is_recursive_step(path)
                    ctes = ctes[: (path[-1].index or 0) + bool(recurs)]
                if any(self._folded(cte.args["alias"].this) == name for cte in ctes):
                    return True
                if clause is node and self.dialect == "mysql" and self._whole.table(table.name):
                    return False  # in MariaDB, the body of a nested CTE may not see the outer ones
            path.append(node)
        return False

    def _folded(self, name: exp.Expr) -> str:
        if self.dialect in ("snowflake", "oracle") and not name.args.get("quoted"):
            return name.name.upper()
        ignores_case = self.dialect in ("sqlite", "duckdb", "trino")
        if ignores_case or (self.dialect == "postgres" and not name.args.get("quoted")):
            return name.name.encode(errors="replace").lower().decode()  # engines fold ASCII only
        return name.name

    def _refuse_table_keywords(self, starts: set[int | None]) -> None:
        """sqlglot may read `(SHOW TABLES)` or `(TABLE t)` as a name with an alias."""
        for before, token, after in zip(self.tokens, self.tokens[1:], self.tokens[2:], strict=False):
            word = self.sql[token.start : token.end + 1].lower()
            describes = self.dialect == "duckdb" and word in ("show", "desc", "describe", "summarize")
            reads = word != "show" and (after.start in starts or after.token_type == TokenType.SELECT)
            if before.token_type == TokenType.L_PAREN and (describes or word == "table") and not reads:
                raise RefusedError(f"{word.upper()} is not available here. Use SELECT.", "not_available")

    def _refuse_side_doors(self) -> None:
        if any(_may_name_a_table(node, self.dialect) for node in self.tree.find_all(exp.In)):
            raise RefusedError("IN takes a list or a subquery here. Write IN (SELECT ...).", "not_available")
        if self.dialect == "postgres":
            refuse_row_tricks(self.tree, self._whole, {id(each.node): each.table for each in self.references})

    def _may_read(self, reference: Reference, words: Counter[str]) -> bool:
        node, alias = reference.node, reference.alias
        select = node.parent_select
        if not select or not _is_plain_source(node) or node.alias_column_names or self.tree.find(*_NAMELESS):
            return True
        if any(join.method == "NATURAL" for join in select.find_all(exp.Join)):
            return True
        stars = (star for star in select.find_all(exp.Star) if star.parent_select is select)
        if any(not isinstance(star.parent, exp.Count | exp.Column) for star in stars):
            return True
        # Words are counted in the text, so that it does not matter what sqlglot makes of them.
        harmless: Counter[str] = Counter()
        for table in self.tree.find_all(exp.Table):
            harmless.update(word.lower() for word in (table.name, table.alias, table.db))
        for column in (column for column in self.tree.find_all(exp.Column) if column.table):
            owners = [each for each in self.references if each.alias == column.table.lower()]
            if owners and all(each.table.column(column.name) for each in owners):
                harmless.update((column.table.lower(), column.name.lower()))
        return any(words[word] > harmless[word] for word in (alias, *reference.hidden))

    def _may_misspell(self, reference: Reference) -> bool:
        """An engine that misses a name suggests the nearest ones, hidden or not."""
        select = reference.node.parent_select or self.tree
        aliases = {each.alias for each in self.references}
        outputs = {output.alias.lower() for output in select.expressions}
        for name in (name for join in select.find_all(exp.Join) for name in join.args.get("using") or []):
            if not reference.table.column(name.name):
                return True
        for column in select.find_all(exp.Column):
            near = [r.table for r in self.references if r.node.parent_select is column.parent_select]
            known = column.table.lower() in aliases if column.table else any(t.column(column.name) for t in near)
            ordered = isinstance(column.parent, exp.Ordered) and column.parent.parent is select.args.get("order")
            row_id = self.dialect == "sqlite" and column.name.lower() in ROW_IDS
            if not (known or row_id or (ordered and not column.table and column.name.lower() in outputs)):
                return True
        return False


def _may_name_a_table(test: exp.In, dialect: str) -> bool:
    """As in `x IN pay`. ClickHouse also reads a table in `x IN (pay)`."""
    if dialect == "clickhouse" and len(test.expressions) == 1 and isinstance(test.expressions[0].unnest(), exp.Column):
        return True
    return dialect in ("sqlite", "clickhouse") and bool(test.args.get("field"))


def _is_plain_source(node: exp.Expr) -> bool:
    """Whether a table stands in a FROM clause, with no other name for its rows, as `(a JOIN b) AS c` gives."""
    while isinstance(node.parent, exp.Join | exp.Table | exp.Subquery):
        node = node.parent
        if isinstance(node, exp.Subquery) and node.alias:
            return False
    return isinstance(node.parent, exp.From) or (isinstance(node, exp.Join) and isinstance(node.parent, exp.Select))


def _is_recursive_step(path: list[exp.Expr]) -> bool:
    """Whether the path, from a table up to a CTE, comes through the last part of that CTE's UNION."""
    union = path[-2]
    plain = isinstance(union, exp.Union) and not any(union.args.get(key) for key in ("by_name", "order", "limit"))
    return plain and path[-3] is union.expression


def _no_table(name: str) -> RefusedError:
    return RefusedError(f"There is no table {name}.", "unknown_table")
