"""A model on Hugging Face, and its place in the cache."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sqlagent.core.settings import model_cache

_QUANTISATIONS = ("q4_k_m", "q4_0", "q4", "q5", "q6", "q8")  # best for a CPU first


@dataclass(frozen=True)
class HubModel:
    repo: str
    file: str | None = None

    @property
    def folder(self) -> Path:
        return model_cache() / self.repo.replace("/", "--")

    def cached(self) -> Path | None:
        name = self.file or best_gguf(str(path.relative_to(self.folder)) for path in self.folder.rglob("*.gguf"))
        return self.folder / name if name and (self.folder / name).is_file() else None


def best_gguf(names: Iterable[str]) -> str | None:
    """The file to use when only a repository is named."""

    def rank(name: str) -> tuple[int, str]:
        return next((i for i, kind in enumerate(_QUANTISATIONS) if kind in name.lower()), len(_QUANTISATIONS)), name

    whole = (name for name in names if name.endswith(".gguf") and not re.search(r"mmproj|imatrix|-of-\d+\.", name))
    return min(whole, key=rank, default=None)
