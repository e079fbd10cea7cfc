"""What the readers of one definition may look up."""

import re
from dataclasses import dataclass
from typing import Protocol

from sqlglot import exp

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.errors import RefusedError
from sqlagent.knowledge.expressions import needs_compiler
from sqlagent.knowledge.records import FiscalYear, Note
from sqlagent.language.name_finder import Mention
from sqlagent.metrics.definitions import Term
from sqlagent.question.glossary.entries import Entry
from sqlagent.question.values import ValueIndex
from sqlagent.sql.data import Data
from sqlagent.sql.guard import guard
from sqlagent.sql.quoting import column_node
from sqlagent.sql.related_rows import upward

Meaning = Term | FiscalYear | Table
CODE = re.compile(r"`+([^`]+)`+")
LEFT_OUT = re.compile(
    r"\b(?:exclud\w+|except|left out|leav\w+ out|ignor\w+|(?:do|does|are|is)(?: not|n't) (?:count|includ)\w*"
    r"|never counts?|not count\w+)\b",
    re.I,
)
_RESTRICTS = re.compile(rf"{LEFT_OUT.pattern}|\b(?:only|must|unless|ha(?:ve|s) to|needs? to|requir\w+)\b", re.I)
_ADDS = re.compile(r"\b(?:also|too|as well|includ\w+)\b", re.I)
_AMENDS = re.compile(
    r"^(?:or|and|but|plus|minus|less)\b|\b(?:now|no longer|deprecated|obsolete|(?:raised|lowered|changed) to"
    r"|(?:since|as of|from) (?:\w+ ){0,2}\d{4}|subtract\w*|deduct\w*|divided? by|multipl(?:y|ied))\b",
    re.I,
)


class Terms(Protocol):
    data: Data
    catalog: Catalog
    values: ValueIndex

    def find(self, text: str) -> list[Mention[Entry]]: ...

    def nouns(self, text: str) -> list[Mention[Table]]: ...

    def meaning(self, entry: Entry) -> Meaning | None: ...


@dataclass(frozen=True)
class Scope:
    terms: Terms
    entry: Entry
    note: Note

    @property
    def catalog(self) -> Catalog:
        return self.terms.catalog

    @property
    def restrictions(self) -> list[str]:
        """The later sentences that narrow the definition. The others only comment on it."""
        return [sentence for sentence in self.entry.sentences[1:] if _RESTRICTS.search(CODE.sub("", sentence))]

    @property
    def additions(self) -> list[str]:
        """The later sentences that may widen it."""
        return [sentence for sentence in self.entry.sentences[1:] if _ADDS.search(LEFT_OUT.sub("", sentence))]

    @property
    def is_amended(self) -> bool:
        """Whether a later sentence changes the first, or says that it is out of date."""
        return any(_AMENDS.search(CODE.sub("x", sentence)) for sentence in self.entry.sentences[1:])

    def table(self, name: str) -> Table:
        table = self.catalog.table(name)
        assert table
        return table

    def others(self, text: str) -> list[Mention[Meaning | None]]:
        """The other terms that a text uses. One that is more than its SQL cannot be built on, and has no meaning."""
        found = (each for each in self.terms.find(text) if each.what.source is not self.entry.source)
        return [Mention(each.start, each.end, self._plain_meaning(each.what)) for each in found]

    def _plain_meaning(self, entry: Entry) -> Meaning | None:
        meaning = self.terms.meaning(entry)
        return None if isinstance(meaning, Term) and needs_compiler(meaning, self.catalog) else meaning

    def code(self, text: str, near: Table | None) -> tuple[Table, exp.Expr] | None:
        """An expression with each column traced to a table, and the table that it is computed over."""
        try:
            select = guard(f"SELECT {text}", self.catalog.dialect)
        except RefusedError:
            return None
        if not isinstance(select, exp.Select) or select.args.get("from_") or len(select.expressions) != 1:
            return None
        columns = [column for column in select.find_all(exp.Column) if column.parent_select is select]
        named = [table for column in columns if (table := self.catalog.table(column.table, column.db))]
        homes = []
        for column in columns:
            likely = [table for table in (*named, near) if table and table.column(column.name)][:1]
            anywhere = [table for table in self.catalog.tables if all(table.column(c.name) for c in columns)]
            owners = [self.catalog.table(column.table, column.db)] if column.table else likely or anywhere
            if len(owners) != 1 or not owners[0] or not (found := owners[0].column(column.name)):
                return None
            homes.append(owners[0])
            column.replace(column_node(found.name, owners[0].bare_name, self.catalog.dialect))
        finest = (t for t in homes if all(upward(self.catalog, t.name, other.name) is not None for other in homes))
        return next(((table, select.expressions[0].unalias()) for table in finest), None)
