"""What the reader needs of one database and its knowledge, gathered once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from sqlglot import exp

from sqlagent.agents.schema_text import fitting_tables
from sqlagent.core.catalog import Table
from sqlagent.core.records import Outcome
from sqlagent.db.database import Database
from sqlagent.expert.reading.follow_up import FollowUp
from sqlagent.expert.reading.notes import notes
from sqlagent.expert.reading.outline import outline
from sqlagent.expert.reading.own_lessons import Lesson, own_lessons
from sqlagent.expert.reading.prompt import Prompt, earlier_turn
from sqlagent.expert.reading.reading import Reading
from sqlagent.expert.reading.vocabulary import Vocabulary, plain_name
from sqlagent.expert.standing import standing
from sqlagent.knowledge.records import Figure, Filter, Metric
from sqlagent.language.chart_words import without_chart_words
from sqlagent.linking.linker import Linker
from sqlagent.memory.memory import Memory
from sqlagent.metrics.definitions import Definitions
from sqlagent.question.glossary import Entry, Glossary
from sqlagent.question.phrases import phrases_of
from sqlagent.question.question import MentionFinder, Question
from sqlagent.sql.query import Query

COLUMNS = 90  # in a small model's prompt
_MOST_FIGURES = 12


class Lasting:
    """What every request on one database shares. The start of each prompt is made of it, and so never changes."""

    def __init__(self, data: Database, linker: Linker, glossary: Glossary) -> None:
        self.data, self.linker, self._glossary = data, linker, glossary
        self.names, self.finder = Vocabulary(data.catalog), MentionFinder(glossary)

    def outline(self, tables: Sequence[Table], shares_values: bool) -> str:
        text = outline(tables, self.data, self.names, shares_values)
        figures = ", ".join(plain_name(figure.name) for figure in self._figures)
        return f"{text}\nFigures: {figures}" if figures else text

    @cached_property
    def own_lessons(self) -> list[Lesson]:
        return own_lessons(self.data.catalog.tables, self._figures, self.data, self.names)

    @cached_property
    def _figures(self) -> Sequence[Figure]:
        """Filters are not listed: a small model would apply those that the request does not use."""
        meanings = map(self._glossary.meaning, self._glossary.entries)
        return [each for each in meanings if isinstance(each, Figure)][:_MOST_FIGURES]


@dataclass(frozen=True)
class Setting:
    lasting: Lasting
    glossary: Glossary
    definitions: Definitions
    memory: Memory
    room: int = COLUMNS  # how many a prompt may list
    shares_values: bool = True

    def prepared(self, asked: str, execute: bool, last: Outcome | None = None) -> tuple[Prompt, Reading]:
        """`last` is the answer that the request may go on from."""
        text, data, names = without_chart_words(asked), self.lasting.data, self.lasting.names
        question = self.lasting.finder.read(text)
        defined_as = " ".join(self.glossary.definition(each.what) for each in question.terms)
        grounding = self.lasting.linker.ground(text, defined_as)
        before = self._read_by(last) if last else []
        likeliest = list(dict.fromkeys([*before, *self._named(question), *grounding.focus.tables, *grounding.tables]))
        shown = fitting_tables(data.catalog, likeliest, self.room)
        is_whole = len(shown) == len(data.catalog.tables)
        by_likelihood = [table for table in dict.fromkeys([*likeliest, *shown]) if table in shown]
        prompt = Prompt(
            self.lasting.outline(shown, self.shares_values),
            self.lasting.own_lessons if is_whole else (),
            is_whole,
            self.memory.recall(text, 1) if self.shares_values else (),
            notes(question, self.glossary, names, by_likelihood if self.shares_values else ()),
            text,
        )
        said = f"{last.question} {text}" if last else text
        instructions = standing(self.memory.instructions(), said, self.glossary, [*before, *grounding.focus.tables])
        known = question, likeliest or shown, data, names, self.glossary, self.definitions, instructions, execute
        if not last:
            return prompt, Reading(*known)
        reading = FollowUp(*known, last, may_stay=text != asked)
        return replace(prompt, earlier=earlier_turn(last.question, reading.last_written)), reading

    def supposing(self, terms: Mapping[Entry, Metric | Filter]) -> "Setting":
        """With meanings for prose that code cannot read."""
        glossary = self.glossary.supposing(terms)
        prose = {name: partial(glossary.meaning, entry) for entry in terms for name in entry.names}
        definitions = replace(self.definitions, prose={**self.definitions.prose, **prose})
        return replace(self, glossary=glossary, definitions=definitions)

    def is_plain(self, text: str) -> bool:
        """Whether mentions and small words account for all of it."""
        question = self.lasting.finder.read(without_chart_words(text))
        return phrases_of(question).are_plain

    def _read_by(self, outcome: Outcome) -> list[Table]:
        query = Query(outcome.sql or "", self.lasting.data)
        return list(filter(None, map(query.table_of, query.tree.find_all(exp.Table))))

    def _named(self, question: Question) -> list[Table]:
        names = (place.table for mention in question.names for place in mention.what if not place.column)
        return list(filter(None, map(self.glossary.catalog.table, names)))
