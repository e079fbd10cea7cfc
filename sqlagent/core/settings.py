"""Settings: arguments first, then the environment, then `sqlagent.toml`."""

import os
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, get_args

from platformdirs import user_cache_path, user_data_path

from sqlagent.core.errors import SetupError
from sqlagent.core.model_settings import check_tables, is_seconds
from sqlagent.core.records import Share
from sqlagent.core.text_files import decode

_FILE = "sqlagent.toml"
_VARIABLES = {
    "model": "SQLAGENT_MODEL",
    "base_url": "OPENAI_BASE_URL",
    "api_key": "OPENAI_API_KEY",
    "embedding_model": "SQLAGENT_EMBEDDING_MODEL",
}
_DATA_KEYS = ("db", "knowledge", "include", "exclude", "date_order", "decimal", "encoding", "access")
_LISTS = ("include", "exclude")
_TABLES = ("models", "roles")
_TIMEOUT, _TIMEOUT_VARIABLE = "model_timeout", "SQLAGENT_MODEL_TIMEOUT"
_FILE_KEYS = (*_VARIABLES, _TIMEOUT, "share", *_DATA_KEYS, *_TABLES)


@dataclass(frozen=True)
class ModelSettings:
    model: str | None = None
    base_url: str | None = None
    api_key: str | None = field(default=None, repr=False)
    embedding_model: str | None = None
    timeout: float | None = None  # in seconds, for a whole reply
    name: str = ""  # of its table in the file, which alone gives the rest
    api_key_env: str | None = None
    context: int | None = None
    small: bool = False
    explore: bool = True
    extra_body: Mapping[str, Any] = field(default_factory=dict, repr=False, hash=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)  # with those from `headers_env`
    headers_env: Mapping[str, str] = field(default_factory=dict, hash=False)
    fallbacks: tuple["ModelSettings", ...] = ()
    roles: Mapping[str, "ModelSettings"] = field(default_factory=dict, hash=False)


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
            raise SetupError(f"{_FILE} has no setting {key!r}. Use one of: {', '.join(_FILE_KEYS)}.")
        if key in _LISTS and not (isinstance(value, list) and all(isinstance(each, str) for each in value)):
            raise SetupError(f'{_FILE}: \'{key}\' must be a list of names. Write {key} = ["orders", "staff.pay"].')
        if key == _TIMEOUT and not is_seconds(value):
            raise SetupError(f"{_FILE}: '{key}' must be a number of seconds above 0. Write {key} = 120.")
        is_several = key == "db" and isinstance(value, dict) and bool(value)
        if is_several and not all(isinstance(each, str) for each in value.values()):
            raise SetupError(f'{_FILE}: each source under [db] must be text, as in plan = "targets.xlsx".')
        if key not in (*_LISTS, *_TABLES, _TIMEOUT) and not is_several and not isinstance(value, str):
            raise SetupError(f"{_FILE}: '{key}' must be text. Put its value in quotes.")
    check_tables(found)
    return found


def allowed_share(share: Share) -> Share:
    """Of an argument and the saved setting, the stricter holds."""
    levels, saved = get_args(Share), file_settings().get("share", share)
    if saved not in levels:
        raise SetupError(f"{_FILE}: 'share' must be one of {', '.join(levels)}.")
    return min(share, saved, key=levels.index)


def data_settings() -> dict[str, Any]:
    """The saved database, and the arguments of `connect` that go with it."""
    return {key: value for key, value in file_settings().items() if key in _DATA_KEYS}


def model_settings(model: str | None, base_url: str | None, api_key: str | None) -> ModelSettings:
    """A model or a server that is named outside the file serves every role."""
    given, saved = {"model": model, "base_url": base_url, "api_key": api_key}, file_settings()
    outer = {key: given.get(key) or os.environ.get(variable) for key, variable in _VARIABLES.items()}
    timeout = _timeout_in_environment() or saved.get(_TIMEOUT)
    tables = {name: {"timeout": timeout} | table for name, table in saved.get("models", {}).items()}
    roles = {} if outer["model"] or outer["base_url"] else saved.get("roles", {})
    if saved.get("base_url") and not _same_server(outer["base_url"], saved["base_url"]):
        saved.pop("api_key", None)
    found: dict[str, Any] = {key: outer[key] or saved.get(key) for key in _VARIABLES}
    settings = ModelSettings(**found, timeout=timeout)
    name = settings.model or (None if settings.base_url else roles.get("expert"))
    if name and name in tables:
        named = _named(name, tables)
        server = base_url if outer["model"] else outer["base_url"]  # to name a model is also to name its server
        if _same_server(server, named.base_url):
            settings = replace(named, api_key=api_key or named.api_key, embedding_model=settings.embedding_model)
        else:
            settings = replace(settings, model=named.model, api_key=outer["api_key"])
    return replace(settings, roles={role: _named(each, tables) for role, each in roles.items()})


def _timeout_in_environment() -> float | None:
    written = os.environ.get(_TIMEOUT_VARIABLE)
    if not written:
        return None
    with suppress(ValueError):
        if is_seconds(float(written)):
            return float(written)
    raise SetupError(f"{_TIMEOUT_VARIABLE} must be a number of seconds above 0, such as 120.")


def _same_server(override: str | None, saved: str | None) -> bool:
    return not override or override.rstrip("/") == (saved or "").rstrip("/")


def _named(name: str, tables: dict[str, Any], first: bool = True) -> ModelSettings:
    """It has its own key or none. A fallback's fallbacks are not followed, so data goes only where it is listed."""
    table = dict(tables[name])
    table["fallbacks"] = tuple(_named(each, tables, False) for each in table.get("fallbacks", ()) if first)
    if "api_key_env" in table:
        table["api_key"] = os.environ.get(table["api_key_env"])
    headers = table.get("headers", {}) | {
        header: os.environ.get(variable, "") for header, variable in table.get("headers_env", {}).items()
    }
    table["headers"] = {header: value.strip() for header, value in headers.items()}
    return ModelSettings(name=name, **table)
