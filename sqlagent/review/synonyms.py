"""Add a synonym for a table, a column or a metric to the knowledge folder."""

import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

import yaml
from yaml import MappingNode, Node, SequenceNode

from sqlagent.core.catalog import Catalog
from sqlagent.core.errors import SetupError
from sqlagent.core.words import content_stems
from sqlagent.core.yaml_nodes import Loader
from sqlagent.knowledge.load import load_knowledge
from sqlagent.knowledge.records import Figure, Knowledge
from sqlagent.knowledge.yaml_file import YamlFile
from sqlagent.memory.folder_edits import edit_file

Kind = Literal["metric", "table", "column"]
_FILE = "learned-synonyms.yaml"
_HEADING = "# Added on the Review page. Each entry is a YAML document of its own, and may be edited or removed.\n"


@dataclass(frozen=True)
class Target:
    """What a word can be a synonym for."""

    kind: Kind
    name: str  # of a column, `table.column`
    words: tuple[str, ...]  # what else it is called
    place: tuple[str, ...] = ()  # its table, and its column


def targets(catalog: Catalog, known: Knowledge) -> list[Target]:
    found = [Target("metric", figure.name, figure.synonyms) for figure in (*known.metrics, *known.formulas)]
    found += [Target("table", table.name, table.synonyms, (table.name,)) for table in catalog.tables]
    for table in catalog.tables:
        for column in table.columns:
            words = tuple(filter(None, (column.label, *column.synonyms)))
            found.append(Target("column", f"{table.name}.{column.name}", words, (table.name, column.name)))
    return found


def add_synonym(folder: Path, word: str, target: Target) -> Path:
    """Gives the file that holds it. Several files may describe a table, but a metric is defined in just one."""
    if not content_stems(word) or not word.isprintable():
        raise SetupError("A synonym needs a word that means something by itself, and no control character.")
    if target.kind != "metric":
        return edit_file(folder, _FILE, partial(_with_described, word, target.place))
    known = load_knowledge(folder)
    for figure in (*known.metrics, *known.formulas):
        if figure.name == target.name:
            file_name = known.places[figure].rpartition(":")[0]
            return edit_file(folder, file_name, partial(_with_metric_synonym, word, figure))
    raise SetupError(f"The knowledge folder no longer defines the metric “{target.name}”.")


def _with_described(word: str, place: tuple[str, ...], old: str) -> str:
    about: dict[str, Any] = {"synonyms": [word]}
    if len(place) > 1:
        about = {"columns": {place[1]: about}}
    added = yaml.safe_dump({"tables": {place[0]: about}}, allow_unicode=True, default_flow_style=None)
    start = old.rstrip("\r\n") + "\n" if old.strip() else _HEADING
    text = f"{start}---\n{added}"
    if len(YamlFile(text, _FILE).tables) != len(YamlFile(old, _FILE).tables) + 1:
        raise ValueError("it is not valid YAML")
    return text


def _with_metric_synonym(word: str, figure: Figure, old: str) -> str:
    """A person wrote this file, so only the word is put in. All else must then read as it did."""
    with_word = figure.model_copy(update={"synonyms": (*figure.synonyms, word)})
    before = YamlFile(old, "")
    expected = [with_word if entry == figure else entry for _, entry in before.entries]
    for node in _metrics(old):
        text = _inserted(word, figure, node, old)
        after = YamlFile(text, "")
        is_rest_same = after.proposals == before.proposals and len(after.warnings) == len(before.warnings)
        if text != old and is_rest_same and [entry for _, entry in after.entries] == expected:
            return text
    raise ValueError(f"“{figure.name}” is written so that a synonym must be added by hand")


def _metrics(text: str) -> list[MappingNode]:
    sections = (_value(document, "metrics") for document in yaml.compose_all(text, Loader))
    lists = (section.value for section in sections if isinstance(section, SequenceNode))
    return [node for nodes in lists for node in nodes if isinstance(node, MappingNode)]


def _inserted(word: str, figure: Figure, metric: MappingNode, text: str) -> str:
    """The text as it is, if the node is another metric's."""
    name, synonyms = _value(metric, "name"), _value(metric, "synonyms")
    if not name or str(name.value).strip() != figure.name:
        return text
    newline = "\r\n" if "\r\n" in text else "\n"
    quoted = json.dumps(word, ensure_ascii=False)
    whole_list = json.dumps([*figure.synonyms, word], ensure_ascii=False)
    if synonyms is None:
        last_key = metric.value[-1][0].start_mark
        gap = ", " if metric.flow_style else newline + " " * last_key.column
        return f"{text[: last_key.index]}synonyms: {whole_list}{gap}{text[last_key.index :]}"
    start, end = synonyms.start_mark, synonyms.end_mark
    if not isinstance(synonyms, SequenceNode) or not synonyms.value:
        return f"{text[: start.index].rstrip(' ')} {whole_list}{text[end.index :]}"
    after_last = synonyms.value[-1].end_mark.index
    if synonyms.flow_style:
        return f"{text[:after_last]}, {quoted}{text[after_last:]}"
    line_end = after_last + len(text[after_last:].partition(newline)[0])
    return f"{text[:line_end]}{newline}{' ' * start.column}- {quoted}{text[line_end:]}"


def _value(mapping: Node, key: str) -> Any:
    pairs = mapping.value if isinstance(mapping, MappingNode) else ()
    return next((value for name, value in pairs if name.value == key), None)
