"""Indexes that would spare a scan in the engine's plan. They are only ever text."""

from sqlglot import exp

from sqlagent.core.words import words
from sqlagent.db.database import Database
from sqlagent.db.plans import INDEXED_ENGINES, Plan
from sqlagent.sql.joins import equalities
from sqlagent.sql.query import Field, Query, Source, conjuncts
from sqlagent.sql.quoting import quote, quote_table
from sqlagent.sql.rewrites.filters import COMPARISONS

_FEWEST_ROWS = 1000  # a smaller table is read as fast as its index
_FEWEST_VALUES = 4


def is_scanned(source: Source, plan: Plan) -> bool:
    return bool(source.table and plan.scanned & {source.alias.lower(), source.table.bare_name.lower()})


def advised_indexes(query: Query, plan: Plan, database: Database) -> list[str]:
    if query.dialect not in INDEXED_ENGINES:
        return []
    chosen: dict[Source, Field] = {}
    for field in (field for select in query.selects() for field in _searched(query, select)):
        if field.source in chosen or field.table.is_view or not is_scanned(field.source, plan):
            continue
        profile = database.profile(field.table.name, field.column.name)
        few = profile.complete and (profile.rows < _FEWEST_ROWS or profile.distinct < _FEWEST_VALUES)
        if not few and field.column.name not in database.indexed(field.table):
            chosen[field.source] = field
    return list(dict.fromkeys(_create_index(field, query.dialect) for field in chosen.values()))


def _searched(query: Query, select: exp.Select) -> list[Field]:
    """The columns by which rows are looked up: equalities first, then ranges, then joins to a filtered table."""
    clauses = [select.args.get("where"), *(join.args.get("on") for join in select.args.get("joins") or [])]
    tests = [c for clause in clauses for c in conjuncts(clause) if isinstance(c, (*COMPARISONS, exp.In, exp.Between))]
    found = []
    for test in sorted(tests, key=lambda test: not isinstance(test, exp.EQ | exp.In)):
        own = [c for c in test.find_all(exp.Column) if c.parent_select is select and not query.is_outer(c, select)]
        if len(own) == 1 and own[0].parent is test and (field := query.field(own[0])):
            found.append(field)
    filtered = {field.source for field in found}
    pairs = [pair for e in equalities(query, select) for pair in ((e.left, e.right), (e.right, e.left))]
    joined = [a for a, b in pairs if b.source in filtered and a.source not in filtered]
    return [*found, *(field for field in joined if field.source in query.sources(select))]


def _create_index(field: Field, dialect: str) -> str:
    name = quote("_".join(["ix", *words(field.table.bare_name), *words(field.column.name)])[:60], dialect)
    prefix = "(100)" if dialect == "mysql" and "TEXT" in field.column.type.upper() else ""  # MySQL needs a length
    return f"CREATE INDEX {name} ON {quote_table(field.table, dialect)} ({quote(field.column.name, dialect)}{prefix})"
