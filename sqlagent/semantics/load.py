"""A folder of YAML and Markdown files becomes one `Knowledge`."""

import os
from pathlib import Path

from sqlagent.core.cells import printable
from sqlagent.core.errors import SetupError
from sqlagent.core.text_files import decode
from sqlagent.semantics.knowledge import Example, Filter, Knowledge, Metric, Note, Profile, TableInfo
from sqlagent.semantics.markdown import read_notes
from sqlagent.semantics.yaml_file import Entry, YamlFile

_YAML, _MARKDOWN = (".yaml", ".yml"), (".md", ".markdown")


def load_knowledge(path: str | Path) -> Knowledge:
    """Read a folder, or one file. What is broken is skipped, and listed in the result's `warnings`."""
    warnings: list[str] = []
    notes: list[Note] = []
    files: list[YamlFile] = []
    for source, file in _find(Path(path).expanduser(), warnings).items():
        try:
            text = _decode(file.read_bytes())
        except (OSError, UnicodeError) as error:
            cause = error.strerror if isinstance(error, OSError) else "unknown encoding; save it as UTF-8"
            warnings.append(f"{source}:1: cannot be read ({cause}). The file is skipped.")
            continue
        if file.suffix.lower() in _MARKDOWN:
            notes += read_notes(text, source)
        else:
            files.append(YamlFile(text, source))
            warnings += files[-1].warnings
    tables, entries = _merge_tables(files, warnings), _merge_entries(files, warnings)
    return Knowledge(
        tables=tables,
        metrics=tuple(entry for entry in entries if isinstance(entry, Metric)),
        filters=tuple(entry for entry in entries if isinstance(entry, Filter)),
        examples=tuple(entry for entry in entries if isinstance(entry, Example)),
        profile=next((entry for entry in entries if isinstance(entry, Profile)), Profile()),
        notes=tuple(notes),
        warnings=tuple(printable(" ".join(warning.splitlines())) for warning in warnings),
    )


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
    found = {name: file for name, file in sorted(found.items()) if file.suffix.lower() in (*_YAML, *_MARKDOWN)}
    if not found:
        raise SetupError(f"'{root}' holds no readable knowledge. Name a .yaml or .md file, or a folder that has some.")
    return found


def _decode(data: bytes) -> str:
    # Text pasted from a web page has no-break spaces, which neither YAML nor Markdown takes for white space.
    return decode(data).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def _merge_tables(files: list[YamlFile], warnings: list[str]) -> dict[str, TableInfo]:
    """Several files may describe one table, as long as each says something new."""
    merged: dict[str, TableInfo] = {}
    spellings: dict[str, str] = {}
    for place, written, table in (found for file in files for found in file.tables):
        name = spellings.setdefault(written.lower(), written)
        old = merged.get(name, TableInfo())
        columns = dict(old.columns)
        taken = {column.lower() for column in columns}
        for column, info in table.columns.items():
            if column.lower() in taken:
                warnings.append(f"{place}: '{written}.{column}' is described twice. The first is kept.")
            else:
                columns[column] = info
                taken.add(column.lower())
        if old.description and table.description:
            warnings.append(f"{place}: '{written}' is described twice. The first is kept.")
        synonyms = tuple(dict.fromkeys(old.synonyms + table.synonyms))
        merged[name] = TableInfo(description=old.description or table.description, synonyms=synonyms, columns=columns)
    return merged


def _merge_entries(files: list[YamlFile], warnings: list[str]) -> list[Entry]:
    first: dict[str, tuple[str, Entry]] = {}
    for place, entry in (found for file in files for found in file.entries):
        if isinstance(entry, Profile):
            name = "the profile"
        else:
            name = f"the question '{entry.question}'" if isinstance(entry, Example) else f"the term '{entry.name}'"
        if earlier := first.get(name.casefold()):
            warnings.append(f"{place}: {name} is already defined at {earlier[0]}. The first is kept.")
        first.setdefault(name.casefold(), (place, entry))
    return [entry for _, entry in first.values()]
