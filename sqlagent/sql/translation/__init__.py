"""Rewrite SQL for another engine, keeping its meaning."""

from sqlagent.sql.translation.dialects import dialect_name, dialect_title
from sqlagent.sql.translation.driver import Translation, left_in, parse, translate

__all__ = ["Translation", "dialect_name", "dialect_title", "left_in", "parse", "translate"]
