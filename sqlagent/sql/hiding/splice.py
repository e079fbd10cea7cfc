"""Put a table's visible columns and rows in its place. The rest of the text stays as it was written."""

from collections.abc import Callable, Iterator

from sqlglot import exp

from sqlagent.core.errors import RefusedError
from sqlagent.sql.hiding.reach import Reach, Reference

_Edit = tuple[int, int, str]
StandIn = Callable[[Reach, Reference], str]  # the query that gives a reference's rows, or "" where its table does
ALL_ROWS = 10**15


def splice(reach: Reach, references: list[Reference], stand_in: StandIn | None = None) -> str:
    sql = reach.sql
    edits = {edit for each in references for edit in (_subquery(reach, each, stand_in), *_follow_ups(reach, each))}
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
    query = f"SELECT {_columns(reach, reference, name)} FROM {source}{of_files}"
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


def _follow_ups(reach: Reach, reference: Reference) -> Iterator[_Edit]:
    """A subquery has no schema, and no primary key that lets PostgreSQL's GROUP BY leave out the other columns."""
    node = reference.node
    for column in reach.tree.find_all(exp.Column):
        same = column.db.lower() == node.db.lower() or not node.db
        if column.db and same and not node.alias and column.table.lower() == reference.alias:
            yield _span(column.parts[0])[0], _span(column.args["table"])[0], ""
    group = node.parent_select and node.parent_select.args.get("group")
    if reach.dialect != "postgres" or not group or node.alias_column_names:
        return
    own = [c for c in group.expressions if isinstance(c, exp.Column) and c.table.lower() in ("", reference.alias)]
    key = {name.lower() for name in reference.table.primary_key}
    if key and key <= {column.name.lower() for column in own}:
        alias = reach.sql[slice(*_span(node.args["alias"].this if node.alias else node.this))]
        end = _span(own[-1].this)[1]
        yield end, end, f", {_columns(reach, reference, alias)}"


def _columns(reach: Reach, reference: Reference, owner: str) -> str:
    names = (exp.to_identifier(column.name, quoted=True).sql(reach.dialect) for column in reference.table.columns)
    return ", ".join(f"{owner}.{name}" for name in names)


def _span(name: exp.Expr) -> tuple[int, int]:
    if "start" not in name.meta:
        raise RefusedError(f"The name {name.name} cannot be checked as it is written. Quote it.", "not_available")
    return name.meta["start"], name.meta["end"] + 1
