"""A team's terms. Those that are defined in prose are read into SQL where every part of them can be placed."""

from sqlagent.linking.glossary.entries import Entry
from sqlagent.linking.glossary.glossary import Glossary
from sqlagent.linking.glossary.scope import Meaning

__all__ = ["Entry", "Glossary", "Meaning"]
