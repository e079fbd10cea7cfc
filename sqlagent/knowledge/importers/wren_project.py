"""A Wren project's folder, which is first put in the shape of the MDL that Wren builds from it."""

import re
from pathlib import Path
from typing import Any

from sqlagent.knowledge.importers.documents import as_text, parse_yaml, read_bytes
from sqlagent.knowledge.importers.draft import Draft, LeftOut, listed
from sqlagent.knowledge.importers.wren import Node, read_wren

MARKER = "wren_project.yml"
_PIECES = ("models", "cubes", "views", "views.yml", "relationships.yml", "queries.yml")


def read_project(folder: Path, draft: Draft) -> None:
    draft.formats.append("a Wren project")

    def read(*patterns: str, key: str = "") -> list[Node]:
        """What the matching files hold: one entry each, or a list under `key`."""
        found: list[Node] = []
        for file in _matching(folder, *patterns):
            with draft.entry(f"file '{file.relative_to(folder)}'"):
                document = _document(file)
                found += listed(document.get(key)) if key else [document]
        return found

    # The second pattern of each pair is the first layout's.
    mdl = _document(folder / MARKER) | {
        "models": read("models/*/metadata.yml", "models/*.yml"),
        "cubes": read("cubes/*/metadata.yml", "cubes/*.yml"),
        "views": read("views/*/metadata.yml") + read("views.yml", key="views"),
        "relationships": read("relationships.yml", key="relationships"),
    }
    read_wren(_in_camel_case(mdl), draft, read("knowledge/sql/*.md") + read("queries.yml", key="pairs"))
    for file in _matching(folder, "knowledge/**/*.md", "instructions.md"):
        if file.parent != folder / "knowledge" / "sql":
            with draft.entry(f"file '{file.relative_to(folder)}'"):
                draft.glossary.append(as_text(read_bytes(file)))


def refuse_piece(source: Path) -> None:
    """Alone, a model's file would pass for a data dictionary with the wrong names."""
    source = source.resolve()
    for folder in source.parents:
        if (folder / MARKER).exists() and source.relative_to(folder).parts[0] in _PIECES:
            raise LeftOut(f"it is one piece of a Wren project; name the folder that holds {MARKER}")


def _matching(folder: Path, *patterns: str) -> list[Path]:
    return [file for pattern in patterns for file in sorted(folder.glob(pattern))]


def _document(file: Path) -> Node:
    content = as_text(read_bytes(file))
    if file.suffix == ".md":
        front = re.match(r"---[ \t]*\n(.*?)^---$", content, re.DOTALL | re.MULTILINE)
        if not front:
            raise LeftOut("it does not start with a question and its SQL between lines of ---")
        content = front[1]
    document = parse_yaml(content) or {}
    if not isinstance(document, dict):
        raise LeftOut("it is not a mapping of keys to values")
    query = file.with_name("ref_sql.sql")
    if file.name == "metadata.yml" and query.exists():
        document["ref_sql"] = as_text(read_bytes(query)).strip() or document.get("ref_sql")
    return document


def _in_camel_case(value: Any) -> Any:
    if isinstance(value, list):
        return [_in_camel_case(each) for each in value]
    if not isinstance(value, dict):
        return value
    return {
        re.sub(r"_(\w)", lambda found: found[1].upper(), key): each if key == "hierarchies" else _in_camel_case(each)
        for key, each in value.items()
    }
