"""A table that only filters must not repeat the rows that are added up."""

from sqlglot import exp

from sqlagent.sql.data import Data
from sqlagent.sql.query import Query
from sqlagent.sql.quoting import column_node, table_node
from sqlagent.sql.related_rows import upward
from sqlagent.sql.repairs import complete_joins
from sqlagent.sql.repairs.joining import own_columns
from sqlagent.sql.repairs.printing import read, write


def summed_once(sql: str, data: Data, question: str) -> str:
    """In "the total of orders that hold a lamp", the joins and conditions move into a subquery that picks orders."""
    query = read(Query(sql, data))
    select = query.tree
    if not isinstance(select, exp.Select) or not select.args.get("joins") or not select.args.get("where"):
        return sql
    sums = [call for call in select.find_all(exp.Sum, exp.Avg) if call.parent_select is select]
    summed = {field.table for call in sums for column in call.find_all(exp.Column) if (field := query.field(column))}
    if len(summed) != 1 or len((table := summed.pop()).primary_key) != 1:
        return sql
    repeating = [
        s for s in query.sources(select) if not s.table or upward(query.catalog, table.name, s.table.name) is None
    ]
    shown = [c for c in own_columns(select) if not c.find_ancestor(exp.Where, exp.Join)]
    fields = [field for column in shown if (field := query.field(column))]
    counts_rows = any(count.this.is_star for count in select.find_all(exp.Count))
    if not repeating or counts_rows or any(field.source in repeating for field in fields):
        return sql
    for column in shown:
        if field := query.field(column):
            column.replace(column_node(field.column.name, field.table.bare_name, query.dialect))
    key = column_node(table.primary_key[0], table.bare_name, query.dialect)
    picked = exp.Select(expressions=[key.copy()], **{part: select.args[part] for part in ("from_", "joins", "where")})
    others = dict.fromkeys(field.table for field in fields if field.table is not table)
    select.set("from_", exp.From(this=table_node(table, query.dialect)))
    select.set("joins", [exp.Join(this=table_node(other, query.dialect)) for other in others])
    select.set("where", exp.Where(this=key.isin(query=picked)))
    return complete_joins(write(query), data, question)
