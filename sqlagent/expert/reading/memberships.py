"""In `id IN (SELECT … FROM visit)` the nested column is a join, and joins are for code to make."""

from dataclasses import replace

from sqlglot import exp

from sqlagent.core.catalog import Column, Table
from sqlagent.core.joins import ForeignKey
from sqlagent.expert.reading.draft import Draft
from sqlagent.expert.reading.names import Scope
from sqlagent.metrics.routes import Ref


def with_linking_key(scope: Scope, nested: Draft, tested: Ref) -> Draft:
    """The nested query shows the one key that points at the tested column, where its own column cannot."""
    tables = list(filter(None, map(scope.table, nested.tables)))
    keys = [key for table in tables for key in scope.data.catalog.parent_keys(table.name) if _points_at(key, tested)]
    shown = nested.shown[0]
    if len(keys) != 1 or nested.shown[1:] or not isinstance(shown, exp.Column):
        return nested
    holders = [table for table in tables if not shown.table or table == scope.table(shown.table)]
    written = ((table, scope.column(table, shown.name)) for table in holders)
    if any(column and _may_point_at(scope, table, column, tested) for table, column in written):
        return nested
    scope.guesses.append(shown.name)
    key = scope.node(Ref(keys[0].table, (), keys[0].columns[0]))
    return replace(nested, shown=(key,), by=tuple(key.copy() if each == shown else each for each in nested.by))


def _points_at(key: ForeignKey, column: Ref) -> bool:
    return (key.target, key.target_columns) == (column.table, (column.column,))


def _may_point_at(scope: Scope, table: Table, column: Column, tested: Ref) -> bool:
    """A link need not be declared. But a row's own number, or a key to another table, is none."""
    keys = [key for key in scope.data.catalog.parent_keys(table.name) if column.name in key.columns]
    if keys or table.name == tested.table:
        return table.name == tested.table or any(_points_at(key, tested) for key in keys)
    is_same_kind = column.is_numeric == tested.found_in(scope.data.catalog)[1].is_numeric
    return is_same_kind and table.primary_key != (column.name,)
