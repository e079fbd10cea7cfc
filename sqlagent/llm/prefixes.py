"""Keep the model's state after a prompt's fixed start on disk, so that a new process need not read it again."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from sqlagent.core.errors import ModelError
from sqlagent.core.settings import model_cache
from sqlagent.core.writing import drafting
from sqlagent.llm.chat import Message
from sqlagent.llm.child import Child

_KEPT = 3  # each takes up to 200 MB
_MARK = "\ue000"


def saved_prefixes() -> Path:
    return model_cache() / "prefixes"


def prime(child: Child, messages: Sequence[Message]) -> None:
    """Restore the state, or make and save it. This only saves time, so a failure is let pass."""
    status = child.model.stat()
    identity = (child.model.name, status.st_size, status.st_mtime_ns, version("xllamacpp"), messages)
    path = saved_prefixes() / hashlib.sha256(ascii(identity).encode()).hexdigest()[:24]
    if path.name not in child.primed:
        _restore_or_save(child, messages, path)
        child.primed.add(path.name)  # only now, so that a cancelled try is made again


def _restore_or_save(child: Child, messages: Sequence[Message], path: Path) -> None:
    with suppress(ModelError):
        if path.exists() and child.post("/slots/0?action=restore", {"filename": path.name}):
            return
    with suppress(ModelError, OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        prefix = child.render([*messages, {"role": "user", "content": _MARK}]).partition(_MARK)[0]
        child.post("/completion", {"prompt": prefix, "n_predict": 0})
        with drafting(path, cache=True) as draft:
            child.post("/slots/0?action=save", {"filename": draft.name})
        for old in sorted(path.parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-_KEPT]:
            old.unlink()
