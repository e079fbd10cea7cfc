"""Questions with the SQL that they are pinned to, in a file that travels with a notebook."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import get_args

import yaml
from filelock import FileLock

from sqlagent.core.errors import SetupError
from sqlagent.core.records import Confidence
from sqlagent.core.settings import home
from sqlagent.core.text_files import decode
from sqlagent.core.writing import cannot_write, drafting
from sqlagent.core.yaml_nodes import Loader

FILE = "sqlagent.pins.yaml"
_VERSION = 1


@dataclass(frozen=True)
class Pin:
    question: str
    source: str  # what the notebook calls the data, never its address
    sql: str
    confidence: Confidence = "high"
    doubts: list[str] = field(default_factory=list)  # codes only, since a finding's message may quote the data

    @property
    def key(self) -> tuple[str, str]:
        return self.source, self.question.strip()


def read_pins(path: Path) -> dict[tuple[str, str], Pin]:
    try:
        saved = yaml.load(decode(path.read_bytes()), Loader)
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, yaml.YAMLError) as error:
        mark = getattr(error, "problem_mark", None)
        raise SetupError(f"{path} cannot be read{f' at line {mark.line + 1}' if mark else ''}. Mend it.") from None
    if not isinstance(saved, dict) or not isinstance(saved.get("version"), int):
        raise SetupError(f"{path} must start with 'version: {_VERSION}'. Mend or remove it.")
    if saved["version"] != _VERSION:
        raise SetupError(f"{path} has version {saved['version']}, and only {_VERSION} is known. Upgrade sqlagent.")
    if set(saved) != {"version", "pins"} or not isinstance(saved["pins"] or [], list):
        raise SetupError(f"{path} must hold 'version' and a list 'pins'. Mend or remove it.")
    pins: dict[tuple[str, str], Pin] = {}
    for number, entry in enumerate(saved["pins"] or [], 1):
        if not (pin := _pin(entry)):
            raise SetupError(f"{path}: pin {number} is malformed. Give it a question, a source and its sql.")
        if pins.setdefault(pin.key, pin) != pin:
            raise SetupError(f"{path}: pin {number} repeats an earlier question. Remove one of the two.")
    return pins


def save_pin(path: Path, pin: Pin) -> None:
    """Sorted, so that two people's pins seldom meet in a merge."""
    try:
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home() / "pins.lock"):
            pins = read_pins(path) | {pin.key: pin}
            entries = [{name: value for name, value in asdict(pins[key]).items() if value} for key in sorted(pins)]
            content = {"version": _VERSION, "pins": entries}
            text = yaml.dump(content, None, _Dumper, sort_keys=False, allow_unicode=True, width=120)
            with drafting(path) as draft:
                draft.write_text(text, "utf-8")
    except OSError as error:
        raise cannot_write(error.filename or path, error, "Make its folder writable.") from None


def _pin(entry: object) -> Pin | None:
    try:
        pin = Pin(**entry)  # type: ignore[arg-type]
    except TypeError:
        return None
    if not isinstance(pin.doubts, list) or pin.confidence not in get_args(Confidence):
        return None
    texts = (pin.question, pin.source, pin.sql, *pin.doubts)
    return pin if all(isinstance(text, str) and text.strip() for text in texts) else None


class _Dumper(yaml.SafeDumper):
    def text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.text)
