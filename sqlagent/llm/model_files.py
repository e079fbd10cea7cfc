"""From a model's name to its GGUF file. The network is touched only when the cache lacks it."""

import re
from pathlib import Path

from sqlagent.core.errors import SetupError
from sqlagent.llm.hub_model import HubModel
from sqlagent.llm.progress import notice

_HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:/((?:\w[\w.-]*/)*\w[\w.+-]*\.gguf))?", re.IGNORECASE)

DEFAULT = HubModel("Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF", "qwen2.5-coder-1.5b-instruct-q4_k_m.gguf")
FALLBACK = HubModel("HuggingFaceTB/SmolLM2-1.7B-Instruct")


def names_weights(name: str) -> bool:
    """Whether this names a file or a repository, rather than a model on a server."""
    return name.lower().endswith(".gguf") or bool(_HUB_NAME.fullmatch(name))


def default_model() -> HubModel:
    return FALLBACK if not DEFAULT.cached() and FALLBACK.cached() else DEFAULT


def model_file(name: str | None) -> Path:
    """The GGUF file for a path, a hub name, or (with None) the default."""
    if name is None:
        return _default_file()
    model = _hub_model(name)
    return _get(model) if model else _local_file(Path(name).expanduser())


def _hub_model(name: str) -> HubModel | None:
    match = _HUB_NAME.fullmatch(name)
    if not match or match[1].lower().endswith(".gguf"):
        return None
    # a/b/c.gguf may be either; it is a path where that folder exists.
    return None if match[2] and Path(name).parent.is_dir() else HubModel(match[1], match[2])


def _local_file(path: Path) -> Path:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise SetupError(f"The model file {path} cannot be read: {error.strerror}. Check --model.") from None
    if magic != b"GGUF":
        raise SetupError(f"{path} is not a GGUF model. Download it again, or name another with --model.")
    return path.resolve()


def _get(model: HubModel) -> Path:
    if path := model.cached():
        return path
    from sqlagent.llm.download import download

    return download(model)


def _default_file() -> Path:
    if default_model() is DEFAULT:
        if path := DEFAULT.cached():
            return path
        from sqlagent.llm.hub import UnavailableError

        try:
            return _get(DEFAULT)
        except UnavailableError:
            pass
    notice(
        f"Using the fallback model {Path(FALLBACK.repo).name}, as the default could not be downloaded. "
        f"To try again, run once with --model {DEFAULT.repo}"
    )
    return _get(FALLBACK)
