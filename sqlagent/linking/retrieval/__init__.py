"""Rank a catalog's tables and columns, and a team's notes and examples, for a question."""

from sqlagent.linking.retrieval.ranking import Ranking, Related, Sources
from sqlagent.linking.retrieval.retriever import Retriever

__all__ = ["Ranking", "Related", "Retriever", "Sources"]
