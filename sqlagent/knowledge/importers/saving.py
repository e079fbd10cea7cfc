"""Put an import in the knowledge folder, beside what people wrote there."""

import os
import re
import tempfile
from itertools import count
from pathlib import Path
from typing import Any

from sqlagent.core.caches import digest
from sqlagent.core.errors import SetupError
from sqlagent.core.writing import drafting
from sqlagent.knowledge.importers.draft import Draft, meaning
from sqlagent.knowledge.load import load_knowledge, title
from sqlagent.knowledge.records import ColumnInfo, Formula, Knowledge, Metric, TableInfo
from sqlagent.knowledge.write import write_knowledge

Known = dict[str, tuple[str, Any]]  # by what is defined: the file, and what it says
_ENTRIES = ("joins", "metrics", "formulas", "filters", "examples")
# The last line of a file says which source it came from, and shows whether anyone has changed it since.
_STAMP = "sqlagent import, version 1: source {}, content {}"
_STAMPED = re.compile("(?:#|<!--) " + _STAMP.format(r"(\w+)", r"(\w+)") + r"(?: -->)?\n?")


def save(draft: Draft, folder: Path, source: Path | None) -> list[str]:
    """Write the files, and say what became of each. What the folder already says is added to `draft.left_out`."""
    try:
        origin = digest(Path(os.path.relpath(source.resolve(), folder.resolve())).as_posix() if source else "")
        stem = re.sub(r"\W+", "-", source.resolve().stem).strip("-").lower() if source else "comments"
        names = (folder / f"imported-{stem}{f'-{number}' if number > 1 else ''}.yaml" for number in count(1))
        path = next(each for each in names if _is_free(each, origin) and _is_free(each.with_suffix(".md"), origin))
        knowledge = _new(draft, _others(folder, path))
        done = []
        if (size := _size(knowledge)) or path.exists():
            with tempfile.TemporaryDirectory() as scratch:
                write_knowledge(knowledge, Path(scratch, path.name))
                done.append(_put(path, Path(scratch, path.name).read_text("utf-8"), origin, size or "nothing"))
        notes = "\n\n".join(each.strip() for each in draft.glossary)
        known = (each.read_text("utf-8", "replace") for each in folder.glob("*.md") if each.stem != path.stem)
        if (notes and not any(notes in each for each in known)) or path.with_suffix(".md").exists():
            done.append(_put(path.with_suffix(".md"), f"# Glossary\n\n{notes}\n\n", origin, "the glossary"))
    except OSError as error:
        raise SetupError(f"Cannot write in '{folder}': {error.strerror}. Name another --knowledge folder.") from None
    return done


def _stamp(path: Path) -> tuple[str, bool]:
    """The source of a file, and whether the file is as it was written."""
    text = path.read_text("utf-8", "replace")
    found = _STAMPED.search(text)
    return (found[1], found[2] == digest(text.replace(found[0], ""))) if found else ("", False)


def _is_free(path: Path, origin: str) -> bool:
    return not path.exists() or _stamp(path)[0] == origin


def _put(path: Path, text: str, origin: str, holds: str) -> str:
    stamp = _STAMP.format(origin, digest(text))
    text += f"<!-- {stamp} -->\n" if path.suffix == ".md" else f"# {stamp}\n"
    verb = "Updated" if path.exists() else "Wrote"
    if path.exists() and not _stamp(path)[1]:
        return f"Kept {path} as it is, because it has been edited. Rename it and import again to add what it lacks."
    if path.exists() and path.read_text("utf-8") == text:
        return f"{path} is up to date: {holds}."
    path.parent.mkdir(parents=True, exist_ok=True)
    with drafting(path) as draft:
        draft.write_text(text, "utf-8", "replace")
    return f"{verb} {path}: {holds}."


def _others(folder: Path, own: Path) -> Known:
    """What people and other imports have put in the folder. A model's drafts do not count."""
    found: Known = {}
    for file in sorted(folder.rglob("*")):
        name = file.relative_to(folder)
        if file != own and file.suffix.lower() in (".yaml", ".yml") and not any(p[0] == "." for p in name.parts):
            knowledge = load_knowledge(file)
            facts = [(title(each), each) for kind in _ENTRIES for each in getattr(knowledge, kind)]
            for table, info in knowledge.tables.items():
                facts += _facts(table, info).values()
                facts += [fact for c, each in info.columns.items() for fact in _facts(f"{table}.{c}", each).values()]
            found = {what.casefold(): (str(name), value) for what, value in facts} | found
    return found


def _facts(name: str, info: TableInfo | ColumnInfo) -> dict[str, tuple[str, Any]]:
    """Each filled field, with its name in a message. Synonyms add up, so they never clash."""
    said = {field: value for field, value in info if value and field not in ("columns", "draft")}
    return {
        field: (f"{value}, of '{name}'" if field == "synonyms" else f"the {field} of '{name}'", value)
        for field, value in said.items()
        if not (info.draft and field == "description")
    }


def _new(draft: Draft, others: Known) -> Knowledge:
    def is_new(what: str, value: Any) -> bool:
        file, theirs = others.get(what.casefold(), ("", value))
        if theirs != value:
            draft.leave(what, f"{file} says something else, which is kept")
        return not file

    def new_fields(name: str, info: TableInfo | ColumnInfo) -> dict[str, Any]:
        return {field: value for field, (what, value) in _facts(name, info).items() if is_new(what, value)}

    found = draft.knowledge()
    figures: list[Metric | Formula] = [*found.metrics, *found.formulas]
    for figure in figures:
        file, theirs = others.get(title(figure).casefold(), ("", figure))
        if meaning(theirs) != meaning(figure):
            draft.withdraw_formulas_on(figure.name, f"{file} defines in another way")
    knowledge, tables = draft.knowledge(), {}
    for name, info in knowledge.tables.items():
        columns = {c: ColumnInfo(**new) for c, each in info.columns.items() if (new := new_fields(f"{name}.{c}", each))}
        if (own := new_fields(name, info)) or columns:
            tables[name] = TableInfo(columns=columns, **own)
    kept = {kind: tuple(each for each in getattr(knowledge, kind) if is_new(title(each), each)) for kind in _ENTRIES}
    return knowledge.model_copy(update={"tables": tables, **kept})


def _size(knowledge: Knowledge) -> str:
    counts = {"table": len(knowledge.tables), "column": sum(len(each.columns) for each in knowledge.tables.values())}
    counts |= {kind.removesuffix("s"): len(getattr(knowledge, kind)) for kind in _ENTRIES}
    return ", ".join(f"{number} {kind}{'s' * (number > 1)}" for kind, number in counts.items() if number)
