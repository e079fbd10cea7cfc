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
    if len(keys) != 1 or nested.shown[1:] or not isinstance(shown, exp.Column | exp.Star):
        return nested
    written = _written(scope, tables, shown)
    if any(_may_point_at(scope, table, column, tested) for table, column in written):
        return nested
    key = Ref(keys[0].table, (), keys[0].columns[0])
    scope.guesses.append(shown.name)
    for table, column in written:
        if not _keys_on(scope, table, column):  # two tables may share their numbers without saying so
            scope.overrule("linked_by_key", written=f"{table.name}.{column.name}", key=str(key))
    by = tuple(scope.node(key) if each == shown else each for each in nested.by)
    return replace(nested, shown=(scope.node(key),), by=by)


def _written(scope: Scope, tables: list[Table], shown: exp.Expr) -> list[tuple[Table, Column]]:
    if not isinstance(shown, exp.Column):
        return []
    holders = [table for table in tables if not shown.table or table == scope.table(shown.table)]
    return [(table, column) for table in holders if (column := scope.column(table, shown.name))]


def _keys_on(scope: Scope, table: Table, column: Column) -> list[ForeignKey]:
    return [key for key in scope.data.catalog.parent_keys(table.name) if column.name in key.columns]


def _points_at(key: ForeignKey, column: Ref) -> bool:
    return (key.target, key.target_columns) == (column.table, (column.column,))


def _may_point_at(scope: Scope, table: Table, column: Column, tested: Ref) -> bool:
    """A link need not be declared. But a row's own number, or a key to another table, is seldom one."""
    if table.name == tested.table:
        return True
    if keys := _keys_on(scope, table, column):
        return any(_points_at(key, tested) for key in keys)
    is_same_kind = column.is_numeric == tested.found_in(scope.data.catalog)[1].is_numeric
    return is_same_kind and table.primary_key != (column.name,)
