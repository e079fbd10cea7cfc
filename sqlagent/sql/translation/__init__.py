"""Rewrite SQL for another engine, keeping its meaning."""

from sqlagent.sql.translation.dialects import dialect_name
from sqlagent.sql.translation.driver import Translation, translate

__all__ = ["Translation", "dialect_name", "translate"]
