"""Give each SELECT of a draft its tables. `complete_joins` then links them."""

from sqlglot import exp

from sqlagent.core.catalog import Table
from sqlagent.core.words import stems
from sqlagent.expert.sketching.draft import Draft
from sqlagent.sql.joins import grain
from sqlagent.sql.query import Query
from sqlagent.sql.repairs.joining import own_columns


def choose_tables(draft: Draft) -> None:
    """The tables of its columns; and for the outermost, those that the question counts or names."""
    homes = {id(column): draft.home(column) for column in draft.query.columns()}
    inner = [draft.catalog.table(s.args["from_"].name) for s in draft.query.selects() if s is not draft.select]
    for select in draft.query.selects():
        own, start = own_columns(select), draft.catalog.table(select.args["from_"].name)
        tables = [table for column in own if (table := homes[id(column)])]
        counts = select is draft.select and bool(_row_counts(select))
        tables += _counted(draft, tables) if counts else []
        if start and (start in tables or not tables or select.is_star or (counts and not draft.focus.counted)):
            tables.insert(0, start)
        tables = list(dict.fromkeys(tables))
        if select is draft.select:
            _require_partners(draft, tables, [*homes.values(), *inner])
        select.from_(draft.table(tables[0].name), copy=False)
        select.set("joins", [exp.Join(this=draft.table(table.name)) for table in tables[1:]])
        for column in (
            own if len(tables) > 1 or select.args["from_"].name.lower() != (start and start.name.lower()) else []
        ):
            if table := homes[id(column)]:
                column.set("table", draft.name(table.name))


def count_once(draft: Draft, joined: Query) -> None:
    """In "how many customers have an open order", a customer with two counts once."""
    select, counted = joined.tree, next(iter(draft.focus.counted), None)
    if not isinstance(select, exp.Select) or not select.args.get("joins") or select.args.get("group"):
        return
    present = any(source.table is counted for source in joined.sources(select))
    if counted and present and len(counted.primary_key) == 1 and grain(joined, select) not in (counted, None):
        for count in _row_counts(select):
            count.set("this", exp.Distinct(expressions=[draft.column(counted.name, counted.primary_key[0])]))


def _row_counts(select: exp.Select) -> list[exp.Count]:
    return [count for count in select.find_all(exp.Count) if count.parent_select is select and count.this.is_star]


def _counted(draft: Draft, tables: list[Table]) -> list[Table]:
    if draft.focus.counted:
        return draft.focus.counted
    # Counting a table's rows by its own key gives 1 each time, so the rows meant are those that point at it.
    group = draft.select.args.get("group")
    for column in group.find_all(exp.Column) if group else []:
        table = draft.home(column)
        if (
            table
            and (found := table.column(column.name))
            and draft.query.data.profile(table.name, found.name).is_unique
        ):
            keys = (key for key in draft.catalog.keys_of(table.name) if key.target == table.name)
            children = [child for key in keys if (child := draft.catalog.table(key.table))]
            near = [child for child in children if child in draft.focus.tables] or children
            return [] if any(child in tables for child in near) else near[:1]
    return []


def _require_partners(draft: Draft, tables: list[Table], used: list[Table | None]) -> None:
    """In "customers who have orders", a table that supplies no column still filters. A join would repeat rows."""
    said = {term for column in draft.query.columns() for term in stems(column.name)}
    heads = {stems(table.name)[-1:] for table in tables}
    for table in draft.focus.named if "negation" not in draft.brief.cues else []:
        if table in (*used, *tables) or said.issuperset(stems(table.name)) or stems(table.name)[-1:] in heads:
            continue
        path = draft.catalog.path([each.name for each in tables], table.name) or []
        if path and any(each.name == path[0].target for each in tables):
            draft.select.where(draft.has_partner(path[0]), copy=False)
