"""Everything that is gathered for one question before the model is asked."""

import re
from dataclasses import dataclass
from functools import cached_property

from sqlagent.core.catalog import Table
from sqlagent.core.words import words
from sqlagent.linking.cues import cues
from sqlagent.linking.linker import Grounding
from sqlagent.semantics.knowledge import Example


@dataclass(frozen=True)
class Brief:
    question: str
    grounding: Grounding
    tables: list[Table]  # those that fit the model's prompt
    confirmed: list[Example]
    embedded: bool
    shares_values: bool
    execute: bool = True

    @cached_property
    def wording(self) -> str:
        """The question with each name of several words made one, so that "phone number of" is no cue to count."""
        text = self.question
        names = [name for _, name in self.grounding.focus.columns] + [term.name for term in self.grounding.terms]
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
