"""A user's own functions as the analyst's tools. What one returns becomes a result with rows."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from sqlagent.agents.tools import OWN, BadCallError, Tool
from sqlagent.charts.columns import heading
from sqlagent.core.records import Outcome, Rows


def own_tools() -> list[Tool]:
    return [replace(tool, function=partial(_call, tool)) for tool in OWN.values()]


def _call(tool: Tool, /, **arguments: Any) -> Outcome:
    title = f"{heading(tool.name)}: {', '.join(map(str, arguments.values()))}".removesuffix(": ")
    try:
        return Outcome(title, "answered", result=_as_rows(tool.function(**arguments)))
    except Exception as error:  # whatever a user's code raises, the model may do better on its next try
        raise BadCallError(f"{type(error).__name__}: {error}"[:500]) from None


def _as_rows(value: Any) -> Rows:
    if hasattr(value, "itertuples"):  # a DataFrame
        value = value.to_dict("records")
    items = value if isinstance(value, list | tuple) else [value]
    records = [item if isinstance(item, Mapping) else {"value": item} for item in items]
    names = list(dict.fromkeys(name for record in records for name in record))
    cells = ((record.get(name) for name in names) for record in records)
    return Rows(
        list(map(str, names)),
        [tuple(c.item() if c is not None and hasattr(c, "item") else c for c in row) for row in cells],
    )
