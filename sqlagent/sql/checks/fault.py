"""What a rule finds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sqlglot import exp

from sqlagent.sql.query import Query


@dataclass(frozen=True)
class Fault:
    """A flaw in one node. `right` is what should stand in its place, where that is certain."""

    code: str
    message: str
    node: exp.Expr
    right: exp.Expr | None = None


Rule = Callable[[Query], Iterator[Fault]]
