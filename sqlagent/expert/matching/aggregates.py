"""One aggregate of a query, and the rows that it is taken over."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from sqlglot import exp

from sqlagent.expert.matching.conditions import Condition, read_condition
from sqlagent.expert.matching.tracing import Tracer, is_grouped
from sqlagent.sql.checks.dependence import settled
from sqlagent.sql.joins import equalities
from sqlagent.sql.query import Field, Source


@dataclass(frozen=True)
class Aggregate:
    names: tuple[str, ...]  # what it computes, such as "count of orders", and then what comes to the same
    conditions: frozenset[Condition]
    tables: frozenset[str]  # those that its rows come from
    is_understood: bool = True  # if not, another spelling of it would not be recognised
    adds_up: bool = False

    def narrowed(self, conditions: Iterable[Condition]) -> "Aggregate":
        return replace(self, conditions=self.conditions.union(*(each.split() for each in conditions)))


def over_rows(tracer: Tracer, call: exp.Expr, names: list[str], is_understood: bool) -> Aggregate:
    """With the conditions and tables of the SELECT that a call stands in."""
    select = _select_of(call)
    tests = [test for test in tracer.row_tests(select) if not _is_link(test)]
    rows = Aggregate(tuple(names), frozenset(), frozenset(tracer.tables(select)), is_understood)
    return rows.narrowed(read_condition(tracer, test) for test in tests)


def counted_tables(tracer: Tracer, call: exp.Expr) -> list[str]:
    """The tables that have one row for each row that a call counts."""
    query, select = tracer.query, _select_of(call)
    sources = query.sources(select)
    while len(sources) == 1 and isinstance(sources[0].inner, exp.Select):
        select = sources[0].inner
        if is_grouped(select):
            return []
        sources = query.sources(select)
    named = [field.source for field in tracer.fields(call.this)]
    finest = [each for each in sources if settled(query, select, (), [each]) >= set(sources)]
    present = [each for each in finest if each in named or not _may_be_missing(each)]
    return [each.table.name for each in present or named[:1] if each.table]


def distinct_names(tracer: Tracer, call: exp.Expr, field: Field) -> list[str]:
    """What a count of a column's distinct values comes to. A column that it is joined on has the same values."""
    links = equalities(tracer.query, _select_of(call))
    alike = [link.right if link.left == field else link.left for link in links if field in (link.left, link.right)]
    return [name for each in (field, *alike) for name in _distinct_names(each)]


def _distinct_names(field: Field) -> list[str]:
    """The distinct values of a key are rows of the table that it identifies."""
    table, columns = field.table, (field.column.name,)
    if table.primary_key == columns:
        return [f"count of {table.name}"]
    return [f"count of distinct {field}", *(f"count of {k.target}" for k in table.foreign_keys if k.columns == columns)]


def _select_of(node: exp.Expr) -> exp.Select:
    return node.parent_select or exp.Select()


def _is_link(test: exp.Expr) -> bool:
    """A join's own condition, or the TRUE that stands for none."""
    sides = list(test.iter_expressions()) if isinstance(test, exp.EQ) else []
    are_columns = bool(sides) and all(isinstance(side, exp.Column) for side in sides)
    return test == exp.true() or (are_columns and sides[0].text("table") != sides[1].text("table"))


def _may_be_missing(source: Source) -> bool:
    return isinstance(source.node.parent, exp.Join) and bool(source.node.parent.side)
