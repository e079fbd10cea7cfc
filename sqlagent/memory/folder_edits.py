"""Change a file of the knowledge folder in one step, and let running assistants notice."""

from collections.abc import Callable
from pathlib import Path
from uuid import uuid4

import yaml
from filelock import FileLock

from sqlagent.core.caches import digest
from sqlagent.core.errors import SetupError
from sqlagent.core.settings import home
from sqlagent.core.text_files import decode, encoding_of
from sqlagent.core.writing import drafting


def edit_file(folder: Path, name: str, edit: Callable[[str], str], kept: str = "nothing was changed") -> Path:
    """`edit` gets the file's text, or "" if there is no file yet. It raises ValueError if it cannot edit that."""
    path, mark = (folder / name).resolve(), mark_path(folder)
    try:
        mark.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(mark.with_suffix(".lock")):
            content = path.read_bytes() if path.exists() else b""
            old = decode(content) if content else ""
            new = edit(old)
            if new != old:
                with drafting(path) as draft:
                    draft.write_bytes(_encoded(new, content))
            with drafting(mark, cache=True) as draft:
                draft.write_text(uuid4().hex)
    except (OSError, ValueError, yaml.YAMLError) as error:
        cause = " ".join(str(getattr(error, "strerror", None) or error).split())
        raise SetupError(f"{path} cannot be added to: {cause}. Mend that and try again; {kept}.") from None
    return path


def mark_path(folder: Path) -> Path:
    """A file whose text is new after each edit of the folder, by any process."""
    return home() / "memory" / f"{digest(str(folder.resolve()))}.edit"


def _encoded(text: str, before: bytes) -> bytes:
    """A Unicode file keeps its encoding. Any other was a guess, and may not hold the new words."""
    encoding = encoding_of(before) if before else "utf-8"
    return text.encode(encoding if encoding.startswith("utf") else "utf-8")
