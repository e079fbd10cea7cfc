"""A workflow in YAML. It is read as nodes of text, which keep their lines; no tag ever builds an object."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from yaml import MappingNode, ScalarNode, SequenceNode

from sqlagent.core.errors import SetupError
from sqlagent.core.text_files import decode
from sqlagent.orchestration.plans import Budget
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
    source = os.fspath(path)
    try:
        text = decode(Path(path).expanduser().read_bytes())
        root = yaml.compose(text, yaml.SafeLoader)
    except OSError as error:
        raise SetupError(f"{source} cannot be read: {error.strerror}. Name a workflow's YAML file.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise SetupError(f"{source}:{line}: not valid YAML ({error.problem}). Check indents and quotes.") from None
    except (ValueError, yaml.YAMLError, RecursionError):
        raise SetupError(f"{source} is not YAML text. Name a workflow's YAML file.") from None
    if root is None:
        raise SetupError(f"{source} is empty. A workflow has a version and steps.")
    workflow = _Reader(source).workflow(root)
    check(workflow.nodes, Scope([parameter.name for parameter in workflow.parameters]))
    return workflow


class _Reader:
    def __init__(self, source: str) -> None:
        self._source, self._count = source, 0

    def workflow(self, root: yaml.Node) -> Workflow:
        version = self._pairs(root).get("version")
        if version is None or not re.fullmatch(r"[1-9]\d{0,5}(\.0)?", self._text(version)):
            raise self._error(version or root, f"a workflow starts with 'version: {VERSION}'")
        if float(version.value) > VERSION:
            raise self._error(version, f"this sqlagent reads version {VERSION}, not {version.value}. Upgrade sqlagent")
        top = self._pairs(root, ("version", "description", "parameters", "budget", "steps"))
        if not (steps := self._pairs(top.get("steps"))):
            raise self._error(top.get("steps", root), "there are no steps. Add some under 'steps:'")
        lines = {key.value: key for key, _ in top["steps"].value}
        nodes = tuple(self._node(name, step, lines[name], 0) for name, step in steps.items())
        limits = {key: self._whole(node) for key, node in self._pairs(top.get("budget"), ("calls", "seconds")).items()}
        return Workflow(self._parameters(top.get("parameters")), nodes, Budget(**limits))

    def _parameters(self, section: yaml.Node | None) -> tuple[Parameter, ...]:
        parameters, samples = [], dict[str, Any]()
        for name, node in self._pairs(section).items():
            keys = (
                {"type": node}
                if isinstance(node, ScalarNode)
                else self._pairs(node, ("type", "default", "description"))
            )
            texts = {key: self._text(value) for key, value in keys.items() if not _is_empty(value)}
            if not name.isidentifier():
                raise self._error(node, f"'{name}' cannot name a parameter. Use letters, digits and underscores")
            if texts.get("type") not in TYPES:
                raise self._error(keys.get("type", node), f"'{name}' needs a type. Use one of: {', '.join(TYPES)}")
            parameters.append(Parameter(name, **texts))
            try:
                samples[name] = parameters[-1].read(texts.get("default", _SAMPLES[texts["type"]]), samples)
            except SetupError as error:
                raise self._error(keys["default"], str(error)) from None
        return tuple(parameters)

    def _node(self, name: str, step: yaml.Node, at: yaml.Node, depth: int, after: tuple[str, ...] = ()) -> Node:
        self._count += 1
        if self._count > _MOST_STEPS or depth > _DEEPEST:
            raise self._error(at, "there are too many steps, or a step holds itself. Split the workflow up")
        kinds = [key for key in self._pairs(step) if key in _OPERATORS]
        if len(kinds) != 1:
            raise self._error(at, f"step '{name}' needs exactly one of: {', '.join(_OPERATORS)}")
        kind = kinds[0]
        if depth and kind == "join":
            raise self._error(at, "a join names steps, so it cannot stand inside a map or a branch. Move it out")
        keys = self._pairs(step, (kind, *_OPERATORS[kind], *(() if depth or kind == "join" else ("input",))))
        named = keys.get("join", keys.get("input"))
        inputs = tuple(map(self._text, _items(named))) if named else after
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
                    raise self._error(main, "a branch needs 'then'")
                otherwise = self._chain(f"{name}.else", keys["else"], depth) if "else" in keys else ()
                return control.Branch(self._condition(main), self._chain(name, keys["then"], depth), otherwise)
            case "reduce":
                if len(totals := list(self._pairs(main, control.TOTALS).items())) != 1:
                    raise self._error(main, "expected one total and its column, such as {sum: revenue}")
                return control.Total(totals[0][0], self._text(totals[0][1]), title)
        plain = {"link": operators.Link, "ask": operators.Ask, "chart": operators.Chart, "report": operators.Write}
        return plain[kind](self._text(main))

    def _chain(self, name: str, node: yaml.Node, depth: int) -> tuple[Node, ...]:
        """Steps with no names, each the input of the next."""
        nodes: list[Node] = []
        for number, step in enumerate(_items(node), 1):
            nodes.append(self._node(f"{name}.{number}", step, step, depth + 1, (nodes[-1].id,) if nodes else ()))
        if not nodes:
            raise self._error(node, "expected a step, or a list of steps")
        return tuple(nodes)

    def _condition(self, node: yaml.Node) -> Condition:
        texts = {key: self._text(value) for key, value in self._pairs(node, ("column", *TESTS)).items()}
        try:
            return condition_of(texts)
        except SetupError as error:
            raise self._error(node, str(error)) from None

    def _pairs(self, node: yaml.Node | None, allowed: Collection[str] = ()) -> dict[str, yaml.Node]:
        if node is None or _is_empty(node):
            return {}
        self._refuse_tags(node)
        if not isinstance(node, MappingNode):
            raise self._error(node, "expected 'key: value' pairs")
        pairs: dict[str, yaml.Node] = {}
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                raise self._error(key, "a key must be text")
            if key.value in pairs:
                raise self._error(key, f"'{key.value}' is given twice. Remove one")
            if allowed and key.value not in allowed:
                raise self._error(key, f"unknown key '{key.value}'. Use one of: {', '.join(allowed)}")
            pairs[key.value] = value
        return pairs

    def _text(self, node: yaml.Node) -> str:
        self._refuse_tags(node)
        if isinstance(node, MappingNode) and len(node.value) == 1 and _is_empty(node.value[0][1]):
            key = node.value[0][0]
            if isinstance(key, ScalarNode) and node.flow_style:  # to YAML, a bare {name} is a mapping
                return f"{{{key.value}}}"
        if not isinstance(node, ScalarNode):
            raise self._error(node, "expected text. Put it in quotes if it holds ': ' or starts with a bracket")
        return "" if _is_empty(node) else node.value.strip()

    def _whole(self, node: yaml.Node) -> int:
        if not re.fullmatch(r"\d{1,9}", text := self._text(node)):
            raise self._error(node, f"expected a whole number, not '{text}'")
        return int(text)

    def _refuse_tags(self, node: yaml.Node) -> None:
        if not re.fullmatch(r"tag:yaml\.org,2002:\w+", node.tag):
            raise self._error(node, "a workflow file holds no tags and no code. Write functions in Python")

    def _place(self, node: yaml.Node) -> str:
        return f"{self._source}:{node.start_mark.line + 1}"

    def _error(self, node: yaml.Node, message: str) -> SetupError:
        return SetupError(f"{self._place(node)}: {message.rstrip('.')}.")


def _is_empty(node: yaml.Node) -> bool:
    return isinstance(node, ScalarNode) and node.tag.endswith(":null")


def _items(node: yaml.Node) -> list[yaml.Node]:
    return node.value if isinstance(node, SequenceNode) else [] if _is_empty(node) else [node]
