"""Keep the model's state after a prompt's fixed start on disk, so that it is read only once."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from sqlagent.core.errors import ModelError
from sqlagent.core.settings import model_cache
from sqlagent.core.writing import drafting
from sqlagent.llm.chat import Message, Request
from sqlagent.llm.child import Child
from sqlagent.llm.progress import notice

_KEPT = 16  # four kinds of prompt, for three databases. Each takes up to 250 MB.
_LONG = 5_000  # characters
_MARK = "\ue000"


def saved_prefixes() -> Path:
    return model_cache() / "prefixes"


def prime(child: Child, request: Request) -> None:
    """Restore the state, or make and save it. This only saves time, so a failure is let pass."""
    starts = [_start(child, request.messages[:count]) for count in (request.common, request.stable) if count]
    held, child.held = child.held, ""
    if starts and starts[-1] != held:
        _reach(child, starts)
    child.held = starts[-1] if starts else ""  # only now, so that a cancelled try is made again


def _start(child: Child, messages: Sequence[Message]) -> str:
    return child.render([*messages, {"role": "user", "content": _MARK}]).partition(_MARK)[0]


def _reach(child: Child, starts: list[str]) -> None:
    """Each of the starts begins with the one before it."""
    for shared in starts[:-1]:
        with suppress(OSError):
            os.utime(_path(child, shared))  # it must outlast the states that are made from it
    if not starts or _restore(child, starts[-1]):
        return
    _reach(child, starts[:-1])
    path = _path(child, starts[-1])
    if len(starts) == 1 and len(starts[0]) > _LONG:
        notice("The model is reading its examples. This can take two minutes, and happens once.")
    with suppress(ModelError, OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        child.post("/completion", {"prompt": starts[-1], "n_predict": 0})
        with drafting(path, cache=True) as draft:
            child.post("/slots/0?action=save", {"filename": draft.name})
        for old in sorted(path.parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-_KEPT]:
            old.unlink()


def _restore(child: Child, start: str) -> bool:
    path = _path(child, start)
    with suppress(ModelError, OSError):
        if path.exists() and child.post("/slots/0?action=restore", {"filename": path.name}):
            path.touch()  # the one that was used longest ago is the first to go
            return True
    return False


def _path(child: Child, start: str) -> Path:
    status = child.model.stat()
    identity = (child.model.name, status.st_size, status.st_mtime_ns, version("xllamacpp"), start)
    return saved_prefixes() / hashlib.sha256(ascii(identity).encode()).hexdigest()[:24]
