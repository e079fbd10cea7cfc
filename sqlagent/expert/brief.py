"""Everything that is gathered for one question before the model is asked."""

import re
from dataclasses import dataclass
from functools import cached_property

from sqlagent.agents.agent import Profile
from sqlagent.core.catalog import Table
from sqlagent.core.words import content_stems, stems, words
from sqlagent.expert.history import History
from sqlagent.knowledge.records import Example, Figure, Filter, Formula, Metric, Note
from sqlagent.language.cues import cues
from sqlagent.linking.linker import Grounding
from sqlagent.metrics.definitions import Term
from sqlagent.question.focus import says
from sqlagent.question.glossary import Glossary
from sqlagent.question.glossary.wording import spelt_out
from sqlagent.question.question import Question
from sqlagent.question.restating import Use
from sqlagent.sql.query import Field


@dataclass(frozen=True)
class Brief:
    question: Question
    uses: list[Use]
    grounding: Grounding
    glossary: Glossary
    notes: list[Note]  # prose for the model to read
    instructions: tuple[str, ...]
    tables: list[Table]  # those that fit the model's prompt
    confirmed: list[Example]
    shares_values: bool
    related: tuple[Note, ...] = ()  # notes that only resemble the question. No check rests on them
    execute: bool = True
    menu: tuple[Profile, ...] = ()  # the agents that a server's model may name in place of SQL
    history: History | None = None

    @property
    def asked(self) -> str:
        return self.question.text

    @cached_property
    def terms(self) -> list[Term]:
        return list(dict.fromkeys(use.meaning for use in self.uses if isinstance(use.meaning, Term)))

    @property
    def figures(self) -> list[Metric | Formula]:
        return [term for term in self.terms if not isinstance(term, Filter)]

    @property
    def metrics(self) -> list[Metric]:
        return [term for term in self.terms if isinstance(term, Metric)]

    @property
    def filters(self) -> list[Use]:
        return [use for use in self.uses if isinstance(use.meaning, Filter)]

    def restored(self, sql: str) -> str:
        """With the values for which the model was given placeholders."""
        return self.history.restored(sql) if self.history else sql

    def definition(self, term: Term) -> str:
        return f"{term.name} means {spelt_out(term, self.glossary.definitions, self.glossary.catalog)}"

    def names_date(self, date: Field) -> bool:
        """To speak of orders is not to name `ordered_at`."""
        column, text = date.column, self.asked
        for use in (use for use in self.uses if isinstance(use.meaning, Figure)):
            text = text.replace(use.name, " ")  # nor do the words of a metric's name name a date
        said = stems(text)
        names = (name for name in (column.name, column.label, *column.synonyms) if says(name, said))
        return any(set(content_stems(name)) - set(stems(date.table.name)) for name in names)

    @cached_property
    def wording(self) -> str:
        """The question with each name of several words made one, so that "phone number of" is no cue to count."""
        text = self.asked
        names = [name for _, name in self.grounding.focus.columns] + [term.name for term in self.terms]
        names += [table.name for table in self.grounding.focus.tables]
        for parts in (words(name) for name in names if len(words(name)) > 1):
            pattern = rf"\b{' '.join(parts)}(?=s?\b)"
            text = re.sub(pattern, lambda found: found[0].replace(" ", "_"), text, flags=re.I)
        for match in self.grounding.values:  # nor is the "Best" of a shop's name a cue to rank
            if not match.phrase.islower() and cues(match.phrase) - {"number"}:
                text = text.replace(match.phrase, "x" * len(match.phrase))
        return text

    @cached_property
    def cues(self) -> frozenset[str]:
        return cues(self.wording)
