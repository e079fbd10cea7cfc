"""Give a command its assistant, and the flags that say how to connect."""

import inspect
import os
import re
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import sqlagent
from sqlagent.core.errors import SetupError
from sqlagent.core.records import Share
from sqlagent.interfaces.cli import options

Command = Callable[..., None]

# A driver's own `host=… password=…` is no name, and must not be quoted in an error.
_NAMED = re.compile(r"(?P<name>[\w-]+)=(?P<source>[\w+]+://.*|(?!.*[ ;]\w+ ?=).+)", re.S)
_DATA: dict[str, tuple[Any, Any]] = {
    "db": (options.Db, None),
    "knowledge": (options.Knowledge, None),
    "include": (options.Include, None),
    "exclude": (options.Exclude, None),
    "date_order": (options.DateOrder, None),
    "decimal": (options.Decimal, None),
    "encoding": (options.Encoding, None),
    "access": (options.Access, None),
    "user": (options.User, None),
    "max_rows": (options.MaxRows, 10_000),
    "timeout": (options.Timeout, 30),
}
_MODEL: dict[str, tuple[Any, Any]] = {
    "model": (options.Model, None),
    "base_url": (options.BaseUrl, None),
    "effort": (options.Effort, "balanced"),
}


def connected(model: bool, share: Share = "values") -> Callable[[Command], Command]:
    """The command's first parameter gets the assistant. `model` says whether it may need one."""
    flags = _DATA | _MODEL | {"share": (options.Share, share)} if model else _DATA

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            chosen = {name: given.pop(name) for name in flags}
            user = chosen.pop("user")
            with _connect(**chosen) as assistant:
                command(assistant if user is None else assistant.as_user(user), **given)

        own = list(inspect.signature(command).parameters.values())[1:]
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=kind, default=default)
            for name, (kind, default) in flags.items()
        ]
        run.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in (*own, *added)}
        return run

    return decorate


def with_saved(**flags: Any) -> dict[str, Any]:
    """The flags that were given, with what `sqlagent.toml` says of the database."""
    from sqlagent.core.settings import data_settings

    flags["db"] = named_sources(flags["db"])
    given = {name: value for name, value in flags.items() if value is not None}
    saved = data_settings()
    is_another = "db" in given and _sources(given["db"]).isdisjoint(_sources(saved.get("db")))
    if is_another:
        return given  # what is saved describes the saved database, and no other
    return saved | given | {"exclude": [*saved.get("exclude", []), *given.get("exclude", [])]}


def named_sources(given: Sequence[str] | None) -> str | dict[str, str] | None:
    """What the `--db` flags name. Of several without names, the last holds, as for any other flag."""
    if not given:
        return None
    named = [found for each in given if (found := _NAMED.fullmatch(each)) and not os.path.exists(each)]  # noqa: PTH110
    if not named:
        return given[-1]
    sources = {found["name"]: found["source"] for found in named}
    if len(sources) < len(given):
        raise SetupError("Give each source a name of its own, as in --db shop=shop.db --db plan=targets.xlsx.")
    return sources


def _sources(db: str | dict[str, str] | None) -> set[str | None]:
    return set(db.values()) if isinstance(db, dict) else {db}


def _connect(**flags: Any) -> "sqlagent.Assistant":
    given = with_saved(**flags)
    if "db" not in given:
        raise SetupError("No database is named. Pass --db FILE, or try `sqlagent demo`.")
    return sqlagent.connect(given.pop("db"), **given)
