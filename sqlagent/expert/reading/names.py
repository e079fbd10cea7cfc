"""What each name in a draft means: a column, a table or a defined term.

A name that has been looked up is a placeholder in the tree, called as a typed query writes it.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import islice

from sqlglot import exp

from sqlagent.core.catalog import Column, Table
from sqlagent.core.errors import QueryError
from sqlagent.core.joins import ForeignKey, rings
from sqlagent.core.records import Finding
from sqlagent.core.words import content_stems, is_identifier, stems
from sqlagent.expert.reading.draft import Draft
from sqlagent.expert.reading.vocabulary import Vocabulary
from sqlagent.knowledge.records import Figure
from sqlagent.language.messages import say
from sqlagent.language.name_finder import name_key
from sqlagent.language.periods import Doubt, find_periods
from sqlagent.metrics.categories import name_columns
from sqlagent.metrics.clock import clock_of
from sqlagent.metrics.definitions import Definitions, Term
from sqlagent.metrics.expressions import name_parts, swap
from sqlagent.metrics.routes import Ref, Route, step_along, table_named
from sqlagent.sql.data import Data
from sqlagent.sql.quoting import quote_table

Meaning = Ref | Table | Term


class UnknownNameError(QueryError):
    def __init__(self, name: str) -> None:
        super().__init__(f"Nothing in the data is called “{name}”.", "unknown_column")
        self.name = name


class Scope:
    """The names of one reply, with those of the queries nested in it."""

    def __init__(
        self, data: Data, vocabulary: Vocabulary, definitions: Definitions, near: Sequence[str], said: str
    ) -> None:
        """`near` are the tables that the request speaks of, the likeliest first."""
        self.data, self.definitions, self.near, self._vocabulary = data, definitions, list(near), vocabulary
        self._text, self._said = said, set(stems(said))
        self._meanings: dict[str, Meaning] = {}
        self.named: list[str] = []  # the tables that the reply names
        self.notes: list[Finding] = []  # what the asker should be told
        self.nested_terms: list[Term] = []  # those of nested queries, which are SQL by now
        self.year: int | None = None  # the one that a conversation is about
        self.guesses: list[str] = []  # what was not written as it is listed or stored

    def overrule(self, message: str, **parts: str) -> None:
        """Code has changed what valid SQL means, as the model most likely meant it. It may not have."""
        self.notes.append(Finding("overruled", "warning", say(self._text, message, **parts)))

    def meaning(self, node: exp.Expr | None) -> Meaning | None:
        return self._meanings.get(node.name) if isinstance(node, exp.Placeholder) else None

    def ref(self, node: exp.Expr | None) -> Ref | None:
        meaning = self.meaning(node)
        return meaning if isinstance(meaning, Ref) else None

    def meanings(self, tree: exp.Expr) -> list[Meaning]:
        return [self._meanings[node.name] for node in tree.find_all(exp.Placeholder)]

    def node(self, meaning: Meaning) -> exp.Placeholder:
        if isinstance(meaning, Ref):
            name = meaning.as_path(self.data.catalog)
        elif isinstance(meaning, Table):
            name = f"{quote_table(meaning, self.data.catalog.dialect)}.*"
        else:
            name = f"{{{meaning.name}}}"
        self._meanings[name] = meaning
        return exp.Placeholder(this=name)

    def is_named(self, ref: Ref) -> bool:
        """Whether the request says a word of the column's own. To speak of orders is not to name `ordered_at`."""
        table, column = ref.found_in(self.data.catalog)
        own = {stem for name in (column.name, *column.synonyms) for stem in content_stems(name)}
        return not self._said.isdisjoint(own - {*stems(table.name), "date", "day"})

    def may_be_blank(self, ref: Ref) -> bool:
        """In its own table, or for want of a row of that table."""
        keys = (key for key in self.data.catalog.keys_of(ref.table) if key.target == ref.table)
        places = [(ref.table, ref.column), *((key.table, key.columns[0]) for key in keys)]
        return any((seen := self.data.profile(*place)).nulls or not seen.complete for place in places)

    def says(self, name: str) -> bool:
        return self._said.issuperset(stems(name))

    def put_first(self, drafts: Sequence[Draft]) -> None:
        """A bare name is likeliest to be of a table that the reply names elsewhere."""
        written = (parts[0] for draft in drafts for tree in draft.expressions for _, parts in _names(tree))
        named = [*(name for draft in drafts for name in draft.tables), *written]
        self.named = [table.name for table in map(self.table, named) if table]
        self.near = list(dict.fromkeys([*self.named, *self.near]))

    def bound(self, draft: Draft, own_date: Ref | None, is_change: bool) -> Draft:
        """`own_date` stands in where a date is wanted and the name is none, or in a change, is one that nobody said."""
        return draft.changed(lambda tree: self._bound(tree, own_date, is_change))

    def _bound(self, tree: exp.Expr, own_date: Ref | None, is_change: bool) -> exp.Expr:
        for node, parts in list(_names(tree)):
            meaning = self._find(parts, self.near, node)
            is_unsaid = is_change and isinstance(meaning, Ref) and meaning != own_date and not self.is_named(meaning)
            if own_date and _wants_date(node) and (is_unsaid or not self._is_dated(meaning, node)):
                meaning = self._guessed(".".join(parts), own_date)
            is_text = not meaning and isinstance(node.this, exp.Identifier) and node.this.quoted and not parts[1:]
            if not meaning and not is_text:
                raise UnknownNameError(".".join(parts))
            tree = swap(tree, node, self.node(meaning) if meaning else exp.Literal.string(parts[0]))
        return tree

    def _is_dated(self, meaning: Meaning | None, node: exp.Expr) -> bool:
        """Or else a column that holds the very text which it is compared with."""
        if not isinstance(meaning, Ref):
            return meaning is not None and isinstance(node.parent, exp.Glob)
        table, column = meaning.found_in(self.data.catalog)
        holds_labels = not table.is_key(column.name) and not is_identifier(column.name)
        return holds_labels or clock_of(self.data, table, column) is not None

    def _find(self, parts: Sequence[str], context: list[str], node: exp.Expr) -> Meaning | None:
        *path, name = parts
        term, is_counted = self._term(name), isinstance(node.parent, exp.Count)
        if name == "*":
            return self.table(path[-1]) if path else None
        if not path:
            column = self._anywhere(name, context, exact=True)
            is_aggregated = isinstance(term, Figure) and node.find_ancestor(exp.AggFunc) is not None
            if term and not (column and is_aggregated):
                return term
            table = self.table(name)
            if table and (is_counted or not column or column.table != table.name):
                return table
            return column or self._guessed(name, self._anywhere(name, context, exact=False))
        reached = self._follow(path, context)
        if reached and (column := self._in_table(*reached, name, exact=True)):
            return column
        if term or not reached:
            return term or self._guessed(".".join(parts), self._anywhere(name, context, exact=True))
        return self._guessed(".".join(parts), self._nearby(*reached, name))

    def defined(self) -> Iterator[Term]:
        return filter(None, map(self._term, self.definitions.names))

    def _term(self, name: str) -> Term | None:
        written = next((each for each in self.definitions.names if name_key(each) == name_key(name)), None)
        try:
            return self.definitions.find(written) if written else None
        except QueryError:  # its prose could not be read, so the model was given that
            return None

    def _guessed(self, written: str, meaning: Meaning | None) -> Meaning | None:
        self.guesses += [written] if meaning else []
        return meaning

    def table(self, name: str) -> Table | None:
        tables = self.data.catalog.tables
        exact = (table for table in tables if self._vocabulary.table_name(table.name) == name.lower())
        alike = (table for table in tables if name_key(name) in map(name_key, (table.bare_name, *table.synonyms)))
        return next(exact, None) or next(alike, None)

    def _follow(self, path: Sequence[str], context: list[str]) -> tuple[str, Route] | None:
        """The table that a path starts at, and its steps. Each is a key, or a table that the compiler can find."""
        start, route = "", list[ForeignKey]()
        for name in path:
            here = route[-1].target if route else start
            holders = [here] if here else [*context, *(table.name for table in self.data.catalog.tables)]
            key = next((key for holder in holders for key in self._keys_called(holder, name)), None)
            table = self.table(name)
            has_several_ways = (
                key and sum(each.target == key.target for each in self.data.catalog.keys_of(key.target)) > 1
            )
            if table and not (here and has_several_ways):
                start, route = table.name, []
            elif key:
                start, route = start or key.table, [*route, key]
            else:
                return None
        return start, tuple(step_along(self.data, key, upward=True) for key in route)

    def _keys_called(self, table: str, name: str) -> list[ForeignKey]:
        wanted = set(stems(name)) - {"id"}
        keys = self.data.catalog.parent_keys(table)
        return [
            key for key in keys if wanted in (role := set(stems(key.columns[0])) - {"id"}, role | {*stems(key.target)})
        ]

    def _in_table(self, start: str, route: Route, name: str, exact: bool) -> Ref | None:
        table = table_named(self.data.catalog, route[-1].target if route else start)
        column = self.column(table, name) if exact else self._like_column(table, name)
        return Ref(start, route, column.name) if column else None

    def column(self, table: Table, name: str) -> Column | None:
        listed = (each for each in table.columns if self._vocabulary.column_name(table, each) == name.lower())
        alike = (each for each in table.columns if name_key(name) in map(name_key, (each.name, *each.synonyms)))
        return next(listed, None) or next(alike, None)

    def _like_column(self, table: Table, name: str) -> Column | None:
        """As `name` for `tariff_name`, or the other way round."""
        own = set(stems(table.bare_name))
        own = own | {"date", "on", "at", "dt"} if set(stems(name)) - own - {"date"} else own
        wanted = set(stems(name)) - own
        if wanted == {"name"} and (naming := label_columns(self.data, table)):
            return table.column(naming[-1])
        if wanted == {"name"} and (namesake := self.column(table, table.bare_name)):
            return namesake
        if wanted == {"id"} and len(table.primary_key) == 1:
            return table.column(table.primary_key[0])
        keys = [each for each in table.columns if table.is_key(each.name) and {*stems(each.name), "id"} == wanted]
        same = keys or [each for each in table.columns if set(stems(each.name)) - own == wanted]
        holding = [each for each in table.columns if wanted and wanted < set(stems(each.name))]
        found = same or holding
        return found[0] if len(found) == 1 else None

    def _nearby(self, start: str, route: Route, name: str) -> Meaning | None:
        """A column that the model put in the wrong table, or under a name of its own making."""
        table = route[-1].target if route else start
        for key in self.data.catalog.parent_keys(table):
            role = set(content_stems(key.columns[0])) - {"id"}
            rest = " ".join(word for word in name.split("_") if not role.issuperset(stems(word)))
            if role and rest != name.replace("_", " "):
                way = (*route, step_along(self.data, key, upward=True))
                found = self._in_table(start, way, rest or "name", exact=False)
                if found:
                    return found
        others = [other for ring in rings([table], self.data.catalog.keys_of) for other in ring]
        like = self._in_table(start, route, name, exact=False)
        return like or self._first(others, name, exact=True) or self.table(name)

    def _anywhere(self, name: str, context: list[str], exact: bool) -> Ref | None:
        joined = [other for ring in rings(context[:1], self.data.catalog.keys_of) for other in ring]
        return self._first([*context, *joined, *(table.name for table in self.data.catalog.tables)], name, exact)

    def _first(self, tables: Iterable[str], name: str, exact: bool) -> Ref | None:
        return next(filter(None, (self._in_table(table, (), name, exact) for table in dict.fromkeys(tables))), None)


