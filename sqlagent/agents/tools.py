"""A typed function as something that a model can call."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, PydanticUserError, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from sqlagent.core.errors import SetupError

_Function = TypeVar("_Function", bound=Callable[..., Any])
# The names that a user's tool cannot take. One that is named as any other built-in tool stands in its place.
_RESERVED = (
    "ask",
    "look_up_schema",
    "look_up_values",
    "run_sql",
    "compare_periods",
    "find_contributors",
    "find_outliers",
    "correlate",
    "project_trend",
)
OWN: dict[str, "Tool"] = {}  # the user's, by name, so that running a notebook's cell again replaces one


class BadCallError(Exception):
    """The model called a tool wrongly. The message goes back to it."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: type[BaseModel]
    function: Callable[..., Any]

    @classmethod
    def of(cls, function: Callable[..., Any]) -> "Tool":
        # An agent offers its own methods with every question, and their models are slow to make.
        parameters = _of_method(function.__func__) if inspect.ismethod(function) else _parameters(function)
        return cls(function.__name__, " ".join((function.__doc__ or "").split()), parameters, function)

    def schema(self) -> dict[str, Any]:
        described = {"name": self.name, "description": self.description}
        return {"type": "function", "function": described | {"parameters": _json_schema(self.parameters)}}

    def arguments(self, written: str) -> dict[str, Any]:
        try:
            return dict(self.parameters.model_validate_json(written.strip() or "{}"))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, each['loc'])) or 'arguments'}: {each['msg']}" for each in error.errors())
            raise BadCallError("; ".join(faults)) from None


def _parameters(function: Callable[..., Any], skipped: int = 0) -> type[BaseModel]:
    hints = get_type_hints(function, include_extras=True)
    listed = list(inspect.signature(function).parameters.values())[skipped:]
    fields: dict[str, Any] = {
        each.name: (hints[each.name], ... if each.default is each.empty else each.default) for each in listed
    }
    config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    return create_model(function.__name__, __config__=config, **fields)


@cache
def _of_method(function: Callable[..., Any]) -> type[BaseModel]:
    return _parameters(function, skipped=1)


@cache
def _json_schema(parameters: type[BaseModel]) -> dict[str, Any]:
    """Without titles, which only repeat the names and cost tokens."""
    schema = parameters.model_json_schema(schema_generator=_Untitled)
    del schema["title"]
    return schema


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def tool(function: _Function) -> _Function:
    """Let the analyst call this function. Its docstring and type hints tell the model when and how."""
    name = getattr(function, "__name__", "")
    if not callable(function) or not re.fullmatch(r"[A-Za-z_]\w{0,63}", name, re.ASCII) or name in _RESERVED:
        raise SetupError(f"{name or function!r} cannot be a tool. Use a function with a plain name of its own.")
    if inspect.iscoroutinefunction(function):
        raise SetupError(f"The tool {name} is async. Make it a plain function.")
    if not (function.__doc__ or "").strip():
        raise SetupError(f"The tool {name} has no docstring. Say in one what it gives.")
    for each in inspect.signature(function).parameters.values():
        if each.annotation is each.empty or each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            raise SetupError(f"The tool {name} cannot take '{each}'. Give each parameter a name and a type hint.")
    try:
        made = Tool.of(function)
        made.schema()
    except (NameError, PydanticUserError):
        raise SetupError(f"A model cannot write the parameters of {name}. Use str, int, float, bool or list.") from None
    OWN[name] = made
    return function
