"""Move a memory into the knowledge folder, where a team keeps it in git."""

import re
from pathlib import Path

import yaml

from sqlagent.core.caches import digest
from sqlagent.core.errors import SetupError
from sqlagent.core.settings import home
from sqlagent.core.text_files import decode
from sqlagent.core.writing import drafting
from sqlagent.core.yaml_nodes import Loader
from sqlagent.knowledge.load import load_knowledge
from sqlagent.memory.question_match import question_key
from sqlagent.memory.store import Entry

_FILES = {"lesson": "learned.md", "pair": "learned.yaml"}


def promote(entry: Entry, folder: Path | None) -> Path:
    """Append to our file in the folder, in one step. What people wrote there stays as it is."""
    from filelock import FileLock

    if entry.kind not in _FILES:
        raise SetupError(f"Only lessons and pairs can be promoted. Write this {entry.kind} into the folder by hand.")
    if folder is None or not folder.is_dir():
        cause = f"{folder} is not a folder" if folder else "There is no knowledge folder of your own"
        raise SetupError(f"{cause}. Name a folder that exists to promote into.")
    path = (folder / _FILES[entry.kind]).resolve()
    try:
        (home() / "memory").mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home() / "memory" / f"{digest(str(path))}.lock"):
            if not _is_there(entry, folder):
                old = decode(path.read_bytes()) if path.exists() else ""
                text = _with_lesson(old, entry) if entry.kind == "lesson" else _with_pair(old, entry)
                with drafting(path) as draft:
                    draft.write_text(text, "utf-8", newline="")
    except (OSError, ValueError, yaml.YAMLError) as error:
        cause = " ".join(str(getattr(error, "strerror", None) or error).split())
        raise SetupError(f"{path} cannot be added to: {cause}. Mend that and try again; the memory is kept.") from None
    return path


def _is_there(entry: Entry, folder: Path) -> bool:
    """Of two definitions the folder keeps the first, so a rival would silently undo this one."""
    if not any(file.suffix.lower() in (".yaml", ".yml", ".md") for file in folder.rglob("[!.]*")):
        return False
    known, key = load_knowledge(folder), question_key(entry.subject)
    if entry.kind == "pair":
        said = [(example.question, example.sql.strip()) for example in known.examples]
    else:
        said = [(note.title, note.text) for note in known.notes]
        said += [(term.name, "") for term in (*known.metrics, *known.formulas)] + [
            (term.name, "") for term in known.filters
        ]
    rivals = {text for subject, text in said if question_key(subject) == key}
    if rivals - {entry.sql.strip() if entry.kind == "pair" else entry.text}:
        raise SetupError(f"{folder} already defines “{entry.subject}” in another way. Edit or remove that first.")
    return bool(rivals)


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
