"""A dashboard from its goal and the catalog alone: headline figures, a trend, breakdowns, a table and filters."""

from sqlagent.dashboards.overview.layout import plan_overview

__all__ = ["plan_overview"]
