"""Mend a query in code, from the catalog and the data."""

from sqlagent.sql.repairs.driver import Repaired, complete_joins, repair

__all__ = ["Repaired", "complete_joins", "repair"]
