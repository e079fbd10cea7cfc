"""Which of a SELECT's joins multiply its rows."""

from dataclasses import dataclass, field

from sqlglot import exp

from sqlagent.sql.checks.dependence import row_key, settled
from sqlagent.sql.checks.probes import ROW_NUMBER, any_group
from sqlagent.sql.joins import conditions
from sqlagent.sql.query import Field, Query, Source


@dataclass
class Multipliers:
    seen: list[Source] = field(default_factory=list)  # the data shows that each of these does
    possible: list[Source] = field(default_factory=list)  # the keys allow it, and the data could not be probed


def multipliers(query: Query, select: exp.Select, grouped: list[Field], measured: list[Source]) -> Multipliers:
    """Walk out along the joins from a row of `measured`, and keep each source at which that row becomes several.

    In `products JOIN lines JOIN orders`, an order has several products, but only because it has several lines.
    """
    found, passed = Multipliers(), list(measured)
    while True:
        single = settled(query, select, grouped, passed)
        left = [source for source in query.sources(select) if source not in single]
        if not left:
            return found
        nearest = next((source for source in left if _neighbours(query, select, source) & single), left[0])
        varies = _varies(query, select, nearest, passed)
        if varies is None:
            found.possible.append(nearest)
        elif varies:
            found.seen.append(nearest)
        passed.append(nearest)


def _neighbours(query: Query, select: exp.Select, source: Source) -> set[Source]:
    """The sources that share a condition with this one, or a column of USING."""
    joins = select.args.get("joins") or []
    linked = [
        {owner for column in condition.find_all(exp.Column) for owner in query.owners(column)}
        for condition in conditions(select)
    ]
    for join in joins:
        for shared in join.args.get("using") or []:
            linked.append({each for each in query.sources(select) if each.has(shared.name)})
    return {other for group in linked if source in group for other in group}


def _varies(query: Query, select: exp.Select, source: Source, fixed: list[Source]) -> bool | None:
    """Whether one row of each of `fixed` meets several rows of `source`. None if the data cannot tell."""
    keyless = [each for each in (source, *fixed) if not row_key(query, each)]
    if not all(each.identifier for each in keyless):
        return None
    several = " OR ".join(f"COUNT(DISTINCT {part}) > 1" for part in _identity(query, source))
    keys = [part for each in fixed for part in _identity(query, each)]
    return any_group(query, select, several, keys, keyless)


def _identity(query: Query, source: Source) -> list[str]:
    assert source.identifier
    return row_key(query, source) or [f"{query.text(source.identifier)}.{ROW_NUMBER}"]
