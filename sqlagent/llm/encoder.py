"""The embedding model that runs on this machine, fetched once into the model cache."""

import os
import shutil
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from sqlagent.core.errors import ModelError
from sqlagent.core.settings import model_cache
from sqlagent.llm.progress import notice, size_text

_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_LOOKUP_SECONDS = 4
_LOCK_SECONDS = 30
_REST_SECONDS = 3_600
_LONGEST_TOKENS = 128
_BATCH_TOKENS = 1_024

_loading = threading.Lock()
_loaded: dict[Path, "Encoder"] = {}
_failed_at: dict[Path, float] = {}  # for a cache that cannot be written


class Encoder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        tokenizer, weights = (str(folder / Path(name).name) for name in _FILES)
        self._tokenizer, self._truncation = Tokenizer.from_file(tokenizer).compile(), Truncation(_LONGEST_TOKENS)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(4, os.cpu_count() or 1)
        options.log_severity_level = 3
        # Idle threads that spin would take the chat model's cores.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """The mean of each text's token vectors. Texts of one length go together, so none is padded."""
        tokens = [self._tokenizer.encode(text, padding=None, truncation=self._truncation).ids for text in texts]
        by_length = defaultdict(list)
        for position, each in enumerate(tokens):
            by_length[len(each)].append(position)
        rows: dict[int, NDArray[np.float32]] = {}
        for length, positions in by_length.items():
            size = _BATCH_TOKENS // length
            for batch in (positions[start : start + size] for start in range(0, len(positions), size)):
                ids = np.array([tokens[position] for position in batch], dtype=np.int64)
                inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
                rows.update(zip(batch, self._session.run(None, inputs)[0].mean(axis=1), strict=True))
        return np.stack([rows[position] for position in range(len(texts))])


def load_encoder(repo: str) -> Encoder | None:
    """One for the process. After a failure, no process tries again for a while."""
    folder = model_cache() / repo.replace("/", "--")
    mark = Path(f"{folder}.failed")
    with _loading:
        if folder in _loaded or time.time() - _failed_at.get(folder, 0) < _REST_SECONDS:
            return _loaded.get(folder)
        if not _is_whole(folder) and _is_recent(mark):
            return None
        try:
            if not _is_whole(folder):
                _download(repo, folder)
        except (ModelError, OSError):
            with suppress(OSError):
                mark.touch()
            cause = f"could not be downloaded to {folder.parent}. SQLAGENT_EMBEDDING_MODEL=none stops the tries"
        else:
            try:
                return _loaded.setdefault(folder, Encoder(folder))
            except Exception:  # neither library's errors share a narrower class
                cause = f"cannot be loaded. Delete {folder} to have it downloaded again"
        _failed_at[folder] = time.time()
        notice(f"Searching by keywords alone: the embedding model {cause}.")
        return None


def _is_whole(folder: Path) -> bool:
    return all(os.path.isfile(folder / Path(name).name) for name in _FILES)  # noqa: PTH113 - it never raises


def _is_recent(mark: Path) -> bool:
    with suppress(OSError):
        return abs(time.time() - mark.stat().st_mtime) < _REST_SECONDS
    return False


def _download(repo: str, folder: Path) -> None:
    from sqlagent.llm import hub

    work = Path(f"{folder}.unfinished")
    folder.mkdir(parents=True, exist_ok=True)
    files = [hub.look_up(repo, name, _LOOKUP_SECONDS) for name in _FILES]
    with FileLock(f"{folder}.lock", timeout=_LOCK_SECONDS):
        if _is_whole(folder):
            return
        size = size_text(sum(file.size for file in files))
        notice(f"Downloading {repo} ({size}) to {folder.parent}. This happens once.")
        work.mkdir(exist_ok=True)
        for made in [hub.fetch(file, work) for file in files]:
            made.replace(folder / made.name)
        shutil.rmtree(work, ignore_errors=True)
