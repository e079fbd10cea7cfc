"""Whole queries in a semantic model: those that stand for a table, and the confirmed ones."""

from collections.abc import Callable

from sqlglot import exp

from sqlagent.core.catalog import Table
from sqlagent.knowledge.importers.draft import Draft, LeftOut
from sqlagent.knowledge.importers.logical import Entity, Layer, entities_in, shadows
from sqlagent.sql.guard import guard


def table_behind(sql: str, dialect: str, draft: Draft) -> Table:
    """The table of a query that only picks some of its columns."""
    tree = guard(sql, dialect)
    clauses = {name for name, value in tree.args.items() if value}
    source = tree.args["from_"].this if clauses == {"expressions", "from_"} else None
    picks_columns = all(isinstance(each, exp.Column | exp.Star) for each in tree.expressions)
    changes_star = any(any(star.args.values()) for star in tree.find_all(exp.Star))
    if not (isinstance(source, exp.Table) and source.name and _is_whole(source)) or not picks_columns or changes_star:
        raise LeftOut("it is a query, not a table")
    return draft.table(source.name, source.db)


def on_base_tables(sql: str, layer: Layer, dialect: str, logical_name: Callable[[exp.Table], str]) -> str:
    """A query on the model's tables, rewritten for the database. `logical_name` is empty for a real table."""
    tree = guard(sql, dialect)
    own = {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
    used = {name.name.lower() for name in tree.find_all(exp.Identifier)}
    everything = any(select.is_star for select in tree.find_all(exp.Select))
    everything |= any(join.method for join in tree.find_all(exp.Join))
    for node in list(tree.find_all(exp.Table)):
        if not node.name or (not node.db and node.name.lower() in own):
            continue
        entity = layer.entity(logical_name(node)) if logical_name(node) else None
        table = entity.table if entity else layer.draft.table(node.name, node.db)
        if table.name.lower() in own:
            raise LeftOut(f"one of its WITH clauses has the name of the table '{table.name}'")
        source: exp.Expr = layer.source(table, dialect)
        if entity:
            names = [name for name in entity.fields if everything or name in used]
            if node.name.lower() == table.bare_name.lower() and any(shadows(entity, name) for name in names):
                raise LeftOut(f"'{node.name}' may be the logical table or the real one")
            fields = {name: _row_value(layer, entity, name) for name in names}
            if everything or any(not isinstance(c, exp.Column) or c.name.lower() != n for n, c in fields.items()):
                source = exp.select(*(each.as_(name) for name, each in fields.items())).from_(source).subquery()
        if node.alias or isinstance(source, exp.Subquery) or node.name.lower() != table.bare_name.lower():
            source.set("alias", node.args.get("alias") or exp.TableAlias(this=node.this.copy()))
        if not _is_whole(node):
            raise LeftOut(f"it samples, pivots or otherwise changes '{node.name}'")
        node.replace(source)
    return tree.sql(dialect)


def _is_whole(table: exp.Table) -> bool:
    changes = [value for key, value in table.args.items() if key not in ("this", "db", "catalog", "alias")]
    return not any(changes) and not table.alias_column_names


def _row_value(layer: Layer, entity: Entity, name: str) -> exp.Expr:
    tree = layer.expand(entity.fields[name], entity)
    if tree.find(exp.AggFunc):
        raise LeftOut("it reads an aggregate as a column")
    if entities_in(tree) - {entity.name}:
        raise LeftOut(f"it reads '{name}', which is computed from another table")
    return tree
