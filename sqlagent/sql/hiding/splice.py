"""Put a table's visible columns and rows in its place. The rest of the text stays as it was written."""

from collections.abc import Callable, Iterable, Iterator

from sqlglot import exp

from sqlagent.core.catalog import Column
from sqlagent.core.errors import RefusedError
from sqlagent.sql.hiding.reach import Reach, Reference

_Edit = tuple[int, int, str]
StandIn = Callable[[Reach, Reference], str]  # the query that gives a reference's rows, or "" where its table does
ALL_ROWS = 10**15


def splice(reach: Reach, references: list[Reference], stand_in: StandIn | None = None) -> str:
    sql = reach.sql
    edits = set[_Edit]()
    for each in references:
        edits.update([_subquery(reach, each, stand_in)], _without_schemas(reach, each), _wider_groups(reach, each))
    for start, end, text in sorted(edits, reverse=True):
        sql = sql[:start] + text + sql[end:]
    return sql


def _subquery(reach: Reach, reference: Reference, stand_in: StandIn | None) -> _Edit:
    node = reference.node
    start, end = _span(node.parts[0])[0], _span(node.this)[1]
    earlier = [token for token in reach.tokens if token.start < start]
    if node.args.get("only"):
        start = earlier.pop().start
    # Qualified, so that a column which has just been dropped is an error and not SQLite's "text".
    name = reach.sql[slice(*_span(node.this))]
    rows = stand_in(reach, reference) if stand_in else ""
    source, of_files = f"({rows}) AS {name}" if rows else reach.sql[start:end], _visible_rows(reach, reference)
    query = f"SELECT {_listed(reach, reference.table.columns, name)} FROM {source}{of_files}"
    if rows and not of_files:  # SQLite's parser takes only so many levels
        query = rows
    if earlier and reach.sql[earlier[-1].start : earlier[-1].end + 1].upper() == "TABLE":
        return earlier[-1].start, end, query
    if isinstance(node.parent, exp.Summarize | exp.Describe):
        return start, end, f" {query}"
    return start, end, f"({query})" if node.alias else f"({query}) AS {name}"


def _visible_rows(reach: Reach, reference: Reference) -> str:
    stack = reference.table.stack
    if not stack or not reference.has_hidden_rows:
        return ""
    is_visible = exp.column(stack.column, quoted=True).isin(*stack.labels.values())
    # A limit keeps the query's own conditions off the hidden rows, whose values an error would quote.
    return f" WHERE {is_visible.sql(reach.dialect)} LIMIT {ALL_ROWS}"


def _without_schemas(reach: Reach, reference: Reference) -> Iterator[_Edit]:
    """A subquery is in no schema, so `main.orders.id` becomes `orders.id`."""
    node = reference.node
    for column in reach.tree.find_all(exp.Column):
        same = column.db.lower() == node.db.lower() or not node.db
        if column.db and same and not node.alias and column.table.lower() == reference.alias:
            yield _span(column.parts[0])[0], _span(column.args["table"])[0], ""


def _wider_groups(reach: Reach, reference: Reference) -> Iterator[_Edit]:
    """A subquery has no primary key that lets PostgreSQL's GROUP BY leave out the other columns."""
    node, select = reference.node, reference.node.parent_select
    if reach.dialect != "postgres" or not select or not select.args.get("group") or node.alias_column_names:
        return
    ends = {}
    for entry in select.args["group"].expressions:
        column = _grouped_by(entry, select)
        if isinstance(column, exp.Column) and column.table.lower() in ("", reference.alias):
            ends[column.name.lower()] = _span(entry if entry.is_int else entry.this)[1]
    key = {name.lower() for name in reference.table.primary_key}
    if key and key <= ends.keys():
        alias = reach.sql[slice(*_span(node.args["alias"].this if node.alias else node.this))]
        end = max(ends.values())
        yield end, end, f", {_listed(reach, _used_columns(select, reference), alias)}"


def _grouped_by(entry: exp.Expr, select: exp.Select) -> exp.Expr:
    """`GROUP BY 1` means the first output."""
    if isinstance(entry, exp.Literal) and entry.is_int and 0 < int(entry.name) <= len(select.expressions):
        return select.expressions[int(entry.name) - 1].unalias()
    return entry


def _used_columns(select: exp.Select, reference: Reference) -> list[Column]:
    """Some types, such as json, cannot be grouped by. So a column that the query does not read is left out."""
    named = {column.name.lower() for column in select.find_all(exp.Column)}
    has_star = any(output.is_star for output in select.expressions)
    return [column for column in reference.table.columns if has_star or column.name.lower() in named]


def _listed(reach: Reach, columns: Iterable[Column], owner: str) -> str:
    names = (exp.to_identifier(column.name, quoted=True).sql(reach.dialect) for column in columns)
    return ", ".join(f"{owner}.{name}" for name in names)


def _span(name: exp.Expr) -> tuple[int, int]:
    if "start" not in name.meta:
        raise RefusedError(f"The name {name.name} cannot be checked as it is written. Quote it.", "not_available")
    return name.meta["start"], name.meta["end"] + 1
