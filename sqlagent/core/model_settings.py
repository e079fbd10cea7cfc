"""Check the `[models.NAME]` and `[roles]` tables of `sqlagent.toml`."""

import json
import re
from typing import Any

from sqlagent.core.errors import SetupError

ROLES = ("expert", "planner", "analyst", "reviewer", "router")
_TEXTS = ("model", "base_url", "api_key", "api_key_env")
_SWITCHES = ("small", "explore")
_TABLES = ("extra_body", "headers", "headers_env")
_KEYS = (*_TEXTS, "context", "timeout", *_SWITCHES, *_TABLES, "fallbacks")
_OWN_FIELDS = ("model", "messages", "tools")  # of a request
_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*|[a-z_]+")
_SMALLEST_CONTEXT = 1024


def check_tables(saved: dict[str, Any]) -> None:
    models, roles = saved.get("models", {}), saved.get("roles", {})
    if not isinstance(models, dict) or not all(isinstance(each, dict) for each in models.values()):
        raise SetupError('sqlagent.toml: each model needs a table. Write [models.NAME], or [models."a.b"] with a dot.')
    for name, table in models.items():
        if not name.strip() or not name.isprintable():
            raise SetupError(f"sqlagent.toml: {name!r} cannot name a model. Use letters and digits.")
        _check_model(f"sqlagent.toml, [models.{name}]", table)
        for other in table.get("fallbacks", []):
            _check_name(f"sqlagent.toml, [models.{name}]", other, models)
    if models and "model" in saved and "base_url" not in saved:  # a misspelt name would be taken to OpenAI
        _check_name("sqlagent.toml", saved["model"], models)
    if not isinstance(roles, dict):
        raise SetupError("sqlagent.toml: 'roles' must be a table. Write [roles], and below it expert = \"NAME\".")
    for role, name in roles.items():
        if role not in ROLES:
            raise SetupError(f"sqlagent.toml, [roles]: there is no role {role!r}. Use one of: {', '.join(ROLES)}.")
        if not isinstance(name, str):
            raise SetupError(f'sqlagent.toml, [roles]: {role} takes the name of one model. Write {role} = "NAME".')
        _check_name("sqlagent.toml, [roles]", name, models)


def is_seconds(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and value > 0


def _check_model(where: str, table: dict[str, Any]) -> None:
    for key, value in table.items():
        if key in _TABLES and not isinstance(value, dict):
            raise SetupError(f"{where}: '{key}' must be a table. Write {key} = {{ NAME = \"VALUE\" }}.")
        if key not in _TABLES and isinstance(value, dict):
            raise SetupError(f'{where}: {key!r} is a table. Put a name with a dot in quotes, as in [models."a.b"].')
        if key not in _KEYS:
            raise SetupError(f"{where}: there is no setting {key!r}. Use one of: {', '.join(_KEYS)}.")
        if key in _TEXTS and not (isinstance(value, str) and value.strip()):
            raise SetupError(f"{where}: '{key}' must be text. Put its value in quotes, or remove the line.")
        if key in _SWITCHES and not isinstance(value, bool):
            raise SetupError(f"{where}: '{key}' must be true or false, with no quotes.")
        if key == "timeout" and not is_seconds(value):
            raise SetupError(f"{where}: 'timeout' must be a number of seconds above 0. Write timeout = 120.")
    context, fallbacks = table.get("context", _SMALLEST_CONTEXT), table.get("fallbacks", [])
    if not isinstance(context, int) or context < _SMALLEST_CONTEXT:
        raise SetupError(f"{where}: 'context' must be {_SMALLEST_CONTEXT} tokens or more. Write context = 8192.")
    if not isinstance(fallbacks, list) or not all(isinstance(each, str) for each in fallbacks):
        raise SetupError(f"{where}: 'fallbacks' must be a list of names. Write fallbacks = [\"NAME\"].")
    if "api_key" in table and "api_key_env" in table:
        raise SetupError(f"{where}: api_key and api_key_env are both set. Remove one.")
    # Not quoted, since it may be the key itself.
    if not _VARIABLE.fullmatch(table.get("api_key_env", "_")):
        raise SetupError(f'{where}: api_key_env must name an environment variable, as in api_key_env = "MY_KEY".')
    _check_headers(where, table.get("headers", {}), table.get("headers_env", {}))
    _check_extra_body(where, table.get("extra_body", {}))


def _check_headers(where: str, values: dict[str, Any], variables: dict[str, Any]) -> None:
    """No value is quoted, since it may be a secret."""
    for name, value in [*values.items(), *variables.items()]:
        if not re.fullmatch(r"[\w.-]+", name, re.ASCII):
            raise SetupError(f"{where}: a header's name holds only letters, digits and hyphens, as in X-Team.")
        if not isinstance(value, str):
            raise SetupError(f"{where}: the header {name} must be text. Put its value in quotes.")
    for name, variable in variables.items():
        if not _VARIABLE.fullmatch(variable):
            raise SetupError(f'{where}: headers_env must name an environment variable, as in {name} = "MY_TOKEN".')


def _check_extra_body(where: str, fields: dict[str, Any]) -> None:
    for name in _OWN_FIELDS:
        if name in fields:
            raise SetupError(f"{where}: extra_body cannot set '{name}', which sqlagent writes. Remove it.")
    try:
        json.dumps(fields, allow_nan=False)
    except (TypeError, ValueError):
        raise SetupError(f"{where}: extra_body holds a date or a number that JSON lacks. Put it in quotes.") from None


def _check_name(where: str, name: str, models: dict[str, Any]) -> None:
    if name not in models:
        cure = f"Use one of: {', '.join(models)}" if models else "Add a [models.NAME] table for it"
        raise SetupError(f"{where}: no model is named {name!r}. {cure}.")
