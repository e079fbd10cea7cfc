"""The defined terms that a question uses, and which of its filters it denies."""

from dataclasses import dataclass

from sqlagent.knowledge.records import Filter
from sqlagent.language.cues import cues
from sqlagent.language.small_words import continues_list
from sqlagent.question.glossary import Entry, Glossary, Meaning

_WORDS_BEFORE = 4


@dataclass(frozen=True)
class Use:
    """A term, as one question uses it."""

    name: str
    meaning: Meaning | None  # None where its prose could not be read
    entry: Entry | None = None
    denied: bool = False  # only for checking a server's query, and never for writing one


def term_uses(question: str, glossary: Glossary) -> list[Use]:
    uses, done = list[Use](), 0
    for each in glossary.asked(question):
        entry, meaning, gap, done = each.what, glossary.meaning(each.what), question[done : each.start], each.end
        if isinstance(meaning, Filter):
            shares_denial = bool(uses) and uses[-1].denied and continues_list(gap)
            is_denied = "negation" in cues(" ".join(gap.split()[-_WORDS_BEFORE:]))
            uses.append(Use(entry.name, meaning, entry, shares_denial or is_denied))
        elif all(use.entry is not entry for use in uses):
            uses.append(Use(entry.name, meaning, entry))
    return uses
