"""Joins that repeat, invent or lose rows."""

from collections.abc import Iterator
from itertools import combinations

from sqlglot import exp

from sqlagent.core.words import stems
from sqlagent.sql.checks.dependence import aggregates, row_key, settled
from sqlagent.sql.checks.fault import Fault
from sqlagent.sql.checks.multipliers import Multipliers, multipliers
from sqlagent.sql.checks.per_unit import applied_to
from sqlagent.sql.checks.probes import ROW_NUMBER, any_group, group_keys, profile
from sqlagent.sql.joins import equalities
from sqlagent.sql.query import Field, Query, Source, conjuncts


def fanout(query: Query) -> Iterator[Fault]:
    for select in (select for select in query.selects() if select.args.get("joins")):
        grouped = [field for key in group_keys(query, select) if (field := query.field(key))]
        for call in aggregates(select):
            if not isinstance(call, exp.Sum | exp.Avg | exp.Count) or isinstance(call.this, exp.Distinct):
                continue
            columns = _measured(call)
            fields = [query.field(column) for column in columns]
            own = list(dict.fromkeys(source for column in columns for source in query.owners(column)[:1]))
            if not own or not set(own) <= set(query.sources(select)):
                continue
            if not all(fields) and not (isinstance(call, exp.Sum) and all(s.table or s.inner for s in own)):
                continue
            if not isinstance(call, exp.Sum) and settled(query, select, grouped).issuperset(own):
                continue  # with one row to a group, its mean is itself and its count is of what it joins
            own += applied_to(query, select, fields)
            single = settled(query, select, grouped, own)
            if not (many := [source for source in query.sources(select) if source not in single]):
                continue
            if _repeats(query, select, own, many):
                found = multipliers(query, select, grouped, own)
                yield Fault("fanout", _fanout_message(query, select, call, own, found), call)


def _fanout_message(query: Query, select: exp.Select, call: exp.Expr, own: list[Source], found: Multipliers) -> str:
    def name(source: Source) -> str:
        is_joined_twice = [_label(each) for each in query.sources(select)].count(_label(source)) > 1
        return f"{_label(source)} (as {source.alias})" if is_joined_twice else _label(source)

    causes = " and ".join(map(name, found.seen)) or " or ".join(map(name, found.possible))
    joining = f"Joining {causes}" if causes else "A join"
    finest = max(own, key=lambda source: len(settled(query, select, (), [source])))
    return (
        f"{joining} multiplies the rows, so {query.text(call)} counts a row of {name(finest)} more than once. "
        "Aggregate before joining, or filter with EXISTS."
    )


def _repeats(query: Query, select: exp.Select, own: list[Source], many: list[Source]) -> bool:
    keys = [part for source in own for part in row_key(query, source)]
    keyless = [source for source in own if not row_key(query, source)]
    if not keyless:
        # The keys allow repeats, so only the data can clear it. A probe that fails clears nothing.
        return any_group(query, select, "COUNT(*) > 1", keys) is not False
    numbers = [f"{query.text(s.identifier)}.{ROW_NUMBER}" for s in keyless if s.identifier]
    if len(numbers) < len(keyless):
        return False
    repeated = any_group(query, select, f"COUNT({numbers[0]}) > 1", [*keys, *numbers], keyless)
    if repeated is not None:
        return repeated
    # Too large to probe: a join column that repeats in its table's first rows repeats in the whole.
    keyed = [s for key in group_keys(query, select) for c in key.find_all(exp.Column) for s in query.owners(c)]
    for source in (source for source in many if source not in keyed):
        pairs = [pair for e in equalities(query, select) for pair in e.both_ways]
        links = [theirs for mine, theirs in pairs if theirs.source is source and mine.source in own]
        if len(links) == 1 and not profile(query, links[0]).is_unique:
            return True
    return False


