"""Which display a result gets."""

from sqlagent.charts.choice import chart_findings, chart_from, choose_chart
from sqlagent.charts.columns import label_columns
from sqlagent.charts.record import KINDS, Chart, Kind
from sqlagent.language.chart_words import named_kind

__all__ = ["KINDS", "Chart", "Kind", "chart_findings", "chart_from", "choose_chart", "label_columns", "named_kind"]
