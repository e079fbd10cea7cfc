"""A YAML file as nodes of text, which keep their lines. No tag ever builds an object."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml
from yaml import AliasEvent, MappingNode, Node, ScalarNode, SequenceNode
from yaml.composer import Composer, ComposerError

from sqlagent.core.errors import SetupError
from sqlagent.core.text_files import decode

# How long a file may be with its aliases written out, in characters: so many, and so many times its own length.
_ALLOWANCE, _MOST_GROWTH = 200_000, 100


class BoundedAliases(Composer):
    """Comes before a loader among a class's bases. Nine aliases of nine aliases, nine deep, would never be read."""

    peek_event: Any  # the loader's

    def __init__(self, text: str) -> None:
        super().__init__(text)  # type: ignore[call-arg]
        self._lengths: dict[Node, int] = {}
        self._written_out = 0
        self._most = _ALLOWANCE + _MOST_GROWTH * len(text)

    def compose_node(self, parent: Node | None, index: Node | int | None) -> Node:
        before = self._written_out
        event: Any = self.peek_event()
        node = super().compose_node(parent, index)
        if not isinstance(event, AliasEvent):
            self._written_out += 1 + (len(node.value) if isinstance(node, ScalarNode) else 0)
            self._lengths[node] = self._written_out - before
            return node
        if node not in self._lengths:
            anchor: Any = node.start_mark
            raise ComposerError(problem="an anchor refers to itself", problem_mark=anchor)
        self._written_out += self._lengths[node]
        if self._written_out > self._most:
            alias: Any = event.start_mark
            raise ComposerError(problem="its nested aliases or merges repeat too much", problem_mark=alias)
        return node


class Loader(BoundedAliases, yaml.SafeLoader):
    """For any YAML that a user supplies."""


class NodeFile:
    """Each fault raises, with the file and the line. `what` is the kind of file, such as "dashboard"."""

    def __init__(self, path: str | os.PathLike[str], what: str) -> None:
        self.source = source = os.fspath(path)
        self._what = what
        try:
            root = yaml.compose(decode(Path(path).expanduser().read_bytes()), Loader)
        except OSError as error:
            raise SetupError(f"{source} cannot be read: {error.strerror}. Name a {what}'s YAML file.") from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise SetupError(f"{source}:{line}: not valid YAML ({error.problem}). Check indents and quotes.") from None
        except (ValueError, yaml.YAMLError, RecursionError):
            raise SetupError(f"{source} is not YAML text. Name a {what}'s YAML file.") from None
        if root is None:
            raise SetupError(f"{source} is empty. Name a {what}'s YAML file.")
        self.root: Node = root

    def check_version(self, newest: int) -> None:
        version = self.pairs(self.root).get("version")
        if version is None or not re.fullmatch(r"[1-9]\d{0,5}(\.\d+)?", self.text(version)):
            raise self.error(version or self.root, f"a {self._what} starts with 'version: {newest}'")
        if float(version.value) > newest:
            raise self.error(version, f"this sqlagent reads version {newest}, not {version.value}. Upgrade sqlagent")

    def pairs(self, node: Node | None, allowed: Collection[str] = ()) -> dict[str, Node]:
        if node is None or is_empty(node):
            return {}
        self._refuse_tags(node)
        if not isinstance(node, MappingNode):
            raise self.error(node, "expected 'key: value' pairs")
        pairs: dict[str, Node] = {}
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                raise self.error(key, "a key must be text")
            if key.value in pairs:
                raise self.error(key, f"{key.value!r} is given twice. Remove one")
            if allowed and key.value not in allowed:
                raise self.error(key, f"unknown key {key.value!r}. Use one of: {', '.join(allowed)}")
            pairs[key.value] = value
        return pairs

    def text(self, node: Node | None) -> str:
        if node is None or is_empty(node):
            return ""
        self._refuse_tags(node)
        if not isinstance(node, ScalarNode):
            raise self.error(node, "expected text. Put it in quotes if it holds ': ' or starts with a bracket")
        return str(node.value)

    def place(self, node: Node) -> str:
        return f"{self.source}:{node.start_mark.line + 1}"

    def error(self, node: Node, message: str) -> SetupError:
        return SetupError(f"{self.place(node)}: {message.rstrip('.')}.")

    def _refuse_tags(self, node: Node) -> None:
        if not re.fullmatch(r"tag:yaml\.org,2002:\w+", node.tag):
            raise self.error(node, f"a {self._what} file holds no tags and no code. Remove the tag")


def is_empty(node: Node) -> bool:
    return isinstance(node, ScalarNode) and node.tag.endswith(":null")


def items(node: Node | None) -> list[Node]:
    return node.value if isinstance(node, SequenceNode) else [] if node is None or is_empty(node) else [node]
