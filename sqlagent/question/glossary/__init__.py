"""A team's terms. Those that are defined in prose are read into SQL where every part of them can be placed."""

from sqlagent.question.glossary.entries import Entry
from sqlagent.question.glossary.glossary import Glossary
from sqlagent.question.glossary.scope import Meaning

__all__ = ["Entry", "Glossary", "Meaning"]
