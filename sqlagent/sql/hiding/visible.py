"""The catalog without what is hidden, and without whatever is made from it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.errors import HidingError, QueryError
from sqlagent.sql.guard import guard
from sqlagent.sql.hiding.patterns import Place, matched, mentions, places
from sqlagent.sql.hiding.reach import Reach
from sqlagent.sql.hiding.stacks import hidden_by_parts, visible_stack, with_parts

_VIEW_HEAD = re.compile(r"""\s*create\b(?:"[^"]*"|`[^`]*`|\[[^]]*]|[^"`[])*?\bas\b""", re.I)


def visible_catalog(whole: Catalog, include: Sequence[str], exclude: Sequence[str]) -> Catalog:
    if not include and not exclude:
        return whole
    include, exclude = ([given] if isinstance(given, str) else given for given in (include, exclude))
    hidden = _with_derived(whole, with_parts(whole, matched(whole, exclude, "exclude")))
    if include:
        included = with_parts(whole, matched(whole, include, "include"))
        others = set[Place]().union(*map(places, whole.tables)) - included - _stacks_to_keep(whole, included)
        # To include a view by its own name is to ask for what it shows of the tables that are left out.
        own_schema = (whole.source or whole.default_schema).lower()
        named = {pattern.strip().lower().removeprefix(f"{own_schema}.") for pattern in include}
        named |= {table.name.lower() for table in map(whole.table, named) if table}  # by the search path
        hidden = _with_derived(whole, hidden | others, named)
    words = [*exclude, *{name for place in hidden for name in place}]
    # The engine's cause may quote any name, so the whole message is searched.
    skipped = () if include else whole.skipped
    notes = tuple(note for note in skipped if not any(mentions(note.message, word) for word in words))
    if not hidden and notes == whole.skipped:
        return whole
    visible = replace(without(whole, hidden), skipped=notes)
    if not whole.source:  # one of several sources may be hidden whole
        require_tables(visible)
    return visible


def _stacks_to_keep(whole: Catalog, included: set[Place]) -> set[Place]:
    """Where several like files are included, so is the one table of their rows."""
    names = {name for name, _ in included}
    kept = (table for table in whole.tables if len(names.intersection(table.part_names)) > 1)
    return set[Place]().union(*(places(table) for table in kept if table.name not in names))


def require_tables(visible: Catalog) -> None:
    if not visible.tables:
        raise HidingError("include and exclude leave no table visible. Hide less, or include a view by its own name.")


def _with_derived(whole: Catalog, hidden: set[Place], trusted: Collection[str] = ()) -> set[Place]:
    """Adds the views, full-text indexes and generated columns that read something hidden, until there are no more."""
    while hidden:
        visible, derived = without(whole, hidden), set[Place]()
        touched = {name for name, _ in hidden}
        for table in (table for table in visible.tables if table.name.lower() not in trusted):
            if table.shows & hidden or (table.is_view and _reads_hidden(table, whole, visible)):
                derived |= places(table)
        for table in whole.tables:
            derived |= hidden_by_parts(whole, table, hidden)
        for table in (table for table in whole.tables if table.name in touched):
            gone = [name for _, name in places(table) & hidden]
            made = [c for c in table.columns if c.expression and any(mentions(c.expression, name) for name in gone)]
            derived |= {(table.name, column.name) for column in made}
        if derived <= hidden:
            break
        hidden = hidden | derived
    return hidden


def query_of(view: Table) -> str:
    head = _VIEW_HEAD.match(view.definition)
    return view.definition[head.end() :] if head else view.definition


def _reads_hidden(view: Table, whole: Catalog, visible: Catalog) -> bool:
    sql = query_of(whole.table(view.name) or view)
    try:
        return bool(Reach(sql, guard(sql, whole.dialect), whole, visible, view.schema).exposed(runs=False))
    except QueryError:
        return True


def without(whole: Catalog, hidden: set[Place]) -> Catalog:
    gone = {(table.lower(), column.lower()) for table, column in hidden}

    def shown(table: str, columns: Sequence[str]) -> bool:
        return not any((table.lower(), column.lower()) in gone for column in columns)

    tables = []
    for table in whole.tables:
        columns = tuple(column for column in table.columns if shown(table.name, [column.name]))
        keys = (k for k in table.foreign_keys if shown(k.table, k.columns) and shown(k.target, k.target_columns))
        if columns:
            tables.append(
                replace(
                    table,
                    columns=columns,
                    primary_key=table.primary_key if shown(table.name, table.primary_key) else (),
                    foreign_keys=tuple(key for key in keys if whole.table(key.target)),
                    unique=tuple(names for names in table.unique if shown(table.name, names)),
                    stack=visible_stack(whole, table, hidden),
                    definition="",  # even a harmless view's text may name something hidden
                )
            )
    left = {table.name for table in tables}
    return replace(whole, tables=tuple(tables), unqualified=tuple(name for name in whole.unqualified if name in left))
