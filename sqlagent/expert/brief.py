"""Everything that is gathered for one question before the model is asked."""

import re
from dataclasses import dataclass
from functools import cached_property

from sqlagent.agents.agent import Profile
from sqlagent.core.catalog import Table
from sqlagent.core.words import content_stems, stems, words
from sqlagent.expert.history import History
from sqlagent.knowledge.records import Example, Filter, Formula, Metric, Note
from sqlagent.language.cues import cues
from sqlagent.linking.linker import Grounding
from sqlagent.metrics.definitions import Term
from sqlagent.question.focus import says
from sqlagent.question.glossary import Glossary
from sqlagent.question.glossary.wording import spelt_out
from sqlagent.question.restating import Restated, Use
from sqlagent.sql.query import Field


@dataclass(frozen=True)
class Brief:
    asked: str
    restated: Restated
    grounding: Grounding
    glossary: Glossary
    notes: list[Note]  # prose for the model to read
    instructions: tuple[str, ...]
    tables: list[Table]  # those that fit the model's prompt
    confirmed: list[Example]
    embedded: bool
    shares_values: bool
    unread: tuple[str, ...] = ()  # instructions that would narrow these tables, had code been able to read them
    execute: bool = True
    menu: tuple[Profile, ...] = ()  # the agents that a server's model may name in place of SQL
    history: History | None = None  # for a capable model alone

    @property
    def question(self) -> str:
        """As the model gets it."""
        return self.restated.text

    @cached_property
    def terms(self) -> list[Term]:
        return list(dict.fromkeys(use.meaning for use in self.restated.uses if isinstance(use.meaning, Term)))

    @property
    def figures(self) -> list[Metric | Formula]:
        return [term for term in self.terms if not isinstance(term, Filter)]

    @property
    def metrics(self) -> list[Metric]:
        return [term for term in self.terms if isinstance(term, Metric)]

    @property
    def filters(self) -> list[Use]:
        return [use for use in self.restated.uses if isinstance(use.meaning, Filter)]

    @property
    def applies_filters(self) -> bool:
        """Whether code adds the filters to a query that was written freely. In a share, only some rows meet them."""
        return self.embedded and not self.restated.is_partial and "percentage" not in self.cues

    @property
    def has_prose(self) -> bool:
        """Whether the question turns on a definition that code could not read."""
        return any(use.meaning is None and not self.names_a_table(use) for use in self.restated.uses)

    def definition(self, term: Term) -> str:
        return f"{term.name} means {spelt_out(term, self.glossary.definitions, self.glossary.catalog)}"

    def names_date(self, date: Field) -> bool:
        """To speak of orders is not to name `ordered_at`."""
        column, said = date.column, stems(self.restated.without_metrics)
        names = (name for name in (column.name, column.label, *column.synonyms) if says(name, said))
        return any(set(content_stems(name)) - set(stems(date.table.name)) for name in names)

    def names_a_table(self, use: Use) -> bool:
        """Prose under a table's name describes it, and defines nothing."""
        return any(stems(use.name) == stems(table.bare_name) for table in self.grounding.focus.tables)

    @cached_property
    def wording(self) -> str:
        """The question with each name of several words made one, so that "phone number of" is no cue to count."""
        text = self.question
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
