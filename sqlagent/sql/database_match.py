"""Whether a statement was written for a given database."""

from sqlglot import exp

from sqlagent.core.catalog import Table
from sqlagent.sql.builtins import is_builtin_column, is_builtin_table
from sqlagent.sql.query import Statement


def foreign_name(statement: Statement) -> str:
    """A table or column that the statement uses and its catalog lacks, as "table x"; or nothing."""
    tree, dialect = statement.tree, statement.dialect
    known = {alias.alias.lower() for alias in tree.find_all(exp.Alias)} | {"rowid"}
    for alias in tree.find_all(exp.TableAlias):
        known |= {name.name.lower() for name in (alias, *alias.columns)}
    steps = {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
    listed = True  # a table function makes up columns of its own
    for node in tree.find_all(exp.Table):
        if table := statement.table_of(node) or in_default_schema(statement, node):
            known |= {column.name.lower() for column in table.columns}
        elif not isinstance(node.this, exp.Identifier) or is_builtin_table(node, dialect):
            listed = False
        elif node.name.lower() not in steps:
            return f"table {exp.table_name(node)}"
    for column in statement.columns() if listed and not tree.find(exp.Values, exp.Unnest, exp.Pivot) else ():
        if not column.is_star and column.name.lower() not in known and not is_builtin_column(column, dialect):
            return f"column {column.name}"
    return ""


def in_default_schema(statement: Statement, node: exp.Table) -> Table | None:
    """Each engine has its own name for the default schema."""
    moved = statement.dialect != statement.catalog.dialect and node.db.lower() in ("public", "main", "dbo")
    return statement.catalog.table(node.name) if moved else None
