"""One YAML file of the knowledge base.

The file is read as nodes, not as Python values. Nodes keep their line, their duplicate keys and their text as
written, where a loader would make False of the code `NO` and 1.1 of `1.10`.
"""

import re
from collections.abc import Callable, Collection, Iterator
from difflib import get_close_matches
from typing import Any, Literal, TypeVar, get_args, get_origin

import yaml
from pydantic import BaseModel
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from sqlagent.core.calendar import MONTHS
from sqlagent.core.errors import SetupError
from sqlagent.core.yaml_nodes import Loader
from sqlagent.knowledge.records import (
    ColumnInfo,
    Example,
    Filter,
    FiscalYear,
    Formula,
    Join,
    Metric,
    Profile,
    Proposal,
    TableInfo,
    Variant,
)

VERSION = 3
_DRAFT_KEYS = ("draft", "seen")
_SECTIONS = ("version", "profile", "fiscal_year", "tables", "joins", "metrics", "filters", "examples")
Entry = Metric | Formula | Filter | Example | Profile | Join | FiscalYear
R = TypeVar("R", bound=BaseModel)


class _Broken(Exception):
    def __init__(self, node: Node, message: str) -> None:
        super().__init__(message)
        self.node = node


class YamlFile:
    """A file's sound entries, each with its place, and a warning for everything else."""

    def __init__(self, content: str | Node, source: str) -> None:
        """`content` is a file's text, or the part of another file that holds knowledge."""
        self.source = source
        self.warnings: list[str] = []
        self.unread: list[str] = []  # the warnings about text that may have held a join
        self.tables: list[tuple[str, str, TableInfo]] = []
        self.column_places: dict[tuple[str, str], str] = {}
        self.entries: list[tuple[str, Entry]] = []
        self.proposals: list[Proposal] = []
        for document in self._documents(content) if isinstance(content, str) else [content]:
            self._attempt("file", self._read, document)

    def _documents(self, text: str) -> list[Node]:
        try:
            return list(yaml.compose_all(text, Loader))
        except yaml.MarkedYAMLError as error:
            line, problem = error.problem_mark.line if error.problem_mark else 0, error.problem
        except yaml.reader.ReaderError as error:
            line, problem = text.count("\n", 0, error.position), error.reason
        except RecursionError:
            line, problem = 0, "it is nested too deeply"
        self.warnings.append(f"{self.source}:{line + 1}: not valid YAML ({problem}). The file is skipped.")
        self.unread.append(self.warnings[-1])
        return []

    def _read(self, document: Node) -> None:
        earlier = len(self.warnings)
        sections = self._pairs(document)
        self.unread += self.warnings[earlier:]  # a section is given twice
        if "version" in sections:
            self._check_version(sections["version"][1])
        for name, (key, node) in sections.items():
            if name not in _SECTIONS:
                self._warn(key, f"{_unknown(name, _SECTIONS)}. It is ignored.")
                self.unread.append(self.warnings[-1])
            elif name != "version":
                self._attempt("section", self._section, name, node)

    def _check_version(self, node: Node) -> None:
        if not (number := re.fullmatch(r"([1-9]\d*)(\.\d+)*", _text(node))):
            raise _Broken(node, f"the version must be 1 to {VERSION}")
        if int(number[1]) > VERSION:
            raise SetupError(
                f"{self._place(node)}: this knowledge is in format version {number[0]}, and this sqlagent reads "
                f"version {VERSION}. Upgrade sqlagent, or move the file out of the knowledge folder."
            )

    def _section(self, section: str, node: Node) -> None:
        if section == "tables":
            for name, (key, value) in self._pairs(node).items():
                if table := self._attempt("table", self._record, TableInfo, value):
                    self.tables.append((self._place(key), name, table))
                    self._place_columns(name, value)
        elif section == "examples":
            for item in _items(node):
                if example := self._attempt("entry", self._record, Example, item):
                    self.entries.append((self._place(item), example))
        elif section == "fiscal_year":
            if not _is_empty(node):
                self.entries.append((self._place(node), self._record(FiscalYear, node)))
        elif section == "profile":
            self.entries.append((self._place(node), self._record(Profile, node)))
        else:
            for item in _items(node):
                self._attempt("join" if section == "joins" else "entry", self._add_definition, section, item)

    def _add_definition(self, section: str, node: Node) -> None:
        """A join, metric or filter. A draft is kept apart from the entries, so that nothing can use it by mistake."""
        pairs = self._pairs(node)
        own = [pair for name, pair in pairs.items() if name not in _DRAFT_KEYS]
        entry = self._definition(section, MappingNode(node.tag, own, node.start_mark, node.end_mark))
        if "draft" in pairs and _truth(pairs["draft"][1]):
            seen = _text(pairs["seen"][1]) if "seen" in pairs else ""
            self.proposals.append(Proposal(entry=entry, seen=seen))
        else:
            self.entries.append((self._place(node), entry))

    def _definition(self, section: str, node: MappingNode) -> Join | Metric | Formula | Filter:
        if section == "joins":
            return self._join(node)
        if section == "filters":
            return self._record(Filter, node)
        keys = [key.value for key, _ in node.value]
        if "formula" not in keys:
            return self._record(Metric, node)
        if "table" in keys or "sql" in keys:
            raise _Broken(node, "a metric has either a 'formula', or a 'table' and 'sql'")
        return self._record(Formula, node)

    def _place_columns(self, table: str, node: Node) -> None:
        for key, columns in node.value if isinstance(node, MappingNode) else ():
            if key.value == "columns" and isinstance(columns, MappingNode):
                for name, _ in columns.value:
                    self.column_places.setdefault((table, name.value), self._place(name))

    def _join(self, node: Node) -> Join:
        pairs = self._pairs(node)
        for name, (key, _) in pairs.items():
            if name not in ("from", "to"):
                raise _Broken(key, _unknown(name, ("from", "to")))
        if len(pairs) < 2:
            raise _Broken(node, "a join needs 'from' and 'to'")
        (table, columns), (target, target_columns) = _end(pairs["from"][1]), _end(pairs["to"][1])
        if len(columns) != len(target_columns):
            raise _Broken(node, "'from' and 'to' must have as many columns as each other")
        return Join(table=table, columns=columns, target=target, target_columns=target_columns)

    def _record(self, model: type[R], node: Node) -> R:
        if model in (TableInfo, ColumnInfo) and isinstance(node, ScalarNode):
            return model(description=_text(node))
        if model is FiscalYear and isinstance(node, ScalarNode):
            return model(starts=_month(node))
        fields: dict[str, Any] = {}
        for name, (key, value) in self._pairs(node).items():
            if name in model.model_fields:
                if read := self._field(name, model.model_fields[name].annotation, value):
                    fields[name] = read
            elif model in (Metric, Formula, Variant, Filter, FiscalYear):
                # Without its misspelt `where`, a metric would give a believable wrong number.
                known = {**Metric.model_fields, **Formula.model_fields} if model is Metric else model.model_fields
                raise _Broken(key, _unknown(name, known))
            else:
                self._warn(key, f"{_unknown(name, model.model_fields)}. It is ignored.")
        for name, field in model.model_fields.items():
            if field.is_required() and name not in fields:
                raise _Broken(node, f"'{name}' is missing")
        return model(**fields)

    def _field(self, name: str, annotation: Any, node: Node) -> Any:
        if name == "columns":
            columns = {
                n: self._attempt("column", self._record, ColumnInfo, v) for n, (_, v) in self._pairs(node).items()
            }
            return {n: column for n, column in columns.items() if column}
        if name == "codes":
            return {code: _text(meaning) for code, (_, meaning) in self._pairs(node).items()}
        if name == "variants":
            return tuple(filter(None, (self._attempt("variant", self._record, Variant, item) for item in _items(node))))
        if name == "starts":
            return _month(node)
        if name == "time":
            return _time(node)
        if get_origin(annotation) is Literal:
            return _choice(node, tuple(filter(None, get_args(annotation))))
        if annotation is bool:
            return _truth(node)
        if get_origin(annotation) is not tuple:
            return _text(node)
        if isinstance(node, ScalarNode):
            texts = re.split("[,，、]", _text(node)) if name == "synonyms" else [_text(node)]
        else:
            texts = [_text(item) for item in _items(node)]
        return tuple(text.strip() for text in texts if text.strip())

    def _pairs(self, node: Node) -> dict[str, tuple[Node, Node]]:
        """A mapping's key and value nodes, by the key's text."""
        if _is_empty(node):
            return {}
        if not isinstance(node, MappingNode):
            raise _Broken(node, "expected 'key: value' pairs")
        pairs: dict[str, tuple[Node, Node]] = {}
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                raise _Broken(key, "a key must be text")
            if key.value in pairs:
                self._warn(key, f"'{key.value}' is given twice. The first is kept.")
            pairs.setdefault(key.value, (key, value))
        if "<<" in pairs and pairs["<<"][0].tag.endswith(":merge"):
            merge = pairs.pop("<<")
            for base in merge[1].value if isinstance(merge[1], SequenceNode) else [merge[1]]:
                pairs = self._pairs(base) | pairs
        return pairs

    def _attempt(self, what: str, read: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return read(*arguments)
        except _Broken as error:
            self._warn(error.node, f"{error}. The {what} is skipped.")
        except RecursionError:
            self._warn(arguments[-1], f"it is nested too deeply. The {what} is skipped.")
        if what in ("file", "section", "join"):
            self.unread.append(self.warnings[-1])
        return None

    def _place(self, node: Node) -> str:
        return f"{self.source}:{node.start_mark.line + 1}"

    def _warn(self, node: Node, message: str) -> None:
        self.warnings.append(f"{self._place(node)}: {message}")


def _is_empty(node: Node) -> bool:
    return isinstance(node, ScalarNode) and node.tag.endswith(":null")


def _text(node: Node) -> str:
    if not isinstance(node, ScalarNode):
        raise _Broken(node, "expected text; put it in quotes if it holds ': ' or starts with a bracket")
    return "" if _is_empty(node) else str(node.value).strip()


def _items(node: Node) -> Iterator[Node]:
    if isinstance(node, SequenceNode):
        yield from node.value
    elif not _is_empty(node):
        raise _Broken(node, "expected a list, each item starting with '- '")


def _end(node: Node) -> tuple[str, tuple[str, ...]]:
    """One side of a join: its table and its columns."""
    names = [_text(item).rpartition(".") for item in ([node] if isinstance(node, ScalarNode) else _items(node))]
    if len({table.lower() for table, _, _ in names}) != 1 or not all(table and column for table, _, column in names):
        raise _Broken(node, "expected table.column, or a list of them from one table")
    return names[0][0], tuple(column for _, _, column in names)


def _time(node: Node) -> str | tuple[str, str | None]:
    if isinstance(node, ScalarNode):
        return _text(node)
    dates = [_text(item) for item in _items(node)]
    if len(dates) != 2 or not dates[0]:
        raise _Broken(node, "expected one date column, or a balance's two: [start, end]")
    return dates[0], dates[1] or None


def _truth(node: Node) -> bool:
    written = _text(node).lower()
    if written not in ("true", "false", "yes", "no"):
        raise _Broken(node, "expected true or false")
    return written in ("true", "yes")


def _month(node: Node) -> int:
    written = _text(node).lower().rstrip(".月").lstrip("0")
    for number, name in enumerate(MONTHS, 1):
        if written == str(number) or (len(written) > 2 and name.lower().startswith(written)):
            return number
    raise _Broken(node, "expected a month, such as 7 or July")


def _choice(node: Node, allowed: tuple[str, ...]) -> str:
    if (written := _text(node).lower()) not in allowed:
        raise _Broken(node, f"expected {', '.join(allowed[:-1])} or {allowed[-1]}")
    return written


def _unknown(key: str, known: Collection[str]) -> str:
    close = get_close_matches(key.lower(), known, n=1)
    return f"unknown key '{key}' " + (f"(did you mean '{close[0]}'?)" if close else f"(use {', '.join(known)})")
