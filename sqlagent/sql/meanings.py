"""The units and codes that a result's columns inherit from the catalog."""

from collections.abc import Mapping
from typing import Any

from sqlglot import exp

from sqlagent.sql.query import Query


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
    return units, codes
