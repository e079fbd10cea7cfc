"""What the reader needs of one database and its knowledge, gathered once."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from sqlglot import exp

from sqlagent.agents.schema_text import fitting_tables
from sqlagent.core.catalog import Table
from sqlagent.core.records import Outcome
from sqlagent.db.database import Database
from sqlagent.expert.reading.follow_up import FollowUp
from sqlagent.expert.reading.notes import notes
from sqlagent.expert.reading.outline import outline
from sqlagent.expert.reading.own_lessons import Lesson, own_lessons
from sqlagent.expert.reading.plain import plain_lines
from sqlagent.expert.reading.prompt import Prompt, earlier_turn
from sqlagent.expert.reading.reading import Reading
from sqlagent.expert.reading.vocabulary import Vocabulary, plain_name
from sqlagent.expert.standing import standing
from sqlagent.knowledge.records import Figure
from sqlagent.language.chart_words import without_chart_words
from sqlagent.linking.linker import Linker
from sqlagent.memory.memory import Memory
from sqlagent.metrics.definitions import Definitions
from sqlagent.question.glossary import Glossary
from sqlagent.question.question import MentionFinder, Question
from sqlagent.sql.query import Query

_MOST_FIGURES = 12


class Setting:
    def __init__(self, data: Database, linker: Linker, glossary: Glossary, definitions: Definitions) -> None:
        self.glossary = glossary
        self._data, self._linker, self._definitions = data, linker, definitions
        self._names, self.finder = Vocabulary(data.catalog), MentionFinder(glossary)

    def prepared(
        self,
        asked: str,
        memory: Memory,
        room: int,
        execute: bool,
        last: Outcome | None = None,
        shares_values: bool = True,
    ) -> tuple[Prompt, Reading]:
        """`room` is the number of columns that the prompt may list, and `last` the answer that it may go on from."""
        text = without_chart_words(asked)
        question, catalog = self.finder.read(text), self._data.catalog
        grounding = self._linker.ground(text, " ".join(self.glossary.definition(each.what) for each in question.terms))
        before = self._read_by(last) if last else []
        likeliest = list(dict.fromkeys([*before, *self._named(question), *grounding.focus.tables, *grounding.tables]))
        shown = fitting_tables(catalog, likeliest, room)
        is_whole = len(shown) == len(catalog.tables)
        prompt = Prompt(
            self._outline(shown, shares_values),
            self._own_lessons if is_whole else (),
            is_whole,
            memory.recall(text, 1),
            notes(question, self.glossary, self._names, shown if shares_values else ()),
            text,
        )
        said = f"{last.question} {text}" if last else text
        instructions = standing(memory.instructions(), said, self.glossary, [*before, *grounding.focus.tables])
        known = question, likeliest or shown, self._data, self._names, self.glossary, self._definitions
        if not last:
            return prompt, Reading(*known, instructions, execute)
        reading = FollowUp(*known, instructions, execute, last, may_stay=text != asked)
        return replace(prompt, earlier=earlier_turn(last.question, reading.last_written)), reading

    def is_plain(self, text: str) -> bool:
        """Whether mentions and small words account for all of it."""
        return bool(plain_lines(self.finder.read(without_chart_words(text)), self.glossary, self._names))

    def _read_by(self, outcome: Outcome) -> list[Table]:
        query = Query(outcome.sql or "", self._data)
        return list(filter(None, map(query.table_of, query.tree.find_all(exp.Table))))

    def _named(self, question: Question) -> list[Table]:
        names = (place.table for mention in question.names for place in mention.what if not place.column)
        return list(filter(None, map(self._data.catalog.table, names)))

    def _outline(self, tables: Sequence[Table], shares_values: bool) -> str:
        text = outline(tables, self._data, self._names, shares_values)
        figures = ", ".join(plain_name(figure.name) for figure in self._figures)
        return f"{text}\nFigures: {figures}" if figures else text

    @cached_property
    def _figures(self) -> Sequence[Figure]:
        """Filters are not listed: a small model would apply those that the request does not use."""
        meanings = map(self.glossary.meaning, self.glossary.entries)
        return [each for each in meanings if isinstance(each, Figure)][:_MOST_FIGURES]

    @cached_property
    def _own_lessons(self) -> list[Lesson]:
        return own_lessons(self._data.catalog.tables, self._figures, self._data, self._names)
