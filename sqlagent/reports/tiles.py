"""One finished result with its place on a dashboard."""

from dataclasses import dataclass

from sqlagent.core.records import Outcome
from sqlagent.reports.charts import Chart


@dataclass(frozen=True)
class Tile:
    title: str
    outcome: Outcome
    chart: Chart
    from_catalog: bool  # otherwise it answers a question that the model proposed
