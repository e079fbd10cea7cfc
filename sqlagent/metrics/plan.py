"""A typed query with every name resolved. It holds all that the SQL, the reading and the findings are made from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any, Literal

from sqlglot import exp

from sqlagent.core.calendar import Span
from sqlagent.core.records import Finding
from sqlagent.metrics.clock import Clock
from sqlagent.metrics.definitions import Term
from sqlagent.metrics.expressions import Expression
from sqlagent.metrics.paths import reached_among, shared_name
from sqlagent.metrics.routes import Ref
from sqlagent.sql.data import Data

Shift = Literal["previous", "year_ago"] | Span  # a span stands in for the period, in a plan with no grain


@dataclass(frozen=True)
class Dated:
    ref: Ref
    clock: Clock


@dataclass(frozen=True)
class Timing:
    """When rows count. A flow counts on its date, and a balance from its date until its end."""

    kind: Literal["flow", "balance", "snapshot"]
    date: Dated
    end: Dated | None = None


@dataclass(frozen=True)
class Aggregate:
    """One call, such as `SUM(orders.total)`, over the rows of `root` that meet `conditions`."""

    root: str
    call: Expression
    conditions: tuple[Expression, ...] = ()
    timing: Timing | None = None  # None where the query needs no date
    name: str = field(default="", compare=False)  # of its column in the SQL
    metric: str = field(default="", compare=False)  # what the asker calls the metric that it belongs to
    year: int | None = None  # where its column's name, and no date, puts it in the query's period
    title: str = field(default="", compare=False)  # in words, where the asker wrote it as SQL

    @property
    def said(self) -> str:
        return self.title or self.metric

    @property
    def function(self) -> exp.Expr:
        return self.call.tree.this if isinstance(self.call.tree, exp.Filter) else self.call.tree

    @property
    def kind(self) -> str:
        return self.timing.kind if self.timing else "flow"

    @property
    def is_count(self) -> bool:
        return isinstance(self.function, exp.Count | exp.CountIf)

    @property
    def is_distinct(self) -> bool:
        return isinstance(self.function.this, exp.Distinct)

    @property
    def starts_at_zero(self) -> bool:
        """Whether it is 0, and not NULL, over no rows."""
        return self.is_count or isinstance(self.function, exp.Sum)

    @property
    def adds_up(self) -> bool:
        return self.starts_at_zero and not self.is_distinct

    @property
    def ignores_repeats(self) -> bool:
        return self.is_distinct or isinstance(self.function, exp.Min | exp.Max)


@dataclass(frozen=True)
class View:
    """Which rows stand behind a figure, beside those of its own group and period."""

    shifts: tuple[Shift, ...] = ()
    running: bool = False
    whole: bool = False  # all groups and periods together
    lag: int = 0  # how many shifts to the previous period move only the end of a running total, and not its start

    @property
    def start_shifts(self) -> tuple[Shift, ...]:
        """Those that move the start of a running total."""
        shifts = list(self.shifts)
        for _ in range(self.lag):
            shifts.remove("previous")
        return tuple(shifts)


@dataclass(frozen=True)
class Operand:
    aggregate: Aggregate
    view: View = View()


@dataclass(frozen=True)
class Figure:
    """Placeholder `n` of the tree stands for the plan's operand `n`. One of the kind "zero" is 0 over no rows."""

    tree: exp.Expr
    name: str = field(compare=False)
    unit: str = field(default="", compare=False)
    better: str = field(default="", compare=False)
    title: str = field(default="", compare=False)  # for people, where its name is spelt like its SQL

    @property
    def said(self) -> str:
        return self.title or self.name

    @property
    def operand_numbers(self) -> list[int]:
        return [int(place.name) for place in self.tree.find_all(exp.Placeholder)]

    @property
    def is_linear(self) -> bool:
        """Whether it only adds, subtracts and rescales its operands."""
        return _is_linear(self.tree)


@dataclass(frozen=True)
class Dimension:
    """A column of the result that is no metric."""

    name: str = field(compare=False)
    expression: Expression | None = None  # None for a period of each metric's own date
    grain: str = ""
    title: str = field(default="", compare=False)
    shown: bool = field(default=True, compare=False)  # a key that only tells two rows of one name apart is not
    codes: Mapping[Any, str] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Condition:
    expression: Expression
    written: str
    is_defined: bool = False


@dataclass(frozen=True)
class Sort:
    by: Dimension | Figure
    descending: bool = False


@dataclass(frozen=True)
class Plan:
    dimensions: tuple[Dimension, ...]
    figures: tuple[Figure, ...]
    operands: tuple[Operand, ...]  # none where rows are only listed
    conditions: tuple[Condition, ...]  # on rows
    tests: tuple[Figure, ...]  # conditions on metrics
    grain: str  # the shortest period among the dimensions
    span: Span | None
    order: tuple[Sort, ...]  # as asked, or by default
    limit: int | None
    per: tuple[Dimension, ...]
    today: date
    listed: Aggregate | None = None  # counts the rows that are listed
    write_notes: Callable[[], tuple[Finding, ...]] = field(default=tuple, compare=False)
    terms: tuple[Term, ...] = ()  # the definitions that it rests on

    @cached_property
    def notes(self) -> tuple[Finding, ...]:
        """What its names were taken to mean. Most plans are never shown, so they are written only when asked for."""
        return self.write_notes()

    @cached_property
    def keys(self) -> tuple[Dimension, ...]:
        """The dimensions apart from the period."""
        return tuple(each for each in self.dimensions if each.expression)

    @cached_property
    def aggregates(self) -> tuple[Aggregate, ...]:
        return (self.listed,) if self.listed else tuple(dict.fromkeys(each.aggregate for each in self.operands))

    @cached_property
    def tested(self) -> tuple[Ref, ...]:
        """The columns of its conditions on rows."""
        return tuple(ref for each in self.conditions for ref in each.expression.refs)

    def reached(self, expression: Expression, root: str, data: Data) -> Expression:
        """A breakdown or a condition, with the whole way to each of its columns from the table of an aggregate."""
        if all(ref.start == root for ref in expression.refs):
            return expression
        roots = list(dict.fromkeys(each.root for each in self.aggregates))
        is_group = any(each.expression == expression for each in self.keys)
        if is_group and expression.only_ref and expression.only_ref.start in roots:
            expression = Expression.of(shared_name(data, root, expression.only_ref))
        return Expression(expression.tree, tuple(reached_among(data, roots, root, ref) for ref in expression.refs))


def _is_linear(node: exp.Expr) -> bool:
    if isinstance(node, exp.Paren | exp.Cast | exp.Round | exp.Coalesce | exp.Neg):
        return _is_linear(node.this)
    if isinstance(node, exp.Mul | exp.Div) and node.expression.is_number:
        return _is_linear(node.this)
    if isinstance(node, exp.Mul) and node.this.is_number:
        return _is_linear(node.expression)
    if isinstance(node, exp.Add | exp.Sub):
        return _is_linear(node.this) and _is_linear(node.expression)
    return isinstance(node, exp.Placeholder)
