"""What the reader needs of one database and its knowledge, gathered once."""

from collections.abc import Sequence
from functools import cached_property

from sqlagent.agents.schema_text import fitting_tables
from sqlagent.core.catalog import Table
from sqlagent.db.database import Database
from sqlagent.expert.reading.notes import notes
from sqlagent.expert.reading.outline import outline
from sqlagent.expert.reading.own_lessons import Lesson, own_lessons
from sqlagent.expert.reading.prompt import Prompt
from sqlagent.expert.reading.reading import Reading
from sqlagent.expert.reading.vocabulary import Vocabulary, plain_name
from sqlagent.expert.standing import standing
from sqlagent.knowledge.records import Figure
from sqlagent.linking.linker import Linker
from sqlagent.memory.memory import Memory
from sqlagent.metrics.definitions import Definitions
from sqlagent.question.glossary import Glossary
from sqlagent.question.question import MentionFinder, Question

_MOST_FIGURES = 12


class Setting:
    def __init__(self, data: Database, linker: Linker, glossary: Glossary, definitions: Definitions) -> None:
        self.glossary = glossary
        self._data, self._linker, self._definitions = data, linker, definitions
        self._names, self._finder = Vocabulary(data.catalog), MentionFinder(glossary)

    def prepared(self, text: str, memory: Memory, room: int, execute: bool) -> tuple[Prompt, Reading]:
        """`room` is the number of columns that the prompt may list."""
        question, catalog = self._finder.read(text), self._data.catalog
        grounding = self._linker.ground(text, " ".join(self.glossary.definition(each.what) for each in question.terms))
        likeliest = list(dict.fromkeys([*self._named(question), *grounding.focus.tables, *grounding.tables]))
        shown = fitting_tables(catalog, likeliest, room)
        is_whole = len(shown) == len(catalog.tables)
        prompt = Prompt(
            self._outline(shown),
            self._own_lessons if is_whole else (),
            is_whole,
            memory.recall(text, 1),
            notes(question, self.glossary, self._names, shown),
            text,
        )
        instructions = standing(memory.instructions(), text, self.glossary, grounding.focus.tables)
        tables = likeliest or shown
        return prompt, Reading(
            question, tables, self._data, self._names, self.glossary, self._definitions, instructions, execute
        )

    def _named(self, question: Question) -> list[Table]:
        names = (place.table for mention in question.names for place in mention.what if not place.column)
        return list(filter(None, map(self._data.catalog.table, names)))

    def _outline(self, tables: Sequence[Table]) -> str:
        text = outline(tables, self._data, self._names)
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
