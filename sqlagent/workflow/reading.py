"""A workflow in YAML."""

import os
import re
from dataclasses import dataclass
from typing import Any

import yaml
from yaml import MappingNode, ScalarNode

from sqlagent.agents.executor import Budget
from sqlagent.core.errors import SetupError
from sqlagent.core.yaml_nodes import NodeFile, is_empty, items
from sqlagent.workflow import control, operators
from sqlagent.workflow.conditions import TESTS, Condition, condition_of
from sqlagent.workflow.graph import Node, Operator, Scope, check
from sqlagent.workflow.parameters import TYPES, Parameter

VERSION = 1
_MOST_STEPS = 1_000  # aliases could otherwise multiply a small file without end
_DEEPEST = 8
# Each operator, and the other keys that it takes.
_OPERATORS = {
    "link": (), "ask": (), "sql": ("title",), "chart": (), "report": (),
    "map": (), "filter": (), "branch": ("then", "else"), "join": (), "reduce": ("title",),
}  # fmt: skip
_SAMPLES = {"text": "", "number": "0", "date": "today"}


@dataclass(frozen=True)
class Workflow:
    parameters: tuple[Parameter, ...]
    nodes: tuple[Node, ...]
    budget: Budget


def read_workflow(path: str | os.PathLike[str]) -> Workflow:
    """Raises, with the file and the line, for all that can be seen to be wrong without a database."""
    workflow = _Reader(path, "workflow").workflow()
    check(workflow.nodes, Scope([parameter.name for parameter in workflow.parameters]))
    return workflow


class _Reader(NodeFile):
    _count = 0

    def workflow(self) -> Workflow:
        root = self.root
        self.check_version(VERSION)
        top = self.pairs(root, ("version", "description", "parameters", "budget", "steps"))
        if not (steps := self.pairs(top.get("steps"))):
            raise self.error(top.get("steps", root), "there are no steps. Add some under 'steps:'")
        lines = {key.value: key for key, _ in top["steps"].value}
        nodes = tuple(self._node(name, step, lines[name], 0) for name, step in steps.items())
        limits = {key: self._whole(node) for key, node in self.pairs(top.get("budget"), ("calls", "seconds")).items()}
        return Workflow(self._parameters(top.get("parameters")), nodes, Budget(**limits))

    def _parameters(self, section: yaml.Node | None) -> tuple[Parameter, ...]:
        parameters, samples = [], dict[str, Any]()
        for name, node in self.pairs(section).items():
            keys = (
                {"type": node} if isinstance(node, ScalarNode) else self.pairs(node, ("type", "default", "description"))
            )
            texts = {key: self._text(value) for key, value in keys.items() if not is_empty(value)}
            if not name.isidentifier():
                raise self.error(node, f"'{name}' cannot name a parameter. Use letters, digits and underscores")
            if texts.get("type") not in TYPES:
                raise self.error(keys.get("type", node), f"'{name}' needs a type. Use one of: {', '.join(TYPES)}")
            parameters.append(Parameter(name, **texts))
            try:
                samples[name] = parameters[-1].read(texts.get("default", _SAMPLES[texts["type"]]), samples)
            except SetupError as error:
                raise self.error(keys["default"], str(error)) from None
        return tuple(parameters)

    def _node(self, name: str, step: yaml.Node, at: yaml.Node, depth: int, after: tuple[str, ...] = ()) -> Node:
        self._count += 1
        if self._count > _MOST_STEPS or depth > _DEEPEST:
            raise self.error(at, "there are too many steps. Split the workflow up")
        kinds = [key for key in self.pairs(step) if key in _OPERATORS]
        if len(kinds) != 1:
            raise self.error(at, f"step '{name}' needs exactly one of: {', '.join(_OPERATORS)}")
        kind = kinds[0]
        if depth and kind == "join":
            raise self.error(at, "a join names steps, so it cannot stand inside a map or a branch. Move it out")
        keys = self.pairs(step, (kind, *_OPERATORS[kind], *(() if depth or kind == "join" else ("input",))))
        named = keys.get("join", keys.get("input"))
        inputs = tuple(map(self._text, items(named))) if named else after
        return Node(name, self._operator(name, kind, keys, depth), inputs, self._place(at))

    def _operator(self, name: str, kind: str, keys: dict[str, yaml.Node], depth: int) -> Operator:
        main, title = keys[kind], self._text(keys["title"]) if "title" in keys else ""
        match kind:
            case "sql":
                return operators.Sql(self._text(main), title)
            case "join":
                return control.Join()
            case "map":
                return control.Map(self._chain(name, main, depth))
            case "filter":
                return control.Filter(self._condition(main))
            case "branch":
                if "then" not in keys:
                    raise self.error(main, "a branch needs 'then'")
                otherwise = self._chain(f"{name}.else", keys["else"], depth) if "else" in keys else ()
                return control.Branch(self._condition(main), self._chain(name, keys["then"], depth), otherwise)
            case "reduce":
                if len(totals := list(self.pairs(main, control.TOTALS).items())) != 1:
                    raise self.error(main, "expected one total and its column, such as {sum: revenue}")
                return control.Total(totals[0][0], self._text(totals[0][1]), title)
        plain = {"link": operators.Link, "ask": operators.Ask, "chart": operators.Chart, "report": operators.Write}
        return plain[kind](self._text(main))

    def _chain(self, name: str, node: yaml.Node, depth: int) -> tuple[Node, ...]:
        """Steps with no names, each the input of the next."""
        nodes: list[Node] = []
        for number, step in enumerate(items(node), 1):
            nodes.append(self._node(f"{name}.{number}", step, step, depth + 1, (nodes[-1].id,) if nodes else ()))
        if not nodes:
            raise self.error(node, "expected a step, or a list of steps")
        return tuple(nodes)

    def _condition(self, node: yaml.Node) -> Condition:
        texts = {key: self._text(value) for key, value in self.pairs(node, ("column", *TESTS)).items()}
        try:
            return condition_of(texts)
        except SetupError as error:
            raise self.error(node, str(error)) from None

    def _text(self, node: yaml.Node) -> str:
        if isinstance(node, MappingNode) and len(node.value) == 1 and node.flow_style and is_empty(node.value[0][1]):
            return f"{{{next(iter(self.pairs(node)))}}}"  # to YAML, a bare {name} is a mapping
        return self.text(node).strip()

    def _whole(self, node: yaml.Node) -> int:
        if not re.fullmatch(r"\d{1,9}", text := self._text(node)):
            raise self.error(node, f"expected a whole number, not '{text}'")
        return int(text)

    def _place(self, node: yaml.Node) -> str:
        return f"{self.source}:{node.start_mark.line + 1}"
