"""The conditions on one table that recur in a log."""

from collections import defaultdict

from sqlglot import exp, parse_one

from sqlagent.core.catalog import Table
from sqlagent.knowledge.importers.draft import Draft, Logged
from sqlagent.knowledge.importers.query_log.naming import filter_name
from sqlagent.knowledge.importers.query_log.tally import commonest, recurring, tally
from sqlagent.knowledge.importers.query_log.usage import Usage
from sqlagent.knowledge.records import Filter, Proposal

_MANY_VALUES = 4


def propose_filters(uses: list[tuple[Logged, Usage]], draft: Draft, dialect: str) -> None:
    found: dict[tuple[Table, str], list[Logged]] = defaultdict(list)
    unknown = defaultdict(list)
    for query, usage in uses:
        for condition in usage.conditions:
            table = usage.tables.get(min(condition.aliases)) if len(condition.aliases) == 1 else None
            if table and condition.kind == "rule":
                found[table, condition.sql].append(query)
            elif table and condition.kind == "unknown":
                unknown[", ".join(condition.columns)].append(query)
    for columns, seen in recurring(unknown).items():
        draft.leave(f"a condition on {columns}, in {seen}", "it lacks its value or cannot stand alone")
    parameters = _parameters(found, dialect)
    common = recurring({key: queries for key, queries in found.items() if key not in parameters})
    for table, sql in commonest(list(common), "filters", draft):
        entry = Filter(name=filter_name(table, sql, draft), table=table.name, sql=sql)
        draft.proposals.append(Proposal(entry=entry, seen=f"In {common[table, sql]}."))


def _parameters(found: dict[tuple[Table, str], list[Logged]], dialect: str) -> set[tuple[Table, str]]:
    """The conditions that are asked with many values, such as one country after another, of which theirs is but one."""
    shapes = defaultdict(list)
    for table, sql in found:
        shape = parse_one(sql, dialect=dialect).transform(_without_value)
        shapes[table.name, shape.sql()].append((table, sql))
    parameters = set()
    for keys in shapes.values():
        if len(keys) >= _MANY_VALUES:
            queries = tally(query for key in keys for query in found[key]).queries
            parameters |= {key for key in keys if tally(found[key]).queries * 2 < queries}
    return parameters


def _without_value(node: exp.Expr) -> exp.Expr:
    return exp.Placeholder() if isinstance(node, exp.Literal) else node
