"""A dashboard as the API gives it."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from sqlagent.charts.columns import unit_of
from sqlagent.core.errors import DatabaseError, SetupError
from sqlagent.core.units import FRACTION
from sqlagent.dashboards import filters
from sqlagent.dashboards.board import Board, Tile
from sqlagent.dashboards.cross_filters import CrossFilter, CrossFiltered
from sqlagent.dashboards.page.chosen_view import drawn_data
from sqlagent.dashboards.running import run_board
from sqlagent.dashboards.spec import PIVOT, FilterSpec, Spec
from sqlagent.expert.team import Team
from sqlagent.language.messages import say


def board_view(team: Team, shown: CrossFiltered, skipped: Mapping[str, str]) -> dict[str, Any]:
    """`skipped` has the reason for each filter that was asked for and left out."""
    board = shown.board
    crossing = CrossFilter(team, board.spec)
    return {
        "title": board.spec.title,
        "tiles": [_tile(tile) | {"points": crossing.points(tile)} for tile in board.tiles],
        "filters": [_filter(team, board, each) for each in board.spec.filters],
        "choices": [asdict(each) for each in shown.choices],
        "skipped": [*skipped.values(), *shown.dropped],
        "skipped_filters": list(skipped),
        "board": drawn_data(shown),
    }


def bad_filters(team: Team, spec: Spec, given: Mapping[str, Any]) -> dict[str, str]:
    """Those that the dashboard cannot take, each with the reason."""
    reasons = {}
    for name, value in given.items():
        try:
            run_board(team, replace(spec, tiles=()), {name: value})
        except DatabaseError:  # no fault of the filter's
            raise
        except SetupError as error:
            reasons[name] = say(spec.title, "board_filter_skipped", name=name, reason=error)
    return reasons


def _tile(tile: Tile) -> dict[str, Any]:
    spec, measures = tile.spec, tile.chart.measures
    return {
        "id": spec.id,
        "title": spec.title,
        "question": spec.question,
        "sql": spec.sql or tile.outcome.sql or "",
        "query": spec.query and spec.query.to_dict(),
        "failed": tile.failed,
        "text": spec.text,
        "last_year": bool(spec.overlay),
        "pivot": spec.display.kind == PIVOT,
        "target": spec.target and {"value": spec.target.value},
        "is_fraction": bool(measures) and unit_of(tile.outcome, measures[0]) == FRACTION,
    }


def _filter(team: Team, board: Board, spec: FilterSpec) -> dict[str, Any]:
    found = filters.unset(spec, team.database)
    codes = {} if isinstance(found, str) else found.column.codes
    return {
        "name": spec.name,
        "kind": spec.kind,
        "options": [filters.for_browser(each) for each in board.options.get(spec.name, ())],
        "value": [filters.for_browser(each) for each in board.values.get(spec.name, ())],
        "rolling": board.rolling.get(spec.name, ""),
        "codes": {str(code): meaning for code, meaning in codes.items()},
    }
