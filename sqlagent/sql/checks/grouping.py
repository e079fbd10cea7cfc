"""Groups that hide or merge rows."""

from collections.abc import Iterator

from sqlglot import exp

from sqlagent.core.words import stems
from sqlagent.sql.checks.dependence import aggregates, settled
from sqlagent.sql.checks.fault import Fault
from sqlagent.sql.checks.probes import any_group, group_keys, profile
from sqlagent.sql.query import Field, Query


def ungrouped_column(query: Query) -> Iterator[Fault]:
    for select in query.selects() if query.dialect in ("sqlite", "mysql") else ():  # the others reject it
        calls, keys = aggregates(select), group_keys(query, select)
        extremes = {call for call in calls if isinstance(call, exp.Min | exp.Max)}
        if not (calls or keys) or (query.dialect == "sqlite" and len(extremes) == 1):
            continue  # SQLite takes a bare column from the row that holds the extreme
        grouped = [field for key in keys if (field := query.field(key))]
        for column in bare_columns(select.expressions, keys):
            field = query.field(column)
            if field and (field in grouped or field.source in settled(query, select, grouped)):
                continue
            if any_group(query, select, f"COUNT(DISTINCT {query.text(column)}) > 1"):
                message = f"{query.text(column)} is neither grouped nor aggregated, so it comes from an arbitrary row."
                yield Fault("ungrouped_column", message, column)


def shared_name(query: Query) -> Iterator[Fault]:
    # Without a join, grouping by a name is how one asks about the names themselves.
    for select in (s for s in query.selects() if s.args.get("joins") and aggregates(s)):
        keys = group_keys(query, select)
        grouped = [field for key in keys if (field := query.field(key))]
        parts = [field for key in keys for column in key.find_all(exp.Column) if (field := query.field(column))]
        for field in (field for field in parts if _names_its_row(query, field, parts)):
            if len(field.table.primary_key) != 1 or field.source in settled(query, select, grouped):
                continue
            key = query.column_of(field.source, field.table.primary_key[0])
            if any_group(query, select, f"COUNT(DISTINCT {query.text(key)}) > 1"):
                group = select.args["group"]
                right = group.copy()
                if right.args.pop("all", None):
                    right.set("expressions", [each.copy() for each in keys])
                right.append("expressions", key)
                message = f"Different rows of {field.table.name} share a {field.column.spoken} and would be merged."
                yield Fault("shared_name", message, group, right)
                break


def bare_columns(outputs: list[exp.Expr], keys: list[exp.Expr]) -> Iterator[exp.Column]:
    def covered(node: exp.Expr) -> bool:
        return isinstance(node, exp.AggFunc | exp.Query | exp.Filter | exp.Window | exp.Anonymous) or node in keys

    for output in outputs:
        for node in output.walk(prune=covered):
            if isinstance(node, exp.Column) and not node.is_star and not covered(node):
                yield node


def _names_its_row(query: Query, field: Field, grouped: list[Field]) -> bool:
    """Whether a column names the table's own rows, and not a category of them."""
    *before, last = stems(field.column.name) or ("",)
    if last not in stems("name title"):
        return False
    if before == ["last"]:
        return any(other.source is field.source and "first" in stems(other.column.name) for other in grouped)
    seen = profile(query, field)
    return set(before) <= {*stems(field.table.name), "full"} and seen.distinct > seen.rows / 2
