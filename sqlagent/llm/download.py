"""Put a model from Hugging Face into the cache, as one GGUF file that is whole or absent."""

import errno
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from sqlagent.core.errors import ModelError
from sqlagent.llm import hub
from sqlagent.llm.hub_model import HubModel, best_gguf
from sqlagent.llm.progress import notice, size_text

_CONVERTED_SHARE = 0.35  # at most, of the 16-bit weights' size
_CURE = "or set SQLAGENT_MODEL_CACHE to another folder"


def download(model: HubModel) -> Path:
    try:
        with _locked(model):
            return model.cached() or _download(model)
    except OSError as error:
        # numpy reports a short write with no error number.
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, None)
        cause = "The disk may be full: free some space" if full else "Make it writable"
        raise ModelError(
            f"Cannot write to {model.folder.parent}: {error.strerror or error}. {cause}, {_CURE}."
        ) from None


@contextmanager
def _locked(model: HubModel) -> Iterator[None]:
    model.folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(f"{model.folder}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        notice(f"Waiting for another process that is downloading {model.repo}.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _download(model: HubModel) -> Path:
    names = [model.file] if model.file else hub.list_files(model.repo)
    work = Path(f"{model.folder}.unfinished")
    if name := model.file or best_gguf(names):
        if re.search(r"-\d{5}-of-\d{5}\.gguf$", name):
            raise ModelError(f"{name} is one part of a model. Download all parts, and name the first one's path.")
        [made] = _fetch_weights(model.repo, [name], work, spare=0)
    else:
        name, made = f"{Path(model.repo).name}-q4_k.gguf", _fetch_and_convert(model.repo, names, work)
    target = model.folder / name
    target.parent.mkdir(parents=True, exist_ok=True)
    made.replace(target)
    shutil.rmtree(work, ignore_errors=True)
    return target


def _fetch_and_convert(repo: str, names: list[str], work: Path) -> Path:
    from sqlagent.llm.convert import DESCRIPTION_FILES, ConversionError, convert, describe

    weights = [name for name in names if re.fullmatch(r"model(-\d+-of-\d+)?\.safetensors", name)]
    if not weights:
        raise ModelError(f"{repo} has neither a one-file GGUF model nor safetensors. Name a GGUF repository.")
    work.mkdir(parents=True, exist_ok=True)
    made = work / "converted.part"
    try:
        for name in DESCRIPTION_FILES:
            if name in names:
                (work / name).write_bytes(hub.read(repo, name))
        describe(work)
        _fetch_weights(repo, weights, work, spare=_CONVERTED_SHARE)
        convert(work, made)
    except ConversionError as error:
        shutil.rmtree(work, ignore_errors=True)
        raise ModelError(f"{repo} cannot be converted: {error}. Name a GGUF version of it instead.") from None
    return made


def _fetch_weights(repo: str, names: list[str], work: Path, spare: float) -> list[Path]:
    """`spare` is the room needed beside the download, as a share of its size."""
    files = [hub.look_up(repo, name) for name in names]
    size = sum(file.size for file in files)
    work.mkdir(parents=True, exist_ok=True)
    needed = size * (1 + spare) - sum(path.stat().st_size for path in work.iterdir())
    if needed > (free := shutil.disk_usage(work).free):
        raise ModelError(
            f"{repo} needs {size_text(needed)} in {work.parent}, and the disk has {size_text(free)}. "
            f"Free some space, {_CURE}."
        )
    kept = f"; at most {size_text(size * spare)} stays after conversion" if spare else ""
    notice(f"Downloading {repo} ({size_text(size)}{kept}) to {work.parent}. This happens once.")
    return [hub.fetch(file, work) for file in files]
