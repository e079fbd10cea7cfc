"""`Knowledge` as one YAML file that people can read and edit."""

import os
import re
from pathlib import Path
from typing import Any

import yaml

from sqlagent.core.writing import cannot_write, drafting
from sqlagent.knowledge.records import Filter, Formula, Join, Knowledge, Metric
from sqlagent.knowledge.yaml_file import VERSION

_SECTIONS = ("profile", "fiscal_year", "tables", "joins", "metrics", "filters", "examples")
_SECTION_OF = {Join: "joins", Metric: "metrics", Formula: "metrics", Filter: "filters"}
_METRIC_START = ("name", "synonyms", "description", "table", "sql", "formula")
_VERSION_WITHOUT_DRAFTS = 2  # a file that needs no more is one that older programs can open
_SHORT = 80  # characters that may share a line


def write_knowledge(knowledge: Knowledge, path: str | os.PathLike[str], heading: str = "") -> None:
    """Replace the file in one step. `heading` becomes its first comment. Notes are Markdown, and are left out."""
    target = Path(path)
    text = "".join(f"# {line}\n" for line in heading.splitlines())
    version = VERSION if knowledge.proposals else _VERSION_WITHOUT_DRAFTS
    text += "\n".join(filter(None, [f"version: {version}\n", sections_text(knowledge)]))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with drafting(target) as draft:
            draft.write_text(text, "utf-8")
    except OSError as error:
        raise cannot_write(target, error, "Name a place that you may write to.") from None


def sections_text(knowledge: Knowledge) -> str:
    given = knowledge.model_dump(mode="json", exclude_defaults=True)
    given["joins"] = [_fields(join) for join in knowledge.joins]
    given["metrics"] = [_fields(figure) for figure in knowledge.metrics + knowledge.formulas]
    for proposal in knowledge.proposals:
        marks = {"seen": proposal.seen, "draft": True} if proposal.seen else {"draft": True}
        given.setdefault(_SECTION_OF[type(proposal.entry)], []).append(_fields(proposal.entry) | marks)
    if knowledge.profile.draft:
        given["profile"] = knowledge.profile.model_dump(mode="json", exclude_defaults=True) | {"draft": True}
    if knowledge.fiscal_year:
        given["fiscal_year"] = knowledge.fiscal_year.model_dump()
    sections = ({name: given[name]} for name in _SECTIONS if given.get(name))
    texts = (yaml.dump(each, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120) for each in sections)
    return "\n".join(texts).replace("\xa0", r"\_")  # a bare no-break space is read as a space


def _fields(entry: Join | Metric | Formula | Filter) -> dict[str, Any]:
    if isinstance(entry, Join):
        ends = zip(("from", "to"), entry.ends, strict=True)
        return {side: names[0] if len(names) == 1 else names for side, names in ends}
    fields = entry.model_dump(mode="json", exclude_defaults=True)
    return {key: fields[key] for key in _METRIC_START if key in fields} | fields


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def represent_data(self, data: Any) -> yaml.Node:
        if isinstance(data, str) and re.fullmatch(r"0|[1-9][0-9]{0,17}", data):  # a code, which needs no quotes
            return yaml.ScalarNode("tag:yaml.org,2002:int", data)
        node: yaml.Node = super().represent_data(data)
        if isinstance(node, yaml.ScalarNode):
            # Other line breaks survive only as escapes.
            node.style = '"' if re.search("[\x85\xa0\u2028\u2029]", node.value) else "|" if "\n" in node.value else None
        elif isinstance(node, yaml.CollectionNode):
            values = data.values() if isinstance(data, dict) else data
            flat = not any(isinstance(value, dict | list) or "\n" in str(value) for value in values)
            own_lines = isinstance(data, dict) and not data.keys().isdisjoint(("sql", "formula", "seen"))
            node.flow_style = flat and len(str(data)) <= _SHORT and not own_lines
        return node
