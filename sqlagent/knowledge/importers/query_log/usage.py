"""What each SELECT of a logged query joins, tests and aggregates, in the catalog's names and dialect."""

from collections import defaultdict
from dataclasses import dataclass

from sqlglot import exp

from sqlagent.core.catalog import Table
from sqlagent.core.errors import QueryError
from sqlagent.core.joins import ForeignKey
from sqlagent.knowledge.importers.draft import Draft, LeftOut
from sqlagent.knowledge.importers.query_log.canonical import canonical
from sqlagent.knowledge.importers.query_log.clauses import later_tests, row_tests
from sqlagent.knowledge.importers.query_log.conditions import (
    SLOTS,
    Bound,
    Kind,
    bound_of,
    fields_in,
    is_date,
    kind_of,
    kinds_of_tests,
    window_of,
)
from sqlagent.sql.data import Data
from sqlagent.sql.query import Field, Source, Statement
from sqlagent.sql.quoting import column_node, table_node


@dataclass(frozen=True)
class Condition:
    sql: str
    kind: Kind
    aliases: frozenset[str]
    columns: tuple[str, ...]  # as table.column
    date: str = ""  # the date column of a period
    only_for: str = ""  # in the ON of an outer join, it narrows only this source
    bound: Bound = ""
    window: str = ""  # a bound that is counted from today, whatever its column is called


@dataclass(frozen=True)
class Link:
    """Equal columns of two sources. Which way the key points is not known yet."""

    left: str  # the alias of `key.table`
    right: str
    key: ForeignKey
    equalities: tuple[Condition, ...]  # one for each of the key's columns


@dataclass(frozen=True)
class Aggregate:
    sql: str
    aliases: frozenset[str]
    label: str  # what the query calls it
    fault: str = ""  # why it can be no metric


@dataclass(frozen=True)
class Usage:
    """One SELECT."""

    tables: dict[str, Table | None]  # by alias; None for a subquery
    optional: frozenset[str]  # the sources that an outer join may leave empty
    links: tuple[Link, ...]
    conditions: tuple[Condition, ...]
    aggregates: tuple[Aggregate, ...]


class UsageReader:
    def __init__(self, draft: Draft, data: Data) -> None:
        self._draft, self._data = draft, data
        self._translations: dict[tuple[str, str], str] = {}

    def read(self, query: Statement, select: exp.Select) -> Usage:
        optional = _optional(query, select)
        pairs: dict[tuple[Field, Field], Condition] = {}
        conditions = []
        for part, only_for in row_tests(select, query):
            condition, pair = self._condition(part, query, optional, only_for), _equated(part, query)
            if pair:
                pairs[pair] = condition
            else:
                conditions.append(condition)
        conditions += [_later(part, query) for part in later_tests(select, query)]
        outputs = (self._aggregate(output, query) for output in select.expressions)
        return Usage(
            tables={source.alias: source.table for source in query.sources(select)},
            optional=optional,
            links=_links(pairs),
            conditions=tuple(conditions),
            aggregates=tuple(output for output in outputs if output),
        )

    def _condition(self, node: exp.Expr, query: Statement, optional: frozenset[str], only_for: str) -> Condition:
        fields = [field for field in fields_in(node, query) if field.source.node.parent_select is node.parent_select]
        aliases = frozenset(field.source.alias for field in fields)
        kind = kind_of(node, query, self._data)
        # After an outer join, IS NULL may ask for the rows that have no partner.
        asks_for_none = not only_for and bool(aliases & optional) and bool(node.find(exp.Is, exp.Coalesce))
        if kind == "rule" and (asks_for_none or not fields or not _is_own(node, query)):
            kind = "unknown"
        sql = self._in_our_dialect(node, query) if kind == "rule" else ""
        if kind == "rule" and not sql:
            kind = "unknown"
        has_date = kind == "period" and len(fields) == 1 and is_date(fields[0], self._data)
        columns = tuple(sorted(set(map(str, fields))))
        if has_date:
            return Condition(sql, kind, aliases, columns, columns[0], only_for, bound_of(node), window_of(node))
        return Condition(sql, kind, aliases, columns, only_for=only_for)

    def _aggregate(self, output: exp.Expr, query: Statement) -> Aggregate | None:
        node = _without_display(output.unalias())
        if not node.find(exp.AggFunc) or node.find(exp.Window, exp.Select) or not _is_own(node, query):
            return None
        if any(
            not column.find_ancestor(exp.AggFunc, exp.Filter, exp.WithinGroup) for column in node.find_all(exp.Column)
        ):
            return None
        fields = fields_in(node, query)
        is_lookup = isinstance(node, exp.Min | exp.Max) and not all(map(_is_quantity, fields))
        is_list = isinstance(node, exp.GroupConcat | exp.ArrayAgg | exp.AnyValue)
        is_one_off = bool(kinds_of_tests(node, query, self._data) - {"rule"})
        if is_lookup or is_list or is_one_off:
            return None
        aliases = frozenset(field.source.alias for field in fields)
        is_named = not output.alias.startswith("_col_")  # as sqlglot names the rest
        label = output.alias if is_named else ""
        shown = _named(node, query)
        if shown.find(*SLOTS):
            return Aggregate(shown.sql(query.dialect), aliases, label, "the log does not keep a value in it")
        sql = self._in_our_dialect(node, query)
        if not sql:
            return Aggregate(shown.sql(query.dialect), aliases, label, "its SQL cannot be translated exactly")
        return Aggregate(sql, aliases, label)

    def _in_our_dialect(self, node: exp.Expr, query: Statement) -> str:
        """Empty where a translation might change its result."""
        sql = _named(node, query).sql(query.dialect)
        if query.dialect == query.catalog.dialect:
            return sql
        if (sql, query.dialect) not in self._translations:
            tables = {table_node(field.table, query.dialect).sql(query.dialect) for field in fields_in(node, query)}
            whole = f"SELECT {sql} FROM {' CROSS JOIN '.join(sorted(tables)) or 'any_table'}"
            try:
                translated = self._draft.translated(whole, query.dialect)
            except (LeftOut, QueryError):
                translated = ""
            self._translations[sql, query.dialect] = translated.removeprefix("SELECT").rpartition(" FROM ")[0].strip()
        return self._translations[sql, query.dialect]


