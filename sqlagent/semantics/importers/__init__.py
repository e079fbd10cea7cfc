"""Turn what a team already has into knowledge files."""

from sqlagent.semantics.importers.saving import save
from sqlagent.semantics.importers.sources import read_comments, read_source

__all__ = ["read_comments", "read_source", "save"]
