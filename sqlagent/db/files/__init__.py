"""Data files, folders of them and DataFrames, loaded into a DuckDB database of our own."""

from sqlagent.db.files.paths import is_file_source
from sqlagent.db.files.source import FileSource

__all__ = ["FileSource", "is_file_source"]
