"""Tell a source's format from its content, and read it."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from sqlagent.core.errors import SetupError
from sqlagent.knowledge.importers import dbt, dictionary, pairs, wren_project
from sqlagent.knowledge.importers.documents import as_text, parse_json, parse_yaml, read_bytes
from sqlagent.knowledge.importers.draft import MISSHAPEN, Draft, LeftOut, fault, listed
from sqlagent.knowledge.importers.osi import read_osi
from sqlagent.knowledge.importers.query_log import history, script
from sqlagent.knowledge.importers.query_log.proposing import propose
from sqlagent.knowledge.importers.scripts import read_script
from sqlagent.knowledge.importers.sheets import read_sheets
from sqlagent.knowledge.importers.snowflake import read_snowflake
from sqlagent.knowledge.importers.wren import read_wren
from sqlagent.sql.data import Data
from sqlagent.sql.translation import dialect_name

_YAML = (".yaml", ".yml")
_JSON = (".json", ".jsonl", ".ndjson")
_ENDINGS = (*_YAML, *_JSON, ".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".sql")
_DBT_KEYS = ("models", "sources", "seeds", "snapshots", "semantic_models", "metrics", "saved_queries")
_KNOWN = (
    "a data dictionary, question and SQL pairs, a log of queries, "
    "or a dbt, Snowflake, Open Semantic Interchange or Wren file"
)


def read_comments(data: Data) -> Draft:
    draft = Draft(data)
    draft.formats.append("the database's comments")
    for table in data.catalog.tables:
        draft.describe_table(table, table.description)
        for column in table.columns:
            draft.describe_column(table, column.name, column.description)
    return draft


def read_source(
    source: Path,
    data: Data | None = None,
    dialect: str | None = None,
    hidden: Collection[str] = (),
    as_log: bool = False,
) -> Draft:
    """Read a file, or the files of a folder. With `data`, names and SQL are made to fit that database."""
    draft = Draft(data, dialect_name(dialect) if dialect else "", hidden, as_log)
    schemas: list[dict[str, Any]] = []  # dbt's files refer to each other, so they are read together
    try:
        wren_project.refuse_piece(source)
        if source.name == wren_project.MARKER:
            wren_project.read_project(source.parent, draft)
        elif source.is_dir():
            _read_folder(source, draft, schemas)
        else:
            _read_file(source, draft, schemas)
        if schemas:
            dbt.read_schemas(schemas, draft)
    except LeftOut as error:
        raise SetupError(f"Cannot import '{source}': {str(error).rstrip('.')}.") from None
    except MISSHAPEN as error:
        kind = draft.formats[-1] if draft.formats else "its format"
        raise SetupError(f"Cannot import '{source}' as {kind}: {fault(error)}. Mend the file.") from None
    if draft.log:
        propose(draft)
    if not draft.formats:
        raise SetupError(" ".join((f"'{source}' holds nothing to import. Name {_KNOWN}.", *draft.left_out[:3])))
    return draft


def _read_folder(folder: Path, draft: Draft, schemas: list[dict[str, Any]]) -> None:
    files = _files(folder)
    projects = [file.parent for file in files if file.name == wren_project.MARKER]
    for project in projects:
        wren_project.read_project(project, draft)
    for file in files:
        if not any(file.is_relative_to(project) for project in projects):
            with draft.entry(f"file '{file.relative_to(folder)}'"):
                _read_file(file, draft, schemas)


def _files(folder: Path) -> list[Path]:
    project = (folder / "dbt_project.yml").exists()
    skipped = ("target", "dbt_packages", "dbt_project.yml", "profiles.yml", "packages.yml") if project else ()
    return [
        file
        for file in sorted(folder.rglob("*"))
        if file.suffix.lower() in (_YAML if project else _ENDINGS)
        and not any(part.startswith((".", "~$")) or part in skipped for part in file.relative_to(folder).parts)
    ]


def _read_file(path: Path, draft: Draft, schemas: list[dict[str, Any]]) -> None:
    data = read_bytes(path)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_sheets(path, True, draft)
    content = as_text(data)
    start, ending = content.lstrip(), path.suffix.lower()
    if not start:
        raise LeftOut("it is empty")
    if ending in (".csv", ".tsv") and not start.startswith("{"):
        return read_sheets(path, False, draft)
    if ending in _JSON or (start.startswith(("{", "[")) and ending not in _YAML):
        return _read_document(parse_json(content), path, draft, schemas)
    if ending in _YAML or re.search(r"\A(#.*\n|\s)*(---\s*\n|(- )?\w+:\s)", content):
        return _read_document(parse_yaml(content), path, draft, schemas)
    if ending == ".sql" or script.is_script(start):
        return read_script(content, path.name, draft)
    return read_sheets(path, False, draft)


def _read_document(document: Any, path: Path, draft: Draft, schemas: list[dict[str, Any]]) -> None:
    keys = document if isinstance(document, dict) else {}

    def has(section: str, *marks: str) -> bool:
        return any(isinstance(each, dict) and each.keys() & set(marks) for each in listed(keys.get(section)))

    lists = [document if isinstance(document, list) else [document], *keys.values()]
    logs = [each for each in lists if history.are_records(each)]
    if logs and draft.as_log:
        history.read_records(logs[0], path.name, draft)
    elif "nodes" in keys and has("metadata", "dbt_schema_version"):
        if "manifest" not in keys["metadata"]["dbt_schema_version"]:
            raise LeftOut("it is not dbt's manifest; name target/manifest.json")
        draft.formats.append("a dbt manifest")
        dbt.read_manifest(document, draft)
    elif has("tables", "base_table"):
        draft.formats.append("a Snowflake semantic model")
        read_snowflake(document, draft)
    elif has("semantic_model", "datasets") or has("datasets", "source"):
        draft.formats.append("an Open Semantic Interchange model")
        read_osi(document, draft)
    elif has("models", "tableReference", "refSql", "baseObject"):
        draft.formats.append("Wren MDL")
        read_wren(document, draft)
    elif any(has(section, "name") for section in _DBT_KEYS) and "tables" not in keys:
        draft.formats.append("dbt schema YAML")
        schemas.append(document)
    elif found := [each for each in lists if pairs.are_pairs(each)]:
        draft.formats.append("question and SQL pairs")
        pairs.read_pairs([row for each in found for row in each], draft)
    elif logs and not history.could_be_dictionary(logs[0]):
        history.read_records(logs[0], path.name, draft)
    elif dictionary.find_tables(keys):
        draft.formats.append("a data dictionary")
        dictionary.read_tables(keys, draft)
    elif not keys and dictionary.roles([key for row in lists[0] if isinstance(row, dict) for key in row]):
        draft.formats.append("a data dictionary")
        if any("columns" in row for row in document):
            dictionary.read_tables({"tables": document}, draft)
        else:
            dictionary.read_rows(document, path.stem, draft)
    else:
        raise LeftOut(f"its format is unknown. Name {_KNOWN}")