def _later(node: exp.Expr, query: Statement) -> Condition:
    columns = {str(query.field(column) or column.name) for column in node.find_all(exp.Column)}
    return Condition("", "later", frozenset(), tuple(sorted(columns)))


def _named(node: exp.Expr, query: Statement) -> exp.Expr:
    """With tables in place of aliases, in one spelling."""
    holder = exp.Paren(this=node.copy())
    for old, new in zip(list(node.find_all(exp.Column)), list(holder.this.find_all(exp.Column)), strict=True):
        field = query.field(old)
        if field:
            new.replace(column_node(field.column.name, field.table.bare_name, query.dialect))
    return canonical(holder)


def _is_own(node: exp.Expr, query: Statement) -> bool:
    """Whether each column is of a table of its own SELECT, and no table plays two parts."""
    fields = [query.field(column) for column in node.find_all(exp.Column)]
    sources = {field.source for field in fields if field}
    is_local = all(source.node.parent_select is node.parent_select for source in sources)
    return all(fields) and is_local and len({field.table.bare_name for field in fields if field}) == len(sources)


def _is_quantity(field: Field) -> bool:
    return field.column.is_numeric and not field.table.is_key(field.column.name)


def _without_display(node: exp.Expr) -> exp.Expr:
    """`ROUND(COALESCE(SUM(x), 0), 2)` measures what `SUM(x)` does."""
    while True:
        is_zero_for_none = isinstance(node, exp.Coalesce) and all(map(_may_be_zero, node.expressions))
        if not is_zero_for_none and not isinstance(node, exp.Round | exp.Paren):
            return node
        node = node.this


def _may_be_zero(node: exp.Expr) -> bool:
    return isinstance(node, SLOTS) or node.sql() in ("0", "0.0")


def _optional(query: Statement, select: exp.Select) -> frozenset[str]:
    joins = select.args.get("joins") or []
    if any(join.side in ("RIGHT", "FULL") or join.kind in ("ANTI", "SEMI") for join in joins):
        return frozenset(source.alias for source in query.sources(select))
    return frozenset(join.alias_or_name for join in joins if join.side)


def _equated(node: exp.Expr, query: Statement) -> tuple[Field, Field] | None:
    if not isinstance(node, exp.EQ):
        return None
    left, right = query.field(node.left), query.field(node.right)
    if not left or not right or left.source is right.source:
        return None
    return left, right


def _links(pairs: dict[tuple[Field, Field], Condition]) -> tuple[Link, ...]:
    """One for each two sources, with all their equal columns."""
    between: dict[frozenset[Source], list[tuple[Field, Field]]] = defaultdict(list)
    for left, right in pairs:
        between[frozenset((left.source, right.source))].append((left, right))
    links = []
    for found in between.values():
        first = min((field for pair in found for field in pair), key=str)
        turned = {pair if pair[0].source is first.source else pair[::-1] for pair in found}
        own, theirs = zip(*sorted(turned, key=lambda pair: (str(pair[0]), str(pair[1]))), strict=True)
        key = ForeignKey(first.table.name, _names(own), theirs[0].table.name, _names(theirs), inferred=True)
        equalities = tuple(pairs.get(pair) or pairs[pair[1], pair[0]] for pair in zip(own, theirs, strict=True))
        links.append(Link(first.source.alias, theirs[0].source.alias, key, equalities))
    return tuple(links)


def _names(fields: tuple[Field, ...]) -> tuple[str, ...]:
    return tuple(field.column.name for field in fields)
