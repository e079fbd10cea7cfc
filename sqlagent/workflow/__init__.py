"""Fixed pipelines that a user writes: `sql("SELECT ...") >> chart("bar") >> report("Sales")`."""

from collections.abc import Callable, Mapping
from typing import Any

from sqlagent.workflow import control, operators
from sqlagent.workflow.conditions import condition_of
from sqlagent.workflow.flow import Flow, Linkable, Parallel, as_flow
from sqlagent.workflow.running import Run

__all__ = [
    "Flow", "Run", "ask", "branch", "chart", "filter", "function", "join", "link", "map", "reduce", "report", "sql",
]  # fmt: skip

_Test = Callable[[Any], object] | Mapping[str, Any]


def link(question: str) -> Flow:
    """The tables, columns and terms that a question is about."""
    return Flow.of(operators.Link(question))


def ask(question: str = "") -> Flow:
    """Answer a question, with `{name}` and `{row.column}` filled in. Without one, ask what the last step gave."""
    return Flow.of(operators.Ask(question))


def sql(text: str, title: str = "") -> Flow:
    """Check and run a query, with `:name` and `:row.column` as literals. No model is used."""
    return Flow.of(operators.Sql(text, title))


def chart(kind: str) -> Flow:
    """The same answer, to be drawn as this kind of chart."""
    return Flow.of(operators.Chart(kind))


def report(title: str) -> Flow:
    """A report with a section for each thing that the last step gave."""
    return Flow.of(operators.Write(title))


def function(call: Callable[[Any], Any]) -> Flow:
    """Call a function with what the last step gave. Its annotations are its types."""
    return as_flow(call)


def map(flow: Linkable) -> Flow:
    """Run a flow for each row of an answer or item of a list, in parallel, and list what it gives."""
    return Flow.of(control.Map(as_flow(flow).nodes()))


def filter(test: _Test) -> Flow:
    """Keep the rows or items that pass a function, or a condition such as `{"column": "total", "above": 5}`."""
    return Flow.of(control.Filter(condition_of(test)))


def branch(test: _Test, then: Linkable, otherwise: Linkable | None = None) -> Flow:
    """Run one of two flows. Without `otherwise`, what fails the test is passed on as it is."""
    other = () if otherwise is None else as_flow(otherwise).nodes()
    return Flow.of(control.Branch(condition_of(test), as_flow(then).nodes(), other))


def join(first: Linkable, *others: Linkable) -> Flow:
    """Run flows in parallel on the same input, and gather what they give into one list."""
    return Flow((Parallel(tuple(as_flow(flow) for flow in (first, *others))),))


def reduce(how: str | Callable[[Any, Any], Any], start: Any = None, *, column: str = "", title: str = "") -> Flow:
    """Fold rows or items with a function from `start`, or take the "sum", "min" or "max" of a column."""
    return Flow.of(control.Fold(how, start) if callable(how) else control.Total(how, column, title))
