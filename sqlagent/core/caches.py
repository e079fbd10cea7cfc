"""Caches under the state folder. Processes share them, and any of them may be killed at any moment."""

import hashlib
import json
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlagent.core.settings import home
from sqlagent.core.writing import DRAFT_SUFFIX, drafting

_ABANDONED_SECONDS = 3_600


def digest(*parts: object) -> str:
    """A short name for plain values, which does not give them away."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


def cache_path(folder: str, *identity: str) -> Path:
    return home() / folder / f"{digest(*identity)}.json"


def read_cache(path: Path, version: int, key: str) -> Any:
    """The value that was written with this version and key, or None."""
    with suppress(OSError, ValueError, KeyError, TypeError, RecursionError):
        saved = json.loads(path.read_bytes())
        if (saved["format"], saved["key"]) == (version, key):
            return saved["value"]
    return None


def write_cache(path: Path, version: int, key: str, value: Any) -> None:
    """Replace the file in one step, or not at all where the folder cannot be written."""
    text = json.dumps({"format": version, "key": key, "value": value}, separators=(",", ":"))
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with drafting(path, cache=True) as draft:
            draft.touch(mode=0o600, exist_ok=False)  # readable by its owner alone
            draft.write_text(text, "ascii")
        for left in path.parent.glob(f"*{DRAFT_SUFFIX}"):  # by a process that was killed
            if time.time() - left.stat().st_mtime > _ABANDONED_SECONDS:
                left.unlink()
