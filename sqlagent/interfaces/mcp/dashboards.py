"""Make a dashboard for an MCP client, with no model, and tell it what `share` allows of the result."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from mcp.types import CallToolResult, TextContent
from pydantic import Field

from sqlagent.core.cells import is_number
from sqlagent.core.errors import SetupError
from sqlagent.core.records import Status, drain
from sqlagent.core.words import has_chinese
from sqlagent.dashboards.board import Board, Tile
from sqlagent.dashboards.goal_notes import accounted
from sqlagent.dashboards.goal_reading import read_goal
from sqlagent.dashboards.overview import plan_overview
from sqlagent.dashboards.running import run_board
from sqlagent.dashboards.spec import PIVOT
from sqlagent.expert.team import Team
from sqlagent.interfaces.mcp.doors import Saved
from sqlagent.interfaces.mcp.results import Checked, Sharing, clipped
from sqlagent.interfaces.mcp.tiles import NewFilter, NewTile, written_spec
from sqlagent.language.messages import say
from sqlagent.results.dashboard import Dashboard
from sqlagent.review.team import logged_board

_FINDINGS_ROOM = 1_000  # of one tile
_NOT_WRITTEN = "Nothing was written. Mend or drop the tiles that were not answered, and call again."
_NO_CHANGE = (
    "No change is shown. `compare` needs a tile of one figure with no days in its SQL, a date filter that reaches "
    "it, and data for the earlier period."
)
_NO_PIVOT = "It is shown as a plain table. A pivot needs two breakdowns and a figure, with one row for each cell."
_FILTER_NOTES = (
    "The dashboard has notes on its filters, such as a default that no row has. They may quote stored values, so "
    "share=schema withholds them. Ask the user to read them."
)


class TileResult(Checked):
    title: str
    status: Status
    chart: str
    row_count: int | None = Field(description="Null if it is not known.")


class SavedDashboard(Saved):
    summary: str
    tiles: list[TileResult]
    notes: list[str]


def make(
    team: Team,
    sharing: Sharing,
    title: str,
    tiles: Sequence[NewTile],
    filters: Sequence[NewFilter],
    save: Callable[[Dashboard], Saved],
) -> SavedDashboard:
    title = title.strip()
    if not title:
        raise SetupError('The title is empty. Give some text, such as "Sales overview".')
    if filters and not tiles:
        raise SetupError('filters need tiles. Give tiles too, or name the rows in the title: "Sales in 2025".')
    team.prepare()
    if tiles:
        board = logged_board(team, title, lambda: run_board(team, written_spec(title, tiles, filters, team.database)))
    else:
        board = logged_board(team, title, lambda: _planned(team, sharing, title))
    clients_own = bool(tiles) and _is_filtered_as_written(board)
    told = [_told(tile, sharing, clients_own) for tile in board.tiles]
    unused = [*_unused_keys(tiles), *_unused_values(tiles)]
    if tiles and any(tile.failed for tile in board.tiles):
        return SavedDashboard(summary="", tiles=told, notes=[_NOT_WRITTEN, *unused])
    dashboard = Dashboard(team, board)
    return SavedDashboard(
        **dict(save(dashboard)),
        summary=clipped(dashboard.summary, 4_000) if sharing.share == "rows" else "",
        tiles=told,
        notes=[*map(sharing.note, _notes(board, sharing)), *unused, *sharing.notes],
    )


def as_result(made: SavedDashboard) -> CallToolResult:
    """An error if nothing was saved. It still has each tile's findings, for the client to mend them by."""
    text = TextContent(type="text", text=made.model_dump_json(indent=2))
    is_saved = bool(made.url or made.html)
    return CallToolResult(content=[text], structured_content=made.model_dump(mode="json"), is_error=not is_saved)


