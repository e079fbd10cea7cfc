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
from sqlagent.knowledge.formulas import term_key
from sqlagent.knowledge.importers.draft import Draft, Term, meaning
from sqlagent.knowledge.importers.query_log.canonical import signature
from sqlagent.knowledge.load import load_knowledge, title
from sqlagent.knowledge.records import ColumnInfo, Formula, Join, Knowledge, Metric, Proposal, TableInfo
from sqlagent.knowledge.write import write_knowledge

Known = dict[str, tuple[str, Any]]  # by what is defined: the file, and what it says
_ENTRIES = ("joins", "metrics", "formulas", "filters", "examples")
# The last line of a file says which source it came from, and shows whether anyone has changed it since.
_STAMP = "sqlagent import, version 1: source {}, content {}"
_STAMPED = re.compile("(?:#|<!--) " + _STAMP.format(r"(\w+)", r"(\w+)") + r"(?: -->)?\n?")
_HOW_TO_ACCEPT = """A draft is not used until you accept it. To do so, check its SQL and its name,
remove its line `draft: true`, and run `sqlagent knowledge check`."""


def save(draft: Draft, folder: Path, source: Path | None) -> list[str]:
    """Write the files, and say what became of each. What the folder already says is added to `draft.left_out`."""
    try:
        origin = digest(Path(os.path.relpath(source.resolve(), folder.resolve())).as_posix() if source else "")
        stem = re.sub(r"\W+", "-", source.resolve().stem).strip("-").lower() if source else "comments"
        names = (folder / f"imported-{stem}{f'-{number}' if number > 1 else ''}.yaml" for number in count(1))
        path = next(each for each in names if _is_free(each, origin) and _is_free(each.with_suffix(".md"), origin))
        files = _other_files(folder, path)
        knowledge = _new(draft, _known(files)).model_copy(update={"proposals": _new_proposals(draft, files)})
        done = []
        if (size := _size(knowledge)) or path.exists():
            with tempfile.TemporaryDirectory() as scratch:
                write_knowledge(knowledge, Path(scratch, path.name), _HOW_TO_ACCEPT if knowledge.proposals else "")
                done.append(_put(path, Path(scratch, path.name).read_text("utf-8"), origin, size or "nothing"))
            if knowledge.proposals and _stamp(path)[1]:
                done += [*map(_listed, knowledge.proposals), _HOW_TO_ACCEPT]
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


def _other_files(folder: Path, own: Path) -> dict[str, Knowledge]:
    """What people and other imports have put in the folder, by file."""
    found = {}
    for file in sorted(folder.rglob("*")):
        name = file.relative_to(folder)
        if file != own and file.suffix.lower() in (".yaml", ".yml") and not any(p[0] == "." for p in name.parts):
            found[str(name)] = load_knowledge(file)
    return found


def _known(files: dict[str, Knowledge]) -> Known:
    """What the files define. Drafts do not count."""
    found: Known = {}
    for name, knowledge in files.items():
        facts = [(title(each), each) for kind in _ENTRIES for each in getattr(knowledge, kind)]
        for table, info in knowledge.tables.items():
            facts += _facts(table, info).values()
            facts += [fact for c, each in info.columns.items() for fact in _facts(f"{table}.{c}", each).values()]
        found = {what.casefold(): (name, value) for what, value in facts} | found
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


def _new_proposals(draft: Draft, files: dict[str, Knowledge]) -> tuple[Proposal, ...]:
    """Those that the folder has under no name, accepted or not, and that would rival nothing in it."""
    if not draft.data or not draft.proposals:
        return ()
    catalog = draft.data.catalog
    meanings = set()
    claims: dict[str, str] = {}
    for name, known in files.items():
        drafts = [proposal.entry for proposal in known.proposals]
        for entry in (*known.joins, *known.metrics, *known.formulas, *known.filters, *drafts):
            meanings.add(signature(entry, catalog))
            claims |= dict.fromkeys(_claims(entry), name)
    new = []
    for proposal in draft.proposals:
        if signature(proposal.entry, catalog) in meanings:
            continue
        rival = claims.get(_claims(proposal.entry)[0])
        if rival:
            draft.leave(_in_a_line(proposal.entry), f"{rival} says something else, which is kept")
        else:
            new.append(proposal)
    return tuple(new)


def _claims(entry: Join | Term) -> list[str]:
    """What only one entry can have: a term's names, or the columns that a join starts from."""
    if isinstance(entry, Join):
        return [", ".join(sorted(entry.ends[0])).lower()]
    return [term_key(name) for name in (entry.name, *entry.synonyms)]


def _listed(proposal: Proposal) -> str:
    return f"- {_in_a_line(proposal.entry)}. {proposal.seen}"


def _in_a_line(entry: Join | Term) -> str:
    if isinstance(entry, Join | Formula):
        return title(entry)
    if isinstance(entry, Metric):
        return f"the metric '{entry.name}', {entry.sql}" + (f" where {entry.where}" if entry.where else "")
    return f"the filter '{entry.name}', {entry.sql}"


def _size(knowledge: Knowledge) -> str:
    counts = {"table": len(knowledge.tables), "column": sum(len(each.columns) for each in knowledge.tables.values())}
    counts |= {kind.removesuffix("s"): len(getattr(knowledge, kind)) for kind in _ENTRIES}
    counts["draft"] = len(knowledge.proposals)
    return ", ".join(f"{number} {kind}{'s' * (number > 1)}" for kind, number in counts.items() if number)
