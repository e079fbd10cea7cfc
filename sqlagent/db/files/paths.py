"""Which files hold data, and what their tables are called."""

import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path

DEFAULT_SHEET = re.compile(r"(sheet|tabelle|feuil|hoja|foglio|blad|planilha|工作表) ?\d*", re.IGNORECASE)
_TEXT = {".csv": "delimited", ".tsv": "delimited", ".txt": "delimited"}
_TEXT |= dict.fromkeys((".json", ".jsonl", ".ndjson"), "json")
_BINARY = {".parquet": "parquet"} | dict.fromkeys((".xlsx", ".xls", ".xlsm", ".xlsb", ".ods"), "workbook")


def is_file_source(source: object) -> bool:
    if isinstance(source, Mapping):
        return True
    if not isinstance(source, str | os.PathLike) or not os.fspath(source) or "://" in str(source):
        return False
    return bool(kind_of(Path(source))) or os.path.isdir(os.path.expanduser(source))  # noqa: PTH111, PTH112 (never raise)


def kind_of(path: Path) -> str | None:
    if path.suffix.lower() == ".gz":
        return _TEXT.get(Path(path.stem).suffix.lower())
    return (_TEXT | _BINARY).get(path.suffix.lower())


def data_files(path: Path) -> list[Path]:
    """The file itself, or a folder's data files, less hidden ones and Excel's locks."""
    if not path.is_dir():
        return [path]
    return sorted(p for p in path.iterdir() if kind_of(p) and p.is_file() and not p.name.startswith((".", "~$")))


def stem_of(path: Path) -> str:
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def table_name(text: str) -> str:
    """A name that needs no quotes: `Sales 2025 (EU)` becomes `sales_2025_eu`."""
    name = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", text).lower()).strip("_") or "data"
    return f"t_{name}" if name[0].isdigit() else name


def unused(name: str, taken: Iterable[str]) -> str:
    folded, unique, number = {other.lower() for other in taken}, name, 1
    while unique.lower() in folded:
        number += 1
        unique = f"{name}_{number}"
    return unique
