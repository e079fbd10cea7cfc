"""Operators chained in Python with `>>`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlagent.core.errors import SetupError
from sqlagent.workflow.control import Join
from sqlagent.workflow.graph import Node, Operator
from sqlagent.workflow.operators import Function


@dataclass(frozen=True)
class Parallel:
    branches: "tuple[Flow, ...]"


@dataclass(frozen=True)
class Flow:
    """A chain of operators. `>>` makes a new flow, so one can be used many times and none can hold a cycle."""

    parts: tuple[Operator | Parallel, ...]

    @classmethod
    def of(cls, operator: Operator) -> "Flow":
        return cls((operator,))

    def __rshift__(self, other: "Linkable") -> "Flow":
        return Flow(self.parts + as_flow(other).parts)

    def nodes(self) -> tuple[Node, ...]:
        nodes: list[Node] = []
        _add_nodes(self, nodes, ())
        return tuple(nodes)


def _add_nodes(flow: Flow, nodes: list[Node], inputs: tuple[str, ...]) -> str:
    """Gives the id of the flow's last node."""
    for part in flow.parts:
        if isinstance(part, Parallel):
            inputs, part = tuple(_add_nodes(branch, nodes, inputs) for branch in part.branches), Join()
        nodes.append(Node(f"{part.name} {len(nodes) + 1}", part, inputs))
        inputs = (nodes[-1].id,)
    return inputs[0]


Linkable = Flow | Callable[[Any], Any]


def as_flow(given: Linkable) -> Flow:
    if isinstance(given, Flow):
        return given
    if not callable(given):
        raise SetupError(f"A {type(given).__name__} is not a step. Use an operator, such as sql(...), or a function.")
    return Flow.of(Function(given))
