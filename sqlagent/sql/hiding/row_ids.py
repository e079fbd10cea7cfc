"""A subquery has no `rowid`, and SQLite may give NULL for it and no error. So one that is read is passed on."""

from sqlglot import exp

from sqlagent.core.errors import RefusedError
from sqlagent.sql.hiding.reach import ROW_IDS, Reach, Reference


def row_ids_read(reach: Reach, reference: Reference) -> list[str]:
    """The names by which the query reads the table's row number."""
    select = reference.node.parent_select
    if reach.dialect not in ("sqlite", "duckdb") or reference.table.is_view or not select:
        return []
    candidates = (column for column in select.find_all(exp.Column) if column.name.lower() in ROW_IDS)
    names = {column.name.lower() for column in candidates if _is_row_id(column, reach, reference)}
    if names and (names & reference.hidden or _reads_all_columns(select, reference)):
        raise RefusedError(
            f"{min(names)} is not available here. Use the table's key, or list its columns.", "not_available"
        )
    return sorted(names)


def _is_row_id(column: exp.Column, reach: Reach, reference: Reference) -> bool:
    if column.table:
        return column.table.lower() == reference.alias and not reference.table.column(column.name)
    is_stored = any(each.table.column(column.name) for each in reach.references)
    is_output = any(
        alias.alias.lower() == column.name.lower() and column.find_ancestor(exp.Alias) is not alias
        for alias in reach.tree.find_all(exp.Alias)
    )
    return column.parent_select is reference.node.parent_select and not is_stored and not is_output


def _reads_all_columns(select: exp.Select, reference: Reference) -> bool:
    """The added column would then show in the result, or be joined on."""
    stars = [output for output in select.expressions if output.is_star]
    is_natural = any(join.method == "NATURAL" for join in select.args.get("joins") or [])
    return is_natural or any(star.text("table").lower() in ("", reference.alias) for star in stars)
