"""A statement that we built, as text for a person: a clause on each line, and no name longer than it must be."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from sqlagent.sql.query import conjuncts
from sqlagent.sql.quoting import dialect_named

_WIDTH = 100
_INDENT = "  "
_LONGEST_CHAIN = 400
_LIMITS_LAST = ("sqlite", "duckdb", "postgres", "mysql", "trino")  # other engines have their own words for LIMIT


def laid_out(select: exp.Select, ctes: Sequence[exp.CTE], dialect: str) -> str:
    """The trees are used up."""
    for step in (select, *(cte.this for cte in ctes)):
        for clause in ("group", "order"):
            if step.args.get(clause) and not step.args[clause].expressions:
                step.set(clause, None)
    if dialect not in _LIMITS_LAST:
        select.set("with_", exp.With(expressions=list(ctes)) if ctes else None)
        return select.sql(dialect, pretty=True, comments=False)
    printer = _Printer(dialect, {cte.alias for cte in ctes})
    steps = ["\n".join([f"{printer.name(cte)} AS (", *_indented(printer.lines(cte.this)), ")"]) for cte in ctes]
    body = "\n".join(printer.lines(select))
    return f"WITH {', '.join(steps)}\n{body}" if steps else body


def without_positions(tree: exp.Expr) -> exp.Expr:
    """Copying a tree is mostly copying the parser's notes on where each token stood."""
    for node in tree.walk():
        node.comments = node._meta = None  # noqa: SLF001 (sqlglot has no public way to drop them)
    return tree


class _Printer:
    def __init__(self, dialect: str, steps: set[str]) -> None:
        self._dialect, self._steps = dialect, steps
        self._generator = dialect_named(dialect).generator(comments=False)

    def name(self, cte: exp.CTE) -> str:
        alias = cte.args["alias"]
        columns = ", ".join(map(self._sql, alias.columns))
        return f"{self._sql(alias.this)} ({columns})" if columns else self._sql(alias.this)

    def lines(self, query: exp.Expr) -> Iterator[str]:
        if isinstance(query, exp.Union):
            yield from (*self.lines(query.left), "UNION ALL", *self.lines(query.right))
        elif isinstance(query, exp.Values) and self._dialect == "mysql":  # MariaDB's VALUES is not MySQL's
            yield from _as_unions([", ".join(map(self._sql, row.expressions)) for row in query.expressions])
        elif isinstance(query, exp.Values):
            yield from _listed("VALUES", [self._sql(row) for row in query.expressions])
        else:
            yield from self._clauses(query)

    def _clauses(self, select: exp.Expr) -> Iterator[str]:
        source = select.args["from_"].this
        if isinstance(source, exp.Table) and source.name in self._steps:
            self._shorten(select)
        opening = "SELECT DISTINCT" if select.args.get("distinct") else "SELECT"
        yield from _listed(opening, [self._sql(output) for output in select.expressions])
        if isinstance(source, exp.Subquery):
            yield from ("FROM (", *_indented(self.lines(source.this)), f") AS {self._sql(source.args['alias'])}")
        else:
            yield f"FROM {self._sql(source)}"
        yield from map(self._sql, select.args.get("joins") or ())
        yield from self._conditions("WHERE", select.args.get("where"))
        if group := select.args.get("group"):
            yield from _listed("GROUP BY", [self._sql(key) for key in group.expressions])
        yield from self._conditions("HAVING", select.args.get("having"))
        if order := select.args.get("order"):
            yield from _listed("ORDER BY", [self._sql(key) for key in order.expressions])
        if limit := select.args.get("limit"):
            yield self._sql(limit)

    def _conditions(self, keyword: str, clause: exp.Expr | None) -> Iterator[str]:
        tests = conjuncts(clause.this) if clause else []
        for place, test in enumerate(tests):
            text = f"({self._sql(test)})" if isinstance(test, exp.Connector) and len(tests) > 1 else self._sql(test)
            yield f"{_INDENT}AND {text}" if place else f"{keyword} {text}"

    def _shorten(self, select: exp.Expr) -> None:
        """The steps' columns have distinct names. Only ORDER BY could take one for an output's."""
        for column in select.find_all(exp.Column):
            order = column.find_ancestor(exp.Order)
            if column.table in self._steps and not (order and order.parent is select):
                column.set("table", None)

    def _sql(self, node: exp.Expr) -> str:
        return self._generator.generate(node, copy=False)


def _listed(opening: str, items: list[str]) -> list[str]:
    line = f"{opening} {', '.join(items)}"
    if len(line) <= _WIDTH or len(items) == 1:
        return [line]
    return [opening, *(f"{_INDENT}{item}," for item in items[:-1]), f"{_INDENT}{items[-1]}"]


def _as_unions(rows: list[str]) -> Iterator[str]:
    """A long list goes in bracketed parts, since the guard takes no chain of many hundreds."""
    if len(rows) <= _LONGEST_CHAIN:
        yield from (f"SELECT {rows[0]}", *(f"UNION ALL SELECT {row}" for row in rows[1:]))
        return
    for start in range(0, len(rows), _LONGEST_CHAIN):
        part = _as_unions(rows[start : start + _LONGEST_CHAIN])
        yield from ("UNION ALL (" if start else "(", *_indented(part), ")")


def _indented(lines: Iterator[str]) -> list[str]:
    return [f"{_INDENT}{line}" for line in lines]
