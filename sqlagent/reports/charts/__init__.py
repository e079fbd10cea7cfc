"""Which display a result gets."""

from sqlagent.core.chart_words import named_kind
from sqlagent.reports.charts.choice import chart_findings, chart_from, choose_chart
from sqlagent.reports.charts.record import KINDS, Chart, Kind
from sqlagent.reports.columns import label_columns

__all__ = ["KINDS", "Chart", "Kind", "chart_findings", "chart_from", "choose_chart", "label_columns", "named_kind"]
