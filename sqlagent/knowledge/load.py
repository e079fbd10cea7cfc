"""A folder of YAML and Markdown files becomes one `Knowledge`."""

import os
from pathlib import Path
from typing import Any, TypeVar

from sqlagent.core.cells import printable
from sqlagent.core.errors import SetupError
from sqlagent.core.text_files import decode, encoding_of
from sqlagent.knowledge.markdown import read_notes
from sqlagent.knowledge.records import (
    ColumnInfo,
    Example,
    Filter,
    FiscalYear,
    Formula,
    Join,
    Knowledge,
    Metric,
    Note,
    Profile,
    TableInfo,
)
from sqlagent.knowledge.yaml_file import Entry, YamlFile

_YAML, _MARKDOWN = (".yaml", ".yml"), (".md", ".markdown")
_Info = TypeVar("_Info", TableInfo, ColumnInfo)


def load_knowledge(path: str | Path, may_be_empty: bool = False) -> Knowledge:
    """Read a folder, or one file. What is broken is skipped, and listed in the result's `warnings`."""
    warnings: list[str] = []
    notes: list[Note] = []
    files: list[YamlFile] = []
    found = _find(Path(path).expanduser(), warnings)
    unread = list(warnings)
    if not found and not may_be_empty:
        raise SetupError(f"'{path}' holds no readable knowledge. Name a .yaml or .md file, or a folder that has some.")
    for source, file in found.items():
        try:
            data = file.read_bytes()
            text = _decode(data)
        except (OSError, UnicodeError) as error:
            cause = error.strerror if isinstance(error, OSError) else "unknown encoding; save it as UTF-8"
            warnings.append(f"{source}:1: cannot be read ({cause}). The file is skipped.")
            unread.append(warnings[-1])
            continue
        encoding = encoding_of(data)
        if not encoding.startswith("utf"):
            warnings.append(f"{source}:1: is not Unicode, and was read as {encoding}, a guess. Save it as UTF-8.")
        if file.suffix.lower() in _MARKDOWN:
            notes += read_notes(text, source)
        else:
            files.append(YamlFile(text, source))
            warnings += files[-1].warnings
            unread += files[-1].unread
    places: dict[Any, str] = {}
    tables, entries = _merge_tables(files, places, warnings), _merge_entries(files, warnings)
    return Knowledge(
        tables=tables,
        places=places | entries,
        joins=tuple(entry for entry in entries if isinstance(entry, Join)),
        fiscal_year=next((entry for entry in entries if isinstance(entry, FiscalYear)), None),
        metrics=tuple(entry for entry in entries if isinstance(entry, Metric)),
        formulas=tuple(entry for entry in entries if isinstance(entry, Formula)),
        filters=tuple(entry for entry in entries if isinstance(entry, Filter)),
        examples=tuple(entry for entry in entries if isinstance(entry, Example)),
        proposals=tuple(proposal for file in files for proposal in file.proposals),
        profile=next((entry for entry in entries if isinstance(entry, Profile)), Profile()),
        notes=tuple(notes),
        warnings=tuple(map(_one_line, warnings)),
        unread=tuple(map(_one_line, unread)),
    )


def _one_line(warning: str) -> str:
    return printable(" ".join(warning.splitlines()))


def _find(root: Path, warnings: list[str]) -> dict[str, Path]:
    """The knowledge files by their names under the root, in order."""
    try:
        root.stat()
    except OSError as error:
        raise SetupError(
            f"The knowledge path '{root}' cannot be opened: {error.strerror}. Name a folder of YAML or Markdown files."
        ) from None

    def unreadable(error: OSError) -> None:
        warnings.append(f"{error.filename}: cannot be read ({error.strerror}). The folder is skipped.")

    found = {root.name: root}
    if root.is_dir():
        found = {}
        for folder, children, names in os.walk(root, onerror=unreadable):
            children[:] = [child for child in children if not child.startswith(".")]
            files = (Path(folder, name) for name in names if not name.startswith((".", "~$")))
            found |= {file.relative_to(root).as_posix(): file for file in files}
    return {name: file for name, file in sorted(found.items()) if file.suffix.lower() in (*_YAML, *_MARKDOWN)}


def _decode(data: bytes) -> str:
    # Text pasted from a web page has no-break spaces, which neither YAML nor Markdown takes for white space.
    return decode(data).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def _merge_tables(files: list[YamlFile], places: dict[Any, str], warnings: list[str]) -> dict[str, TableInfo]:
    """Several files may describe one table or column, as long as each says something new."""
    merged: dict[str, TableInfo] = {}
    spellings: dict[str, str] = {}
    for file in files:
        for place, written, table in file.tables:
            name = spellings.setdefault(written.lower(), written)
            places.setdefault((name, ""), place)
            old = merged.get(name, TableInfo())
            columns = dict(old.columns)
            known = {column.lower(): column for column in columns}
            for given, info in table.columns.items():
                column, line = known.setdefault(given.lower(), given), file.column_places.get((written, given), place)
                if info.codes or (name, column) not in places:
                    places[name, column] = line
                columns[column] = combined(columns.get(column, ColumnInfo()), info)
                if _loses(info, columns[column]):
                    warnings.append(f"{line}: '{written}.{given}' is described twice. The first is kept.")
            merged[name] = combined(old, table).model_copy(update={"columns": columns})
            if _loses(table, merged[name]):
                warnings.append(f"{place}: '{written}' is described twice. The first is kept.")
    return merged


def combined(first: _Info, second: _Info) -> _Info:
    """What either says. Where both speak the first wins, but a person's description always beats a draft."""
    fields = {name: value or getattr(second, name) for name, value in first}
    author = min(first, second, key=lambda info: (not info.description, info.draft))
    fields |= {"description": author.description, "draft": author.draft}
    fields["synonyms"] = tuple(dict.fromkeys(first.synonyms + second.synonyms))
    if codes := fields.get("codes"):
        fields["codes"] = {code: codes.get(code) or text for code, text in (codes | dict(second)["codes"]).items()}
    return first.model_copy(update=fields)


def _loses(given: TableInfo | ColumnInfo, kept: TableInfo | ColumnInfo) -> bool:
    said = [("" if given.draft else given.description, kept.description)]
    if isinstance(given, ColumnInfo) and isinstance(kept, ColumnInfo):
        said += [(given.label, kept.label), (given.unit, kept.unit)]
        said += [(meaning, kept.codes[code]) for code, meaning in given.codes.items()]
    return any(text not in ("", other) for text, other in said)


def _merge_entries(files: list[YamlFile], warnings: list[str]) -> dict[Entry, str]:
    """Each entry with its place."""
    first: dict[str, tuple[str, Entry]] = {}
    for place, entry in sorted((found for file in files for found in file.entries), key=lambda f: _is_draft(f[1])):
        name = title(entry)
        if (earlier := first.get(name.casefold())) and not _is_draft(entry) and not isinstance(entry, Join):
            warnings.append(f"{place}: {name} is already defined at {earlier[0]}. The first is kept.")
        first.setdefault(name.casefold(), (place, entry))
    return {entry: place for place, entry in first.values()}


def _is_draft(entry: Entry) -> bool:
    return isinstance(entry, Profile) and entry.draft


def title(entry: Entry) -> str:
    """An entry as a message names it."""
    if isinstance(entry, Join):
        return "the join from " + " to ".join(map(", ".join, entry.ends))
    if isinstance(entry, Profile | FiscalYear):
        return "the profile" if isinstance(entry, Profile) else "the fiscal year"
    return f"the question '{entry.question}'" if isinstance(entry, Example) else f"the term '{entry.name}'"
