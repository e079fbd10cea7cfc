"""Several sources as the schemas of one catalog, whose SQL is DuckDB's."""

from sqlagent.db.several.sources import SeveralSources, is_several

__all__ = ["SeveralSources", "is_several"]
