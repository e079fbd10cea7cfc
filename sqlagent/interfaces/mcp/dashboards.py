"""Make a dashboard for an MCP client, with no model, in files whose names the client has no say in."""

from datetime import datetime
from pathlib import Path
from secrets import token_hex

from pydantic import BaseModel, Field

from sqlagent.core.errors import SetupError
from sqlagent.core.records import Status, drain
from sqlagent.core.settings import home
from sqlagent.dashboards.board import Board, Tile
from sqlagent.dashboards.goal_notes import accounted
from sqlagent.dashboards.goal_reading import read_goal
from sqlagent.dashboards.overview import plan_overview
from sqlagent.dashboards.running import run_board
from sqlagent.dashboards.spec import Spec, TileSpec, new_id
from sqlagent.expert.team import Team
from sqlagent.interfaces.mcp.results import Checked, Sharing, Sql, clipped
from sqlagent.results.dashboard import Dashboard

_FINDINGS_ROOM = 1_000  # of one tile


class NewTile(BaseModel):
    title: str = Field(pattern=r"\S", max_length=200)
    sql: Sql


class TileResult(Checked):
    title: str
    status: Status
    chart: str
    row_count: int | None = Field(description="Null if it is not known.")


class SavedDashboard(BaseModel):
    html: str | None = Field(description="The page's path on the user's machine. Null if nothing was written.")
    yaml: str | None = Field(description="The path of its queries, which can be run again on later data.")
    summary: str
    tiles: list[TileResult]
    notes: list[str]


def make(team: Team, sharing: Sharing, title: str, tiles: list[NewTile] | None) -> SavedDashboard:
    if not (title := title.strip()):
        raise SetupError('The title is empty. Give some text, such as "Sales overview".')
    team.prepare()
    board = run_board(team, _written(title, tiles)) if tiles else _planned(team, title)
    told = [_told(tile, sharing, clients_own=bool(tiles)) for tile in board.tiles]
    if tiles and any(tile.failed for tile in board.tiles):
        notes = ["Nothing was written. Mend or drop the tiles that were not answered, and call again."]
        return SavedDashboard(html=None, yaml=None, summary="", tiles=told, notes=notes)
    dashboard, stem = Dashboard(team, board), _new_stem()
    notes = list(board.spec.notes) if sharing.share == "schema" else [*_filtered(board), *dashboard.notes]
    return SavedDashboard(
        html=str(dashboard.save(stem.with_suffix(".html"))),
        yaml=str(dashboard.save(stem.with_suffix(".yaml"))),
        summary=clipped(dashboard.summary, 4_000) if sharing.share == "rows" else "",
        tiles=told,
        notes=[*map(clipped, notes), *sharing.notes],
    )


def _written(title: str, tiles: list[NewTile]) -> Spec:
    specs: list[TileSpec] = []
    for tile in tiles:
        specs.append(TileSpec(new_id(tile.title, specs), tile.title.strip(), tile.sql.strip()))
    return Spec(title, tuple(specs))


def _planned(team: Team, goal: str) -> Board:
    asked = drain(read_goal(team, goal, use_model=False))
    spec = plan_overview(team.database, team.expert.definitions, asked.goal)
    if not spec.tiles:
        raise SetupError("There is nothing to show: the tables have no rows. Load data into the database first.")
    return accounted(asked, run_board(team, spec), team.expert)


def _filtered(board: Board) -> list[str]:
    """The summary's figures hold only under these filters."""
    return [
        f"Filtered by {each.column}: {(' to ' if each.kind == 'date' else ', ').join(map(str, values))}."
        for each in board.spec.filters
        if (values := ["any" if v is None and each.kind == "date" else v for v in board.values.get(each.name, ())])
    ]


def _told(tile: Tile, sharing: Sharing, clients_own: bool) -> TileResult:
    checked, result = sharing.checked(tile.outcome.findings, clients_own, _FINDINGS_ROOM), tile.outcome.result
    return TileResult(
        title=clipped(tile.title),
        status=tile.outcome.status,
        chart=tile.chart.kind,
        row_count=None if tile.failed or result.truncated else len(result.rows),
        findings=checked.findings,
        notes=[*checked.notes, *map(clipped, tile.ignored.values())],
    )


def _new_stem() -> Path:
    folder = home().absolute() / "mcp"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(
            f"Cannot write in {folder}: {error.strerror}. Set SQLAGENT_HOME to a writable folder."
        ) from None
    return folder / f"dashboard-{datetime.now():%Y%m%d-%H%M%S}-{token_hex(4)}"