def cartesian(query: Query) -> Iterator[Fault]:
    for select in (select for select in query.selects() if select.args.get("joins")):
        sources, joins = query.sources(select), select.args["joins"]
        if any(join.args.get("using") or join.method for join in joins):
            continue
        islands = {source: {source} for source in sources}
        for lateral in (source for source in sources if not source.table and query.dialect != "sqlite"):
            read = [s for column in lateral.node.find_all(exp.Column) for s in query.owners(column) if s in sources]
            merged = {other for source in (lateral, *read) for other in islands[source]}
            islands.update(dict.fromkeys(merged, merged))
        for clause in (select.args.get("where"), *(join.args.get("on") for join in joins)):
            for condition in conjuncts(clause):
                named = [s for column in condition.find_all(exp.Column) for s in query.owners(column)]
                for source in named:
                    islands.setdefault(source, {source})  # an outer table can link two inner ones
                merged = {other for source in named for other in islands[source]}
                islands.update(dict.fromkeys(merged, merged))
        # A table that is filtered to one row is a constant, unless a key shows that a join was forgotten.
        present = {source.table.name for source in sources if source.table}
        keyed = {
            s
            for s in sources
            if s.table
            and any(k.table != k.target and {k.table, k.target} <= present for k in query.catalog.keys_of(s.table.name))
        }
        twice = len(present) < sum(bool(source.table) for source in sources)
        single = settled(query, select, ()) - (set() if twice else keyed)
        # CROSS JOIN says that every pair is meant, unless a measure is then added up.
        if not any(isinstance(call, exp.Sum) for call in aggregates(select)) or any(j.side for j in joins):
            written = "CROSS" in query.sql.upper()
            single |= {s for s in sources for j in joins if written and j.kind == "CROSS" and j.this is s.node}
        for one, other in combinations([s for s in sources if s.table and s not in single], 2):
            if other not in islands[one]:
                message = f"Nothing links {_label(one)} to {_label(other)}, so every row is paired with every other."
                yield Fault("cartesian", f"{message} Join them on their keys.", select)
                break


def wrong_join_key(query: Query) -> Iterator[Fault]:
    pairs = [(e.node, e.left, e.right) for select in query.selects() for e in equalities(query, select)]
    for test in query.tree.find_all(exp.In):
        if (inner := listed(test)) and (left := query.field(test.this)) and (right := query.field(inner)):
            pairs.append((test, left, right))
    for node, left, right in pairs:
        if _unrelated(query, left, right):
            keys = [k for k in query.catalog.keys_of(left.table.name) if k.other(left.table.name) == right.table.name]
            hints = [f" The key is {k.table}.{k.columns[0]} = {k.target}.{k.target_columns[0]}." for k in keys[:1]]
            yield Fault("wrong_join_key", f"{left} and {right} identify different things.{''.join(hints)}", node)


def outer_reference(query: Query) -> Iterator[Fault]:
    for test in query.tree.find_all(exp.In):
        column = listed(test)
        if not isinstance(column, exp.Column) or not (inner := column.parent_select):
            continue
        if any(owner not in query.sources(inner) for owner in query.owners(column)):
            message = f"The subquery's tables have no {query.text(column)}, so it reads the outer query's own row."
            yield Fault("outer_reference", message, test)


def left_join(query: Query) -> Iterator[Fault]:
    for select in query.selects():
        outer = [join.this for join in select.args.get("joins") or [] if join.side == "LEFT"]
        optional = [source for source in query.sources(select) if any(source.node is node for node in outer)]
        if len(optional) != 1 or not (key := row_key(query, optional[0])):
            continue
        if optional[0] in settled(query, select, (), [s for s in query.sources(select) if s not in optional]):
            continue
        grouped = [field for each in group_keys(query, select) if (field := query.field(each))]
        counts = [c for c in aggregates(select) if isinstance(c, exp.Count) and isinstance(c.this, exp.Star)]
        per_row = query.sources(select)[0] in settled(query, select, grouped)
        only_counts = counts and len(aggregates(select)) == len(counts)
        if only_counts and grouped and per_row and any_group(query, select, f"COUNT({key[0]}) = 0"):
            message = f"COUNT(*) gives 1 where no row of {_label(optional[0])} matches. Count its key instead."
            yield Fault("left_join", message, counts[0])


