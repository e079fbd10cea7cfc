"""From a model's name to its GGUF file. The network is touched only when the cache lacks it."""

import re
from contextlib import suppress
from pathlib import Path

from sqlagent.core.errors import SetupError
from sqlagent.llm.hub_model import HubModel
from sqlagent.llm.progress import notice

_HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:/((?:\w[\w.-]*/)*\w[\w.+-]*\.gguf))?", re.IGNORECASE)

DEFAULT = HubModel("Qwen/Qwen3-4B-GGUF", "Qwen3-4B-Q4_K_M.gguf")
FALLBACKS = (HubModel("ggml-org/SmolLM3-3B-GGUF"), HubModel("HuggingFaceTB/SmolLM3-3B"))
# Whoever has one of these keeps it, and is spared a download that they did not ask for.
_SMALLER = (HubModel("Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF"), HubModel("HuggingFaceTB/SmolLM2-1.7B-Instruct"))


def names_weights(name: str) -> bool:
    """Whether this names a file or a repository, rather than a model on a server."""
    return name.lower().endswith(".gguf") or bool(_HUB_NAME.fullmatch(name))


def default_model() -> HubModel:
    """The best one in the cache, if there is any."""
    return next((model for model in (DEFAULT, *FALLBACKS, *_SMALLER) if model.cached()), DEFAULT)


def needs_download(name: str | None) -> bool:
    """Whether `model_file` would fetch it."""
    model = default_model() if name is None else _hub_model(name)
    return model is not None and not model.cached()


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
    path = default_model().cached() or _first_available()
    if (model := default_model()) is not DEFAULT:
        _tell_once_of_default(model)
    return path


def _first_available() -> Path:
    from sqlagent.llm.hub import UnavailableError

    *preferred, last = DEFAULT, *FALLBACKS
    for model in preferred:
        with suppress(UnavailableError):
            return _get(model)
    return _get(last)


def _tell_once_of_default(used: HubModel) -> None:
    told = used.folder / f"told-of-{DEFAULT.folder.name}"
    if told.exists():
        return
    notice(
        f"Using {Path(used.repo).name}. {Path(DEFAULT.repo).name} is a better model, but is not downloaded. "
        f"To get it, run once with --model {DEFAULT.repo}"
    )
    with suppress(OSError):  # the cache may be read-only
        told.touch()