def label_columns(data: Data, table: Table) -> tuple[str, ...]:
    """What people know a row by: its name, or else a text that no two rows share, such as a number plate."""
    texts = (each.name for each in table.columns if each.kind == "text" and not table.is_key(each.name))
    labels = (name for name in texts if (seen := data.profile(table.name, name)).is_unique and not seen.storage)
    return name_columns(data, table) or tuple(islice(labels, 1))


def _wants_date(node: exp.Expr) -> bool:
    parent = node.parent
    if isinstance(
        parent, exp.TsOrDsToDate | exp.TsOrDsToTimestamp | exp.Year | exp.Quarter | exp.Month | exp.Week | exp.Day
    ):
        return True
    bounds = list(parent.iter_expressions())[1:] if isinstance(parent, exp.Predicate) and parent.this is node else []
    return any(isinstance(bound, exp.Literal) and _is_period(bound.name) for bound in bounds)


def _is_period(text: str) -> bool:
    return any(each.said == text for each in find_periods(text, date.today(), despite=~Doubt.NAME))


def _names(tree: exp.Expr) -> Iterator[tuple[exp.Expr, list[str]]]:
    for node in tree.walk(bfs=False, prune=lambda each: isinstance(each, exp.Column | exp.Dot)):
        if parts := name_parts(node):
            yield node, parts
