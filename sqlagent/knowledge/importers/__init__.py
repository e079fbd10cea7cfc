"""Turn what a team already has into knowledge files."""

from sqlagent.knowledge.importers.saving import save
from sqlagent.knowledge.importers.sources import read_comments, read_source

__all__ = ["read_comments", "read_source", "save"]
