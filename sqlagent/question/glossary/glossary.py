"""Find a question's terms, and give each one's meaning."""

import re
import threading
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from datetime import date
from functools import cached_property
from typing import Any

from sqlagent.core.catalog import Table
from sqlagent.core.errors import QueryError
from sqlagent.core.words import content_stems, stems, words
from sqlagent.knowledge.records import Figure, Filter, FiscalYear, Formula, Knowledge, Metric, Note
from sqlagent.language.cues import cues
from sqlagent.language.name_finder import Mention, Names, name_key
from sqlagent.metrics.definitions import Definitions, Term
from sqlagent.question.glossary.conditions import read_filter
from sqlagent.question.glossary.entries import FISCAL_NAMES, Entry, entries
from sqlagent.question.glossary.figures import read_metric
from sqlagent.question.glossary.fiscal import read_fiscal_year
from sqlagent.question.glossary.scope import Meaning, Scope
from sqlagent.question.glossary.wording import spelt_out
from sqlagent.question.values import ValueIndex
from sqlagent.sql.data import Data
from sqlagent.sql.related_rows import opposite

_INCOME = ("revenue", "sales", "turnover")
# How a definition in prose may speak of that metric. In a question, these are for the model to read.
_PAYING = ("spend", "spent", "spending", "bring in", "brings in", "brought in", "grossing", "grossed", "money")
_JOB = re.compile(r" (?:rep|representative|agent|person|people|manager|team|staff|support|tax)s?\b", re.I)
_ONE_ROW = re.compile(
    r"(?:(?:one|an?|each|any|the same as|same as|another word for|single|row|record|in|of|the) )*(.+?)(?: table"
    r"| row| record)?\W*",
    re.I,
)


