"""Rank a catalog's tables and columns for a question."""

from sqlagent.linking.retrieval.ranking import Ranking
from sqlagent.linking.retrieval.retriever import Retriever

__all__ = ["Ranking", "Retriever"]
