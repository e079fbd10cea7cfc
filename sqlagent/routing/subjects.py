"""The tables and terms that a request speaks of."""

from functools import cached_property

from sqlagent.core.catalog import Catalog, Table
from sqlagent.question.glossary import Entry, Glossary


class Subjects:
    def __init__(self, text: str, glossary: Glossary) -> None:
        self.text, self.glossary, self.catalog = text, glossary, glossary.catalog

    @cached_property
    def tables(self) -> list[Table]:
        return list({each.what.name: each.what for each in self.glossary.nouns(self.text)}.values())

    @cached_property
    def terms(self) -> list[Entry]:
        return list(dict.fromkeys(each.what for each in self.glossary.find(self.text)))


def some_tables(catalog: Catalog, most: int = 8) -> list[Table]:
    """Those that the most others are joined to."""
    return sorted(catalog.tables, key=lambda table: -len(catalog.keys_of(table.name)))[:most]