class Glossary:
    def __init__(self, knowledge: Knowledge, data: Data, values: ValueIndex, lessons: tuple[Note, ...] = ()) -> None:
        self.data, self.catalog, self.values, self.lessons = data, data.catalog, values, lessons
        self.entries = list(entries(knowledge, lessons))
        self.definitions = Definitions(knowledge)
        self._meanings: dict[tuple[Entry, date], Meaning | None] = {}  # "the last 90 days" move
        self.supposed: Mapping[Entry, Meaning] = {}
        self._reading = threading.RLock()  # another thread must not take a definition that is being read for unreadable

    @cached_property
    def _names(self) -> Names[Entry]:
        named = [(name, entry) for entry in self.entries for name in entry.names]
        income = next((entry for name, entry in named if name.lower() in _INCOME), None)
        taken = frozenset().union(*(table.terms for table in self.catalog.tables)) if income else frozenset()
        return Names([*named, *((word, income) for word in _PAYING if income and stems(word)[0] not in taken)])

    @cached_property
    def _tables(self) -> Names[Table]:
        tables = self.catalog.tables
        named = [(name, table) for table in tables for name in (table.bare_name, *table.synonyms)]
        own = Names(named)
        for entry in (entry for entry in self.entries if len(entry.sentences) == 1 and not entry.rest_of):
            if (said := _ONE_ROW.fullmatch(entry.sentences[0])) and (table := own.get(said[1])):
                named += [(name, table) for name in entry.names]
        return Names(named)

    @cached_property
    def _adjectives(self) -> Names[Entry]:
        """The "open" of "open order"."""
        long = ((name, entry) for entry in self.entries for name in entry.names if " " in name)
        return Names((name.rpartition(" ")[0], entry) for name, entry in long)

    @property
    def fiscal_year(self) -> FiscalYear | None:
        meanings = (self.meaning(entry) for entry in self.entries if FISCAL_NAMES[0] in entry.names)
        return next((each for each in meanings if isinstance(each, FiscalYear)), None)

    def nouns(self, text: str) -> list[Mention[Table]]:
        return self._tables.find(text)

    def asked(self, question: str) -> list[Mention[Entry]]:
        """A question's terms. A word within a stored name, such as a title, is none."""
        found = self.meant(question)
        values = self.values.find(question, frozenset()) if found else []
        spans = [
            (at := question.find(v.phrase), at + len(v.phrase)) for v in values if v.exact and not v.phrase.islower()
        ]
        return [
            each for each in found if not any(each.overlaps(*s) and s[1] - s[0] > each.end - each.start for s in spans)
        ]

    def meant(self, question: str) -> list[Mention[Entry]]:
        """The terms that a question names, apart from those that it uses as plain words."""
        return [each for each in self.find(question) if not self._is_plain_english(each, question)]

    def find(self, text: str) -> list[Mention[Entry]]:
        if not self.entries:
            return []
        nouns, whole = self.nouns(text), self._names.find(text)
        found = [each for each in whole if not self._is_part_of_name(each, text, nouns)]
        spoken: list[Mention[Any]] = [*whole, *nouns]
        for each in self._adjectives.find(text):
            if not any(other.overlaps(each.start, each.end) for other in spoken) and self._describes(each, text, nouns):
                found.append(each)
        return sorted(found, key=lambda each: each.start)

    def meaning(self, entry: Entry) -> Meaning | None:
        """None where prose cannot be read with certainty."""
        if not isinstance(entry.source, Note):
            return entry.source
        key = (entry, date.today())
        with self._reading:
            if key not in self._meanings:
                self._meanings[key] = None  # a definition may lead back to itself
                with suppress(QueryError):
                    self._meanings[key] = self._read(entry, entry.source)
            return self._meanings[key] or self.supposed.get(entry)

    def supposing(self, meanings: Mapping[Entry, Meaning]) -> "Glossary":
        """A glossary in which some prose that code cannot read has these meanings."""
        other = copy(self)
        other.supposed = {**self.supposed, **meanings}
        return other

    def is_unread(self, entry: Entry) -> bool:
        """Prose under a table's name defines nothing."""
        is_table = any(stems(entry.name) == stems(table.bare_name) for table in self.catalog.tables)
        return self.meaning(entry) is None and not is_table

    def definition(self, entry: Entry) -> str:
        """As SQL where it is known, and otherwise in the team's words."""
        meaning = self.meaning(entry)
        if isinstance(meaning, Term):
            return spelt_out(meaning, self.definitions, self.catalog)
        if isinstance(meaning, FiscalYear):
            return f"it starts in month {meaning.starts}, and has the number of the year of its {meaning.named_for}"
        return meaning.name if meaning else " ".join(entry.sentences)

    def home(self, figure: Metric | Formula) -> Metric:
        """The metric whose table and date stand for a figure's in a model's SQL: for a formula, its first part."""
        first = self.definitions.parts(figure)[0]
        return first.model_copy(update={"time": figure.time or first.time})

    def _read(self, entry: Entry, note: Note) -> Meaning | None:
        if entry.rest_of:
            other = self.meaning(entry.rest_of)
            if not isinstance(other, Filter):
                return None
            rest = opposite(other.sql, self.catalog)
            return Filter(name=entry.name, description=f"all but {other.name}", table=other.table, sql=rest)
        if not entry.sentences:
            return None
        if FISCAL_NAMES[0] in entry.names:
            return read_fiscal_year(" ".join(entry.sentences))
        alias = _ONE_ROW.fullmatch(entry.sentences[0]) if len(entry.sentences) == 1 else None
        if alias and (table := self._tables.get(alias[1])):
            return table
        scope = Scope(self, entry, note)
        return None if scope.is_amended else read_metric(scope) or read_filter(scope)

    def _is_plain_english(self, found: Mention[Entry], question: str) -> bool:
        """As in "the total duration" and "top 3", whatever the team means by those words."""
        said, after = question[found.start : found.end], question[found.end :]
        is_own_name = name_key(said) in map(name_key, found.what.names)
        if not is_own_name and name_key(said) in map(name_key, _PAYING):
            return True
        following = re.match(r" (?!last|this)(\w+)", after)
        if " " in said or not following or not cues(said) or self.nouns(following[1]) or self.find(following[1]):
            return False
        return bool(content_stems(following[1])) and not re.fullmatch(r"\d{4}", following[1])

    def _is_part_of_name(self, found: Mention[Entry], text: str, nouns: list[Mention[Table]]) -> bool:
        """ "Sales channels" are channels and not sales, and "order items" are not orders."""
        if any(
            noun.overlaps(found.start, found.end) and noun.end - noun.start > found.end - found.start for noun in nouns
        ):
            return True
        leads = _JOB.match(text, found.end) or any(
            noun.start == found.end + 1 and text[found.end] == " " for noun in nouns
        )
        return bool(leads) and isinstance(self.meaning(found.what), Figure)

    def _describes(self, found: Mention[Entry], text: str, nouns: list[Mention[Table]]) -> bool:
        """Whether a term's first words stand for it, as in "orders that are open"."""
        meaning, said = self.meaning(found.what), text[found.start : found.end]
        if not isinstance(meaning, Filter):
            return False
        heads = {name_key(name.split()[-1]) for name in found.what.names}
        own = [noun for noun in nouns if noun.what.name.lower() == meaning.table.lower()]
        before_noun = found.end + 1 in [each.start for each in own] + [each.start for each in self._names.find(text)]
        predicate = re.search(r"\b(are|is|were|was)( still| not)? $", text[: found.start]) and (
            own or heads & set(map(name_key, words(text)))
        )
        following = name_key(" ".join(text[found.end :].split()[:1]))
        return bool(before_noun or predicate or following in heads or (said.isupper() and len(said) > 2))
