"""Move a memory into the knowledge folder, where a team keeps it in git."""

import re
from pathlib import Path

import yaml

from sqlagent.core.errors import SetupError
from sqlagent.core.yaml_nodes import Loader
from sqlagent.knowledge.load import load_knowledge
from sqlagent.knowledge.records import Knowledge
from sqlagent.memory.folder_edits import edit_file
from sqlagent.memory.question_match import question_key
from sqlagent.memory.store import Entry

_FILES = {"lesson": "learned.md", "pair": "learned.yaml"}


def promote(entry: Entry, folder: Path | None) -> Path:
    """Append to our file in the folder, in one step. What people wrote there stays as it is."""
    if entry.kind not in _FILES:
        raise SetupError(f"Only lessons and pairs can be promoted. Write this {entry.kind} into the folder by hand.")
    if folder is None or not folder.is_dir():
        cause = f"{folder} is not a folder" if folder else "There is no knowledge folder of your own"
        raise SetupError(f"{cause}. Name a folder that exists to promote into.")

    def with_entry(old: str) -> str:
        if _is_there(entry, folder):
            return old
        return _with_lesson(old, entry) if entry.kind == "lesson" else _with_pair(old, entry)

    return edit_file(folder, _FILES[entry.kind], with_entry, "the memory is kept")


def is_known(entry: Entry, known: Knowledge) -> bool:
    """Whether the knowledge says just what the entry does."""
    return entry.kind in _FILES and _definition(entry) in _definitions(entry, known)


def _is_there(entry: Entry, folder: Path) -> bool:
    """Of two definitions the folder keeps the first, so a rival would silently undo this one."""
    if not any(file.suffix.lower() in (".yaml", ".yml", ".md") for file in folder.rglob("[!.]*")):
        return False
    rivals = _definitions(entry, load_knowledge(folder))
    if rivals - {_definition(entry)}:
        raise SetupError(f"{folder} already defines “{entry.subject}” in another way. Edit or remove that first.")
    return bool(rivals)


def _definition(entry: Entry) -> str:
    return entry.sql.strip() if entry.kind == "pair" else entry.text


def _definitions(entry: Entry, known: Knowledge) -> set[str]:
    """What the knowledge says of the entry's question or term."""
    if entry.kind == "pair":
        said = [(example.question, example.sql.strip()) for example in known.examples]
    else:
        said = [(note.title, note.text) for note in known.notes]
        said += [(figure.name, "") for figure in (*known.metrics, *known.formulas)]
        said += [(condition.name, "") for condition in known.filters]
    key = question_key(entry.subject)
    return {text for subject, text in said if question_key(subject) == key}


def _with_lesson(old: str, entry: Entry) -> str:
    start = old.rstrip("\r\n") + "\n" if old.strip() else "# Learned\n\n"
    return f"{start}- **{entry.subject}**{entry.text.removeprefix(entry.subject)}\n"


def _with_pair(old: str, entry: Entry) -> str:
    example = {"question": entry.subject, "sql": entry.sql}
    start = old.rstrip("\r\n") + "\n" if old.strip() else "version: 1\nexamples:\n"
    indent = found[1] if (found := re.search(r"^( *)- ", start, re.M)) else "  "
    lines = yaml.safe_dump([example], allow_unicode=True, sort_keys=False, width=120).splitlines(keepends=True)
    text = start + "".join(indent + line for line in lines)
    read = yaml.load(text, Loader)
    if not isinstance(read, dict) or not isinstance(read.get("examples"), list) or read["examples"][-1] != example:
        raise ValueError("it must end with its list of examples")
    return text
