"""Settings: arguments first, then the environment, then `sqlagent.toml`."""

import os
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path, user_data_path

from sqlagent.core.errors import SetupError
from sqlagent.core.text_files import decode

_FILE = "sqlagent.toml"
_VARIABLES = {
    "model": "SQLAGENT_MODEL",
    "base_url": "OPENAI_BASE_URL",
    "api_key": "OPENAI_API_KEY",
    "embedding_model": "SQLAGENT_EMBEDDING_MODEL",
}
_DATA_KEYS = ("db", "knowledge", "include", "exclude", "date_order", "decimal")
_LISTS = ("include", "exclude")
_FILE_KEYS = (*_VARIABLES, *_DATA_KEYS)


@dataclass(frozen=True)
class ModelSettings:
    model: str | None = None
    base_url: str | None = None
    api_key: str | None = field(default=None, repr=False)
    embedding_model: str | None = None


def home() -> Path:
    """Where state is kept."""
    return Path(os.environ.get("SQLAGENT_HOME") or user_data_path("sqlagent", appauthor=False)).expanduser()


def model_cache() -> Path:
    default = user_cache_path("sqlagent", appauthor=False) / "models"
    return Path(os.environ.get("SQLAGENT_MODEL_CACHE") or default).expanduser()


def file_settings() -> dict[str, Any]:
    """The settings in the working folder's `sqlagent.toml`, if there is one."""
    try:
        found = tomllib.loads(decode(Path(_FILE).read_bytes()))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise SetupError(f"{_FILE} cannot be read: {error}. Mend or remove it.") from None
    for key, value in found.items():
        if key not in _FILE_KEYS:
            raise SetupError(f"{_FILE} has no setting '{key}'. Use one of: {', '.join(_FILE_KEYS)}.")
        if key in _LISTS and not (isinstance(value, list) and all(isinstance(each, str) for each in value)):
            raise SetupError(f'{_FILE}: \'{key}\' must be a list of names. Write {key} = ["orders", "staff.pay"].')
        if key not in _LISTS and not isinstance(value, str):
            raise SetupError(f"{_FILE}: '{key}' must be text. Put its value in quotes.")
    return found


def data_settings() -> dict[str, Any]:
    """The saved database, and the arguments of `connect` that go with it."""
    return {key: value for key, value in file_settings().items() if key in _DATA_KEYS}


def model_settings(model: str | None, base_url: str | None, api_key: str | None) -> ModelSettings:
    given, saved = {"model": model, "base_url": base_url, "api_key": api_key}, file_settings()
    return ModelSettings(**{k: given.get(k) or os.environ.get(v) or saved.get(k) for k, v in _VARIABLES.items()})
