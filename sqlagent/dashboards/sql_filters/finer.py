"""Compute a metric from a finer table, so that a filter can split it."""

from sqlglot import exp, parse_one

from sqlagent.dashboards.sql_filters.placing import is_optional
from sqlagent.sql.checks.dependence import aggregates
from sqlagent.sql.data import Data
from sqlagent.sql.query import Query
from sqlagent.sql.quoting import column_node, table_node
from sqlagent.sql.repairs import printing


def from_finer(sql: str, data: Data, coarse: tuple[str, str], fine: tuple[str, str]) -> str | None:
    """The query with one form of a metric, a table and its formula, in place of another. It must be the only figure."""
    query, catalog = printing.read(Query(sql, data)), data.catalog
    select, table, finer = query.tree, catalog.table(coarse[0]), catalog.table(fine[0])
    if not isinstance(select, exp.Select) or len(query.selects()) > 1 or not table or not finer:
        return None
    sources = query.sources(select)
    own = [source for source in sources if source.table is table]
    keys = [key for key in finer.foreign_keys if key.target == table.name]
    taken = any(s.table is finer or s.alias.lower() == finer.bare_name.lower() for s in sources)
    if len(own) != 1 or len(keys) != 1 or taken or is_optional(select, own[0]):
        return None
    if not printing.survives_printing(sql, query.dialect):
        return None

    old, new = (parse_one(form[1], read=query.dialect) for form in (coarse, fine))
    for column in new.find_all(exp.Column):
        if column.table.lower() not in ("", finer.bare_name.lower()) or not (found := finer.column(column.name)):
            return None
        column.replace(column_node(found.name, finer.bare_name, query.dialect))
    uses = [
        node
        for node in select.find_all(type(old))
        if _formula(node) == _formula(old)
        and all((field := query.field(column)) and field.source is own[0] for column in node.find_all(exp.Column))
    ]
    replaced = {id(call) for node in uses for call in node.find_all(exp.AggFunc)}
    if not uses or any(id(call) not in replaced for call in aggregates(select)):
        return None

    for column, field in [(column, query.field(column)) for column in query.columns() if not column.table]:
        if field:  # the joined table may have a column of the same name
            column.replace(query.column_of(field.source, field.column.name))
    for node in uses:
        node.replace(exp.paren(new) if isinstance(node.parent, exp.Binary) else new.copy())
    pairs = zip(keys[0].columns, keys[0].target_columns, strict=True)
    link = [column_node(a, finer.bare_name, query.dialect).eq(query.column_of(own[0], b)) for a, b in pairs]
    select.join(table_node(finer, query.dialect), on=exp.and_(*link), copy=False)
    return printing.write(query)


def _formula(node: exp.Expr) -> str:
    return node.transform(lambda part: exp.column(part.name.lower()) if isinstance(part, exp.Column) else part).sql()
