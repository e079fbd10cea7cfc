"""Rank a catalog's tables and columns, and a team's notes, by what a question says."""

from collections import defaultdict
from dataclasses import dataclass

from sqlagent.core.catalog import Catalog, Column, Table
from sqlagent.core.words import mentions, stems
from sqlagent.linking.focus import Focus, focus
from sqlagent.linking.values import ValueIndex, ValueMatch
from sqlagent.semantics.knowledge import Filter, Knowledge, Metric, Note

_NEIGHBOUR_SHARE = 0.2
_ASKING = "number count total average name first last top order date year time"  # seldom meant as a value
_VALUE_SCORE = 1.0


@dataclass(frozen=True)
class Links:
    """What a question is about, best first. Columns are written `table.column`."""

    tables: list[str]
    columns: list[str]


@dataclass(frozen=True)
class Grounding:
    """What a prompt needs for one question."""

    tables: list[Table]
    columns: list[tuple[Table, Column]]
    terms: list[Metric | Filter]
    notes: list[Note]
    values: list[ValueMatch]
    focus: Focus


class Linker:
    def __init__(self, catalog: Catalog, knowledge: Knowledge, values: ValueIndex) -> None:
        from sqlagent.linking.keywords import KeywordRetriever

        self.catalog = catalog
        self._knowledge = knowledge
        self._values = values
        self._columns = [(table, column) for table in catalog.tables for column in table.columns]
        names = [*(table.name for table in catalog.tables), *(column.name for _, column in self._columns)]
        self._schema_terms = frozenset(term for name in (*names, _ASKING) for term in stems(name))
        self._table_index = KeywordRetriever([_table_text(table) for table in catalog.tables])
        self._column_index = KeywordRetriever([_column_text(column) for _, column in self._columns])
        self._note_index = KeywordRetriever([note.text for note in knowledge.notes]) if knowledge.notes else None

    def link(self, question: str, limit: int) -> Links:
        found = self.ground(question)
        tables = [table.name for table in found.tables[:limit]]
        return Links(tables, [f"{table.name}.{column.name}" for table, column in found.columns if table.name in tables])

    def ground(self, question: str) -> Grounding:
        terms, notes = self._terms(question), self._notes(question)
        # A definition names columns that the question does not.
        text = " ".join([question, *(term.sql for term in terms), *(note.text for note in notes)])
        column_scores = self._column_index.search(text)
        scores: dict[str, float] = defaultdict(float)
        for position, score in self._table_index.search(text).items():
            table = self.catalog.tables[position]
            named = any(mentions(text, name) for name in (table.name, *table.synonyms))
            scores[table.name] += score * (2 if named else 1)
        values = self._values.find(question, self._schema_terms)
        for name in {match.table for match in values}:
            scores[name] += _VALUE_SCORE
        for name, score in list(scores.items()):
            for key in self.catalog.keys_of(name):
                scores[key.other(name)] += _NEIGHBOUR_SHARE * score / len(self.catalog.keys_of(name))
        columns = sorted(column_scores, key=lambda i: -column_scores[i] - scores[self._columns[i][0].name])
        tables = [found for name in sorted(scores, key=lambda n: -scores[n]) if (found := self.catalog.table(name))]
        ranked = [self._columns[i] for i in columns]
        narrow = focus(text, self.catalog, list(dict.fromkeys([*tables[:30], *self.catalog.tables[:30]])), values)
        return Grounding(tables, ranked, terms, notes, values, narrow)

    def _terms(self, question: str) -> list[Metric | Filter]:
        terms: tuple[Metric | Filter, ...] = (*self._knowledge.metrics, *self._knowledge.filters)
        nouns = [name for table in self.catalog.tables for name in (table.name, *table.synonyms)]

        def uses(name: str) -> bool:  # "sales channels" are channels, and not sales
            return mentions(question, name) and not any(mentions(question, f"{name} {noun}") for noun in nouns)

        return [term for term in terms if any(map(uses, (term.name, *term.synonyms)))]

    def _notes(self, question: str) -> list[Note]:
        """Notes whose title the question uses. A stray shared word would put a wrong rule in the prompt."""
        ranked = [self._knowledge.notes[i] for i in self._note_index.search(question)] if self._note_index else []
        return [note for note in ranked if any(mentions(question, name) for name in _names(note))][:3]


def _names(note: Note) -> list[str]:
    """Its title, and the other names that follow it in brackets."""
    after = note.text.partition(note.title)[2].lstrip("* ")
    others = after[1:].partition(")")[0].split(",") if after.startswith("(") else []
    return [note.title, *others]


def _column_text(column: Column) -> str:
    return " ".join((column.name, column.label, column.description, *column.synonyms, *column.codes.values()))


def _table_text(table: Table) -> str:
    return " ".join((table.name, table.name, table.description, *table.synonyms, *map(_column_text, table.columns)))
