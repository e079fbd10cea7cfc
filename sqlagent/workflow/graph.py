"""A workflow as nodes, each an operator and its inputs: how they are checked, and how they become a plan."""

from collections.abc import Collection, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import Any, ClassVar

from sqlagent.agents.executor import Step
from sqlagent.core.errors import SetupError, SqlAgentError
from sqlagent.core.records import Event, Usage
from sqlagent.expert.team import Team
from sqlagent.workflow.values import ANY_LIST, NOTHING, Kinds, in_words, kinds_of, listed

Work = Generator[Event, None, Any]


@dataclass(frozen=True)
class Context:
    """What the steps of one run share."""

    team: Team
    parameters: Mapping[str, Any]
    spent: list[Usage] = field(default_factory=list)


@dataclass(frozen=True)
class Scope:
    """What is known before a run."""

    parameters: Collection[str]
    dialect: str = ""  # empty where there is no database


class Operator:
    name: ClassVar[str]

    def names(self) -> list[str]:
        """The parameters and `row.` columns that it uses."""
        return []

    def inner(self) -> "tuple[Node, ...]":
        return ()

    def takes(self) -> Kinds:
        """Empty for anything."""
        return frozenset()

    def gives(self, given: Kinds, scope: Scope) -> Kinds:
        """Raises for whatever else can be seen to be wrong before a run."""
        raise NotImplementedError

    def run(self, value: Any, context: Context) -> Work:
        yield from ()
        return self.apply(value, context)

    def apply(self, value: Any, context: Context) -> Any:
        """`run` for an operator that has no progress to tell of."""
        raise NotImplementedError


@dataclass(frozen=True)
class Node:
    """With no inputs it gets the workflow's own. Several inputs are gathered into one list."""

    id: str
    operator: Operator
    inputs: tuple[str, ...] = ()
    place: str = ""  # file and line

    def error(self, message: str) -> SetupError:
        return Misplaced(f"{self.place}: step '{self.id}': {message}" if self.place else f"Step '{self.id}': {message}")


class Misplaced(SetupError):
    """An error that already says where it is."""


def walk(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from walk(node.operator.inner())


def parameters_used(nodes: Sequence[Node]) -> list[str]:
    return list(dict.fromkeys(n for node in walk(nodes) for n in node.operator.names() if not n.startswith("row.")))


def check(nodes: Sequence[Node], scope: Scope, start: Kinds = NOTHING) -> Kinds:
    """What the last node gives. Raises for an unknown input or parameter, a cycle or a wrong type."""
    by_id, kinds = {node.id: node for node in nodes}, dict[str, Kinds]()
    for node in nodes:
        for name in node.inputs:
            if name not in by_id:
                raise node.error(f"its input '{name}' is not a step. Use one of: {', '.join(by_id)}.")
        for name in node.operator.names():
            if not name.startswith("row.") and name not in scope.parameters:
                raise node.error(f"'{name}' is not a parameter. Declare it, or write row.{name} for a column.")
    try:
        order = list(TopologicalSorter({node.id: node.inputs for node in nodes}).static_order())
    except CycleError as error:
        cycle = error.args[1]
        raise by_id[cycle[0]].error(f"it waits for itself ({' -> '.join(cycle)}). Break the cycle.") from None
    for node in (by_id[id] for id in order):
        inputs = [kinds[name] for name in node.inputs] or [start]
        given = inputs[0] if len(inputs) == 1 else listed(*inputs)
        with _blaming(node):
            _expect(node.operator, given)
            kinds[node.id] = node.operator.gives(given, scope)
    return kinds[nodes[-1].id]


def as_steps(nodes: Sequence[Node], context: Context, start: Any = None) -> list[Step]:
    return [Step(node.id, partial(_run, node, context, start), node.inputs) for node in nodes]


def flattened(values: Sequence[Any]) -> list[Any]:
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def _run(node: Node, context: Context, start: Any, results: Mapping[str, Any]) -> Work:
    inputs = [results[name] for name in node.inputs] or [start]
    value = inputs[0] if len(inputs) == 1 else flattened(inputs)
    _expect(node.operator, kinds_of(value))  # what a function gives may be known only now
    return (yield from node.operator.run(value, context))


def _expect(operator: Operator, given: Kinds) -> None:
    takes = operator.takes()
    if takes and (wrong := {kind for kind in given - takes if not (kind.startswith("list") and takes >= ANY_LIST)}):
        raise SetupError(f"{operator.name} takes {in_words(takes)}, but its input gives {in_words(wrong)}.")


@contextmanager
def _blaming(node: Node) -> Iterator[None]:
    try:
        yield
    except Misplaced:
        raise
    except SqlAgentError as error:
        raise node.error(str(error)) from None
