"""Read a JSON lines, YAML or CSV file as entries, each with the line that it starts on."""

import csv
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from sqlagent.core.errors import SetupError
from sqlagent.core.text_files import decode
from sqlagent.core.yaml_nodes import BoundedAliases

Entries = Iterator[tuple[int, Any]]


def read_entries(path: Path) -> Entries:
    readers = {".jsonl": _json_lines, ".ndjson": _json_lines, ".yaml": _yaml, ".yml": _yaml, ".csv": _csv, ".tsv": _csv}
    if path.suffix.lower() not in readers:
        raise SetupError(f"{path} is not a file of cases. Name a .jsonl, .yaml or .csv file, or a suite's folder.")
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise SetupError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except UnicodeError:
        raise SetupError(f"{path} has an unknown encoding. Save it as UTF-8.") from None
    return readers[path.suffix.lower()](path, text.replace("\r\n", "\n").replace("\r", "\n"))


def _json_lines(path: Path, text: str) -> Entries:
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                yield number, json.loads(line)
        except json.JSONDecodeError as error:
            raise SetupError(f"{path}, line {number}: {error.msg}. Write one JSON object on each line.") from None


class _AsText(BoundedAliases, yaml.BaseLoader):
    """Keeps every value as text, so that the id 007 or the rubric "no" stays as written."""


def _yaml(path: Path, text: str) -> Entries:
    try:
        root, entries = yaml.compose(text, _AsText), yaml.load(text, _AsText)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", "not YAML")
        raise SetupError(
            f"{path}, line {mark.line + 1 if mark else 1}: {problem}. Check the indentation, and quote text with ': '."
        ) from None
    if root is None:
        return
    if not isinstance(entries, list):
        raise SetupError(f"{path}, line {root.start_mark.line + 1}: not a list. Start each case with '- question:'.")
    for node, entry in zip(root.value, entries, strict=True):
        if isinstance(entry, dict):
            entry = {key: value for key, value in entry.items() if value not in ("null", "~")}
        yield node.start_mark.line + 1, entry


def _csv(path: Path, text: str) -> Entries:
    lines = io.StringIO(text).readlines()
    skipped, delimiter = _header(path, lines)
    reader = csv.reader(lines[skipped:], delimiter=delimiter, skipinitialspace=True, strict=True)
    start, cure = skipped + 1, f"Put double quotes around text that holds {delimiter!r}, and double any inside it."
    try:
        names = next(reader)
        start = skipped + reader.line_num + 1
        for row in reader:
            if any(cell.strip() for cell in row[len(names) :]):
                raise SetupError(f"{path}, line {start}: more cells than headings. {cure}")
            if any(cell.strip() for cell in row):
                yield start, dict(zip(names, row, strict=False))
            start = skipped + reader.line_num + 1
    except csv.Error as error:
        raise SetupError(f"{path}, line {start}: {error}. {cure}") from None


def _header(path: Path, lines: list[str]) -> tuple[int, str]:
    """Where the headings are, below any title, and what parts them. SQL is too full of commas to sniff."""
    for index, line in enumerate(lines):
        for delimiter in ",;\t|":
            if "question" in (cell.strip().strip('"').strip().lower() for cell in line.split(delimiter)):
                return index, delimiter
    raise SetupError(f"{path}, line 1: no column is named question. Start the file with the headings question,sql.")
