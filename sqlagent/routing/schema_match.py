"""How much of a request a database accounts for."""

import re
from collections.abc import Collection
from functools import cached_property, lru_cache

from sqlagent.core.catalog import Catalog, Table
from sqlagent.core.words import content_stems, has_chinese, phrase, stems, words
from sqlagent.question.glossary import Entry, Glossary
from sqlagent.question.values import ValueMatch
from sqlagent.routing.similarity import NOUN, VALUE

_ABOUT_ASKING = frozenset(stems("number count total average first last top time year date"))


class Evidence:
    def __init__(self, text: str, glossary: Glossary) -> None:
        self.text, self.glossary, self.catalog = text, glossary, glossary.catalog
        self.names, self.known = _vocabulary(glossary)

    @cached_property
    def values(self) -> list[ValueMatch]:
        return self.glossary.values.find(self.text, self.known)

    @cached_property
    def tables(self) -> list[Table]:
        return list({each.what.name: each.what for each in self.glossary.nouns(self.text)}.values())

    @cached_property
    def terms(self) -> list[Entry]:
        return list(dict.fromkeys(each.what for each in self.glossary.find(self.text)))

    @cached_property
    def share(self) -> float:
        """Of its words, the part that names a table, a column or a term."""
        said = set(content_stems(self.text))
        return len(said & self.known - _ABOUT_ASKING) / max(1, len(said))

    def masked(self, kept: Collection[str], with_values: bool) -> str:
        """The request without what is peculiar to this database, so that it can be likened to any other's."""
        text = re.sub(r"""(?<!\w)(?:'[^']+'|"[^"]+")(?!\w)""", VALUE, self.text)
        for match in self.values if with_values else ():
            if match.exact and not match.phrase.islower():
                text = text.replace(match.phrase, VALUE)
        for name in (name for name in self.names if has_chinese(name) and len(name) > 1):
            text = text.replace(name, NOUN)

        def mask(word: re.Match[str]) -> str:
            terms = set(content_stems(word[0])) - _ABOUT_ASKING
            return NOUN if terms and terms <= self.known and not all(term in kept for term in terms) else word[0]

        return re.sub(rf"{NOUN}(?: ?{NOUN})+", NOUN, re.sub(r"[A-Za-z_]+", mask, text))


def in_their_language(asked: str, english: str, chinese: str) -> str:
    return chinese if has_chinese(asked) else english


def some_tables(catalog: Catalog, most: int = 8) -> list[Table]:
    """Those that the most others are joined to."""
    return sorted(catalog.tables, key=lambda table: -len(catalog.keys_of(table.name)))[:most]


@lru_cache(maxsize=2)
def _vocabulary(glossary: Glossary) -> tuple[list[str], frozenset[str]]:
    names = [name for entry in glossary.entries for name in entry.names]
    for table in glossary.catalog.tables:
        names += [table.bare_name, *table.synonyms]
        names += [name for c in table.columns for name in (c.name, c.label, *c.synonyms, *c.codes.values())]
    spoken = sorted({phrase(name) for name in set(names) if words(name)}, key=lambda name: (-len(name), name))
    return spoken, frozenset(term for name in spoken for term in stems(name))
