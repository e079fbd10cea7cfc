"""The text of a source's file, and the JSON or YAML in it."""

import json
import re
from pathlib import Path
from typing import Any, ClassVar

import yaml

from sqlagent.core.text_files import decode
from sqlagent.core.yaml_nodes import Loader
from sqlagent.knowledge.importers.draft import LeftOut


class _AsWritten(Loader):
    """Keeps `NO` and `01` as text."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        start: [each for each in resolvers if each[0].endswith((":null", ":merge"))]
        for start, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise LeftOut(f"it cannot be opened ({error.strerror}); check the path") from None


def as_text(data: bytes) -> str:
    try:
        return re.sub(r"\r\n?", "\n", decode(data)).lstrip("\ufeff")
    except UnicodeError:
        raise LeftOut("it is neither text nor a workbook; save it as UTF-8") from None


def parse_json(content: str) -> Any:
    """One value, or a list of those of JSON lines."""
    decoder, space, values, position = json.JSONDecoder(), re.compile(r"\s*"), [], 0
    try:
        while (gap := space.match(content, position)) and gap.end() < len(content):
            value, position = decoder.raw_decode(content, gap.end())
            values.append(value)
    except json.JSONDecodeError as error:
        raise LeftOut(f"line {error.lineno} is not valid JSON ({error.msg})") from None
    return values[0] if len(values) == 1 else values


def parse_yaml(content: str) -> Any:
    try:
        values = [each for each in yaml.load_all(content.replace("\xa0", " "), _AsWritten) if each is not None]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise LeftOut(f"line {line} is not valid YAML ({error.problem})") from None
    except yaml.YAMLError:
        raise LeftOut("it has control characters, which YAML forbids") from None
    return values[0] if len(values) == 1 else values
