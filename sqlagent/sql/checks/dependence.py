"""Which columns of a SELECT are settled once others are."""

from collections.abc import Iterable

from sqlglot import exp

from sqlagent.sql.checks.probes import profile
from sqlagent.sql.joins import equalities
from sqlagent.sql.query import Field, Query, Source, conjuncts


def aggregates(select: exp.Select) -> list[exp.AggFunc]:
    """A SELECT's own aggregates, without window functions and the scalar MIN(a, b)."""
    return [
        call
        for call in select.find_all(exp.AggFunc)
        if call.parent_select is select
        and not isinstance(call.parent.parent if isinstance(call.parent, exp.Filter) else call.parent, exp.Window)
        and not (isinstance(call, exp.Min | exp.Max) and call.expressions)
    ]


def settled(query: Query, select: exp.Select, fields: Iterable[Field], rows: Iterable[Source] = ()) -> set[Source]:
    """The sources that are down to one row once the values of `fields` and a row of each of `rows` are chosen."""
    known, done = {*fields, *_pinned(query, select)}, set(rows)
    pairs = [pair for e in equalities(query, select) for pair in e.both_ways]
    while True:
        size = len(known) + len(done)
        known |= {other for one, other in pairs if one in known or one.source in done}
        done |= {field.source for field in known if _identifies(query, field, known)}
        if size == len(known) + len(done):
            return done


def row_key(query: Query, source: Source) -> list[str]:
    """The expressions that tell a source's rows apart, if there are any."""
    if not source.table or source.table.is_view:
        return []
    names = source.table.primary_key or (("rowid",) if query.dialect == "sqlite" else ())
    return [query.text(query.column_of(source, name)) for name in names]


def _pinned(query: Query, select: exp.Select) -> list[Field]:
    tests = [c for c in conjuncts(select.args.get("where")) if isinstance(c, exp.EQ)]
    return [field for c in tests if isinstance(c.right, exp.Literal) and (field := query.field(c.left))]


def _identifies(query: Query, field: Field, known: set[Field]) -> bool:
    names = {other.column.name for other in known if other.source is field.source}
    if any(key and names.issuperset(key) for key in (field.table.primary_key, *field.table.unique)):
        return True
    seen = profile(query, field)
    return seen.complete and seen.distinct == seen.rows