def _planned(team: Team, sharing: Sharing, goal: str) -> Board:
    asked = drain(read_goal(team, goal, use_model=False))
    spec = plan_overview(team.database, team.expert.definitions, asked.goal)
    if not spec.tiles:
        raise SetupError("There is nothing to show: the tables have no rows. Load data into the database first.")
    board = run_board(team, spec)
    if sharing.share == "schema":
        board = board.with_tiles([_without_values(tile, sharing) if tile.failed else tile for tile in board.tiles])
    return accounted(asked, board, team.expert)


def _without_values(failed: Tile, sharing: Sharing) -> Tile:
    """Its title and its error go into the dashboard's notes, which the client reads."""
    findings = sharing.checked(failed.outcome.findings, sql_is_shown=False).findings
    return replace(failed, outcome=replace(failed.outcome, findings=tuple(findings)), period="")


def _is_filtered_as_written(board: Board) -> bool:
    """A category's default is put in its stored spelling, and then the tiles' SQL holds a stored value."""
    categories = (each for each in board.spec.filters if each.kind == "category")
    return all(
        value is None or str(value) in each.default for each in categories for value in board.values.get(each.name, ())
    )


def _notes(board: Board, sharing: Sharing) -> list[str]:
    if sharing.share != "schema":
        return [*_filtered(board), *_without_near_figures(board)]
    has_more = len(board.notes) > len(board.spec.notes)
    return [*board.spec.notes, _FILTER_NOTES] if has_more else list(board.spec.notes)


def _without_near_figures(board: Board) -> list[str]:
    """The number nearest to a default is one row's figure, such as someone's pay, and mends no spelling."""
    chinese = has_chinese(board.spec.title)
    figures = (value for values in board.options.values() for value in values if is_number(value))
    notes = list(board.notes)
    for figure in figures:
        hint = say(chinese, "board_near_value", value=str(figure))
        notes = [note.removesuffix(hint) for note in notes]
    return notes


def _filtered(board: Board) -> list[str]:
    """The summary's figures hold only under these filters."""
    notes = []
    for each in board.spec.filters:
        values = board.values.get(each.name)
        if values and each.kind == "date":
            notes.append(f"Filtered by {each.column}: {' to '.join(day or 'any' for day in values)}.")
        elif values:
            notes.append(f"Filtered by {each.column}: {', '.join(map(str, values))}.")
    return notes


def _unused_keys(tiles: Sequence[NewTile]) -> list[str]:
    keys = dict.fromkeys(key for tile in tiles for key in tile.model_extra or ())
    known = ", ".join(NewTile.model_fields)
    return [clipped(f"A tile has only {known}. These were not used: {', '.join(keys)}.")] if keys else []


def _unused_values(tiles: Sequence[NewTile]) -> list[str]:
    return [
        clipped(f"The {key} of the tile {tile.title!r} was ignored. {why}.")
        for tile in tiles
        for key, why in tile.ignored.items()
    ]


def _told(tile: Tile, sharing: Sharing, clients_own: bool) -> TileResult:
    outcome, shares_values = tile.outcome, sharing.share != "schema"
    # A period that code chose for the tile is the last one in the data.
    checked = sharing.checked(outcome.findings, clients_own and not tile.period, _FINDINGS_ROOM)
    notes = [why if shares_values else f"It ignores the filter {name}." for name, why in tile.ignored.items()]
    if outcome.choices and tile.spec.query:
        notes.append(f"In place of the unclear name, write one of: {'; '.join(outcome.choices)}.")
    if clients_own and tile.spec.compare and not tile.change and not tile.failed:
        notes.append(_NO_CHANGE)
    lacks_its_pivot = tile.kind == PIVOT and not tile.table.pivot
    if lacks_its_pivot and outcome.result.rows:
        notes += tile.table.notes if shares_values else [_NO_PIVOT]
    is_counted = not (tile.failed or tile.spec.text or outcome.result.truncated)
    return TileResult(
        title=clipped(tile.title if shares_values else tile.spec.title),
        status=outcome.status,
        chart="table" if lacks_its_pivot else tile.kind,
        row_count=len(outcome.result.rows) if is_counted else None,
        findings=checked.findings,
        notes=[*checked.notes, *map(sharing.note, notes)],
    )
