"""The units and codes that a result's columns inherit from the catalog."""

from collections.abc import Mapping
from typing import Any

from sqlglot import exp

from sqlagent.core.catalog import Column
from sqlagent.sql.moments import is_duration
from sqlagent.sql.query import Query

_SECONDS = "seconds"


def output_meanings(query: Query, names: list[str]) -> tuple[dict[str, str], dict[str, Mapping[Any, str]]]:
    units: dict[str, str] = {}
    codes: dict[str, Mapping[Any, str]] = {}
    if not isinstance(query.tree, exp.Select) or query.tree.is_star:
        return units, codes
    for name, output in zip(names, query.tree.expressions, strict=False):
        node = output.unalias()
        if (field := query.field(node)) and field.column.codes:
            codes[name] = field.column.codes
        while isinstance(node, exp.Sum | exp.Avg | exp.Min | exp.Max | exp.Round):
            node = node.this
        if (field := query.field(node)) and field.column.unit:
            units[name] = field.column.unit
        elif _counts_seconds(query, node):
            units[name] = _SECONDS
    return units, codes


def computed_unit(column: Column, dialect: str) -> str:
    """Where an engine cannot compute with durations, a typed query counts their seconds."""
    return _SECONDS if is_duration(column, dialect) else column.unit


def _counts_seconds(query: Query, node: exp.Expr) -> bool:
    if isinstance(node, exp.Anonymous):
        return node.name.upper() == "TIME_TO_SEC"
    field = query.field(node.expression) if isinstance(node, exp.Extract) and node.name.upper() == "EPOCH" else None
    return bool(field and is_duration(field.column, query.dialect))