def undone_left_join(query: Query) -> Iterator[Fault]:
    """A count for each row, written to keep the zeros, whose WHERE then drops them."""
    for select in (s for s in query.selects() if not s.args.get("limit") and not s.args.get("having")):
        grouped = [field for each in group_keys(query, select) if (field := query.field(each))]
        for test in conjuncts(select.args.get("where")) if grouped else ():
            rejects_null = isinstance(test, exp.Predicate) and not isinstance(
                test, exp.Is | exp.NullSafeEQ | exp.NullSafeNEQ
            )
            field = query.field(test.this) if rejects_null else None
            join = field.source.node.parent if field else None
            if not field or not isinstance(join, exp.Join) or join.side != "LEFT":
                continue
            counted = [query.field(call.this) for call in aggregates(select) if isinstance(call, exp.Count)]
            if not any(f and f.source is field.source for f in counted) or any(
                f.source is field.source for f in grouped
            ):
                continue
            unfiltered = select.copy()
            unfiltered.set("where", None)
            unfiltered.where(*(c.copy() for c in conjuncts(select.args["where"]) if c is not test), copy=False)
            probe = Query(query.text(unfiltered), query.data)
            if isinstance(probe.tree, exp.Select) and any_group(
                probe, probe.tree, f"COUNT(CASE WHEN {query.text(test)} THEN 1 END) = 0"
            ):
                message = f"{query.text(test)} in WHERE drops the rows that LEFT JOIN keeps, so no count of 0 is shown."
                yield Fault("left_join", f"{message} Move it to ON.", test)


def listed(test: exp.In) -> exp.Expr | None:
    """The `y` of `x IN (SELECT y ...)`."""
    inner = test.args["query"].unnest() if test.args.get("query") else None
    return inner.expressions[0].unalias() if isinstance(inner, exp.Select) and len(inner.expressions) == 1 else None


def _measured(call: exp.Expr) -> list[exp.Column]:
    """The columns that give an aggregate its values, not those that only choose among them."""
    nodes = call.walk(prune=lambda node: isinstance(node, exp.Predicate | exp.Query))
    chooses = exp.If | exp.Case
    return [
        n for n in nodes if isinstance(n, exp.Column) and not (isinstance(n.parent, chooses) and n.arg_key == "this")
    ]


def _unrelated(query: Query, left: Field, right: Field) -> bool:
    mine, theirs = _identified(query, left), _identified(query, right)
    if not mine or not theirs or mine & theirs:
        return False
    for one, other in ((left, right), (right, left)):
        declared = any(one.column.name in key.columns for key in one.table.foreign_keys)
        if not declared and set(stems(other.table.bare_name)) & set(stems(one.column.name)) - set(
            stems(one.table.name)
        ):
            return False  # an undeclared key, named after its target
        if not declared and not profile(query, one).is_unique:
            return False
    return left.column.name.lower() != right.column.name.lower() or left.column.name.lower() == "id"


def _identified(query: Query, field: Field) -> set[tuple[str, str]]:
    """The columns that a key column stands for, along every chain of foreign keys."""
    declared = any(field.column.name in key.columns for key in field.table.foreign_keys)
    if not declared and field.table.primary_key != (field.column.name,):
        return set()
    found = [(field.table.name, field.column.name)]
    for table, column in found:
        for key in query.catalog.keys_of(table):
            if key.table == table and column in key.columns:
                target = (key.target, key.target_columns[key.columns.index(column)])
                found += [] if target in found else [target]
    return set(found)


def _label(source: Source) -> str:
    return source.table.name if source.table else source.alias
