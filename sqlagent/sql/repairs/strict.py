"""What SQLite lets pass and stricter engines reject. These rules see only a query that the engine has rejected."""

from sqlglot import exp

from sqlagent.core.records import Finding
from sqlagent.sql.checks.dependence import aggregates, settled
from sqlagent.sql.checks.grouping import bare_columns
from sqlagent.sql.checks.probes import any_group, group_keys
from sqlagent.sql.query import Query, clause_of
from sqlagent.sql.repairs.notes import note

# The clauses in which each engine cannot name an output.
_NO_ALIASES = {"postgres": ("where", "having"), "mysql": ("where",), "trino": ("where", "having", "group")}


def output_alias(query: Query, question: str) -> Finding | None:
    for column in query.columns():
        meant, select = query.aliased(column), column.parent_select
        if meant is None or select is None or meant.find(exp.Window):
            continue
        clause = clause_of(column, select).arg_key
        computed = clause in ("order", "group") and not isinstance(column.parent, exp.Ordered | exp.Group)
        if clause in _NO_ALIASES.get(query.dialect, ()) or (computed and query.dialect == "postgres"):
            column.replace(exp.paren(meant) if isinstance(meant, exp.Binary | exp.Predicate) else meant.copy())
            return note(f"Wrote out {column.name}, as {str(clause).upper()} cannot name an output here.")
    return None


def unnamed_subquery(query: Query, question: str) -> Finding | None:
    for select in query.selects() if query.dialect in ("postgres", "mysql") else ():
        for place, source in enumerate(query.sources(select), 1):
            if isinstance(source.node, exp.Subquery) and not source.alias:
                source.node.set("alias", exp.TableAlias(this=exp.to_identifier(f"subquery_{place}")))
                return note("Gave a subquery the name that it must have.")
    return None


def dependent_column(query: Query, question: str) -> Finding | None:
    """A column that is shown but not grouped, where grouping by it splits no group."""
    for select in query.selects():
        keys = group_keys(query, select)
        if not keys or select.args["group"].args.get("all") or select.find(exp.Rollup, exp.Cube, exp.GroupingSets):
            continue
        grouped = [field for key in keys if (field := query.field(key))]
        sorted_by = [item.this for item in select.args["order"].expressions] if select.args.get("order") else []
        for column in bare_columns([*select.expressions, *sorted_by], keys):
            field = query.field(column)
            if query.aliased(column) or (field and field in grouped):
                continue
            # One value beside NULL would still make two groups.
            text = query.text(column)
            varies = f"COUNT(DISTINCT {text}) > 1 OR COUNT({text}) NOT IN (0, COUNT(*))"
            if (field and field.source in settled(query, select, grouped)) or any_group(query, select, varies) is False:
                select.group_by(column.copy(), copy=False)
                return note(f"Added {text} to GROUP BY. It has one value in each group.")
    return None


def order_outside_distinct(query: Query, question: str) -> Finding | None:
    for select in query.selects():
        distinct, order = select.args.get("distinct"), select.args.get("order")
        if not distinct or not order or distinct.args.get("on") or select.is_star:
            continue
        if select.args.get("group") or aggregates(select) or select.find(exp.Window):
            continue
        shown = [output.unalias() for output in select.expressions]
        fields = [field for output in shown if (field := query.field(output))]
        outside = [
            o for o in order.expressions if query.expand(o.this) not in shown and query.field(o.this) not in fields
        ]
        if outside:
            for item in outside:
                item.set("this", (exp.Max if item.args.get("desc") else exp.Min)(this=item.this))
            select.set("distinct", None)
            select.group_by(*(output.copy() for output in shown if output.find(exp.Column)), copy=False)
            return note(f"Ordered the distinct rows by {', '.join(query.text(item.this) for item in outside)}.")
    return None
