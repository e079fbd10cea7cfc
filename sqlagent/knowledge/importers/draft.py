"""What an import has found so far, in the catalog's spelling, and what it left out."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlglot.errors import SqlglotError

from sqlagent.core.catalog import Table
from sqlagent.core.errors import QueryError
from sqlagent.core.joins import ForeignKey, shortest_chains
from sqlagent.core.words import phrase
from sqlagent.knowledge.load import combined
from sqlagent.knowledge.records import (
    ColumnInfo,
    Example,
    Filter,
    Formula,
    Join,
    Knowledge,
    Metric,
    Proposal,
    TableInfo,
)
from sqlagent.sql.data import Data
from sqlagent.sql.guard import guard
from sqlagent.sql.names import check_names
from sqlagent.sql.query import Query
from sqlagent.sql.translation import translate

MISSHAPEN = (KeyError, TypeError, AttributeError, ValueError, RecursionError)
Term = Metric | Formula | Filter


class LeftOut(Exception):
    """One entry cannot be carried over exactly. The message says why."""


@dataclass(frozen=True)
class Logged:
    """A statement of a query log."""

    sql: str
    place: str  # such as "line 12 of past.sql"
    dialect: str
    runs: int = 1


class Draft:
    def __init__(
        self, data: Data | None, dialect: str = "", hidden: Collection[str] = (), as_log: bool = False
    ) -> None:
        self.data, self.hidden = data, hidden
        self.as_log = as_log  # the user said that the queries are a log, whatever they look like
        self.named_dialect = dialect
        self.dialect = dialect or (data.catalog.dialect if data else "")  # of SQL whose source does not say
        self.formats: list[str] = []
        self.left_out: list[str] = []
        self.remarks: list[str] = []
        self.glossary: list[str] = []
        self.log: list[Logged] = []
        self.proposals: list[Proposal] = []
        self._tables: dict[str, dict[str, Any]] = {}
        self._schemas: dict[str, str] = {}
        self._joins: list[Join] = []
        self._named: dict[tuple[bool, str], Term | Example | None] = {}
        self._parts: set[str] = set()  # the figures that are there only for a formula

    @contextmanager
    def entry(self, what: str) -> Iterator[None]:
        """A failure inside costs this entry alone."""
        try:
            yield
        except (LeftOut, QueryError) as error:
            self.leave(what, str(error))
        except SqlglotError:
            self.leave(what, "its SQL cannot be parsed")
        except MISSHAPEN as error:
            self.leave(what, fault(error))

    def leave(self, what: str, why: str) -> None:
        self.left_out.append(text(f"{what}: {why.rstrip('.')}."))

    def table(self, name: str, schema: str = "") -> Table:
        """The catalog's table or, with no database, one that has only a name."""
        found = self._find(name, schema) if self.data else Table(name, ())
        if schema and (first := self._schemas.setdefault(found.name.lower(), schema)).lower() != schema.lower():
            raise LeftOut(f"'{schema}.{name}' cannot be told from '{first}.{name}'; pass a --db that has both")
        return found

    def _find(self, name: str, schema: str) -> Table:
        assert self.data
        catalog = self.data.catalog
        if exact := catalog.table(name, schema):
            return exact
        # A schema that the database lacks is another deployment's name for one that it has.
        known = schema.lower() in {(each.schema or catalog.default_schema).lower() for each in catalog.tables}
        alike = [each for each in catalog.tables if not known and squeezed(each.bare_name) == squeezed(name)]
        if len(alike) != 1:
            problem = "several tables named" if alike else "no table"
            raise LeftOut(f"the database has {problem} '{f'{schema}.' if schema else ''}{name}'")
        return alike[0]

    def column(self, table: Table, name: str, loosely: bool = False) -> str:
        if not self.data:
            return name
        if exact := table.column(name):
            return exact.name
        alike = [each.name for each in table.columns if loosely and squeezed(each.name) == squeezed(name)]
        if len(alike) != 1:
            raise LeftOut(f"the database has no column '{table.name}.{name}'")
        return alike[0]

    def describe_table(self, table: Table, description: Any = "", synonyms: Any = ()) -> None:
        info = self._tables.setdefault(table.name, {"description": "", "synonyms": (), "columns": {}})
        info["synonyms"] = _others(table.bare_name, [*info["synonyms"], *listed(synonyms)])
        if info["description"] and text(description) not in ("", info["description"]):
            self.leave(f"a description of '{table.name}'", "the table is described twice, and the first is kept")
        info["description"] = info["description"] or text(description)

    def describe_column(
        self, table: Table, name: str, description: Any = "", label: Any = "", synonyms: Any = (), **rest: Any
    ) -> None:
        name = self.column(table, name, loosely=True)
        label = next(iter(_others(name, [label])), "")
        info = ColumnInfo(description=text(description), label=label, synonyms=_others(name, listed(synonyms)), **rest)
        self.describe_table(table)
        if info == ColumnInfo():
            return
        columns = self._tables[table.name]["columns"]
        kept = columns[name] = combined(columns.get(name, ColumnInfo()), info)
        says_the_same = info.description in kept.description and info.codes.items() <= kept.codes.items()
        if not says_the_same or info.label not in ("", kept.label) or info.unit not in ("", kept.unit):
            raise LeftOut("it is described twice, and the first is kept")

    def join(self, table: Table, columns: Sequence[str], target: Table, target_columns: Sequence[str]) -> Join:
        if not columns or len(columns) != len(target_columns):
            raise LeftOut("its two sides do not name the same number of columns")
        own = tuple(self.column(table, name) for name in columns)
        theirs = tuple(self.column(target, name) for name in target_columns)
        self._joins.append(Join(table=table.name, columns=own, target=target.name, target_columns=theirs))
        return self._joins[-1]

    def ways(self, start: Table, goal: Table) -> list[list[Join]]:
        """The shortest chains of joins up to `goal`, along those imported and the database's own."""

        def keys_from(name: str) -> list[ForeignKey]:
            known = [*(self.data.catalog.parent_keys(name) if self.data else ()), *self._joins]
            return [ForeignKey(k.table, k.columns, k.target, k.target_columns) for k in known if k.table == name]

        def as_join(key: ForeignKey) -> Join:
            return Join(table=key.table, columns=key.columns, target=key.target, target_columns=key.target_columns)

        return [list(map(as_join, chain)) for _, chain in shortest_chains([start.name], [goal.name], keys_from)]

    def term(self, entry: Term, description: Any, synonyms: Any) -> str:
        """Add it, and give the name that it has here."""
        name = text(entry.name.replace("_", " "))
        about = {"name": name, "description": text(description), "synonyms": _others(entry.name, listed(synonyms))}
        self._add(name, entry.model_copy(update=about))
        return name

    def part(self, figure: Metric | Formula, whole: str) -> str:
        """The name by which a formula can use a figure: that of an equal one, or else its own."""
        wanted = meaning(figure)
        for known in self._named.values():
            if isinstance(known, Metric | Formula) and meaning(known) == wanted:
                return known.name
        name = self.term(figure, f"A part of {whole.replace('_', ' ')}.", ())
        self._parts.add(name)
        return name

    def withdraw_formulas_on(self, name: str, why: str) -> None:
        """A formula names its parts, so it must go when a name is lost or comes to mean something else."""
        for key, entry in self._named.items():
            if isinstance(entry, Formula) and name.casefold() in map(str.casefold, entry.parts):
                self._named[key] = None
                self.leave(f"metric '{entry.name}'", f"it needs '{name}', which {why}")
                self.withdraw_formulas_on(entry.name, "is left out")

    def example(self, question: Any, sql: Any, dialect: str) -> None:
        if not (text(question) and text(sql)):
            raise LeftOut(f"it has no {'SQL' if text(question) else 'question'}")
        sql = sql.replace("\r\n", "\n").strip().rstrip("; \n")
        guard(sql, dialect or ("sqlite" if "`" in sql else "duckdb"))
        sql = self.translated(sql, dialect)
        if self.data and (faults := check_names(Query(sql, self.data))):
            raise LeftOut(faults[0].message)
        self._add(text(question), Example(question=text(question), sql=sql))

    def _add(self, name: str, entry: Term | Example) -> None:
        key = (isinstance(entry, Example), name.casefold())
        if self._named.setdefault(key, entry) != entry:
            self._named[key] = None
            if not isinstance(entry, Example):
                self.withdraw_formulas_on(name, "is left out")
            raise LeftOut("it is defined more than once, in different ways, so none is kept")

    def translated(self, sql: str, dialect: str) -> str:
        if not self.data or dialect == self.data.catalog.dialect:
            return sql
        translation = translate(sql, dialect, self.data.catalog.dialect, self.data)
        if doubts := [finding.message for finding in translation.findings if finding.severity != "info"]:
            raise LeftOut(f"its SQL cannot be translated exactly. {doubts[0]}")
        return translation.sql

    @property
    def is_empty(self) -> bool:
        return not self.glossary and self.knowledge() == Knowledge()

    def knowledge(self) -> Knowledge:
        entries = self._needed()
        return Knowledge(
            tables={name: TableInfo(**info) for name, info in self._tables.items() if any(info.values())},
            joins=tuple(dict.fromkeys(self._joins)),
            metrics=tuple(each for each in entries if isinstance(each, Metric)),
            formulas=tuple(each for each in entries if isinstance(each, Formula)),
            filters=tuple(each for each in entries if isinstance(each, Filter)),
            examples=tuple(each for each in entries if isinstance(each, Example)),
            proposals=tuple(self.proposals),
        )

    def _needed(self) -> list[Term | Example]:
        """All but the parts of formulas that were left out. A part is always added before what uses it."""
        unused, needed = set(self._parts), []
        for entry in reversed(self._named.values()):
            if entry is None or (isinstance(entry, Metric | Formula) and entry.name in unused):
                continue
            needed.append(entry)
            if isinstance(entry, Formula):
                unused -= set(entry.parts)
        return needed[::-1]


def meaning(term: Term) -> dict[str, Any]:
    """What it computes, without the words about it."""
    return term.model_dump(exclude={"name", "synonyms", "description", "unit", "format", "better"})


def fault(error: Exception) -> str:
    return f"the key {error} is missing" if isinstance(error, KeyError) else "a value has the wrong shape"


def text(value: Any) -> str:
    """A plain value on one line."""
    if isinstance(value, dict | list):
        raise TypeError("not a plain value")
    return "" if value is None else " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(value)).split())


def listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value] if value else []


def is_true(value: Any) -> bool:
    return text(value).lower() in ("true", "yes")


def squeezed(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def _others(name: str, names: Iterable[Any]) -> tuple[str, ...]:
    """The names that say something that `name` does not."""
    seen = {"", name.casefold(), phrase(name).casefold(), name.replace("_", " ").casefold()}
    return tuple(dict.fromkeys(each for each in map(text, names) if each.casefold() not in seen))
