"""Run a dashboard's spec on today's data. No model is involved."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from sqlagent.orchestration.team import Team
from sqlagent.reports.charts import choose_chart
from sqlagent.reports.spec import Spec
from sqlagent.reports.tiles import Board, Tile


def run_board(team: Team, spec: Spec, values: Mapping[str, Any] | None = None) -> Board:
    """`values` sets filters over their defaults."""
    outcomes = [team.expert.run(tile.sql, tile.title) for tile in spec.tiles]
    now = datetime.now().astimezone()
    return Board(spec, tuple(Tile(t, o, choose_chart(o), now) for t, o in zip(spec.tiles, outcomes, strict=True)))
