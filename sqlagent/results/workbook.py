"""A board as an Excel workbook."""

from sqlagent.core.records import Rows
from sqlagent.dashboards.board import Board, Tile
from sqlagent.dashboards.page.filter_choices import describe
from sqlagent.results.export import workbook_bytes

_COLUMNS = ["Title", "Rows", "Filters", "Notes", "Ran at", "SQL"]


def board_workbook(board: Board) -> bytes:
    """A sheet for each tile, and last one that says where each came from."""
    filters = {name: text for name, text in describe(board).items() if board.values.get(name)}
    about = Rows(_COLUMNS, [_about(tile, filters) for tile in board.tiles])
    return workbook_bytes([*((tile.title, _sheet(tile)) for tile in board.tiles), ("About", about)])


def _sheet(tile: Tile) -> Rows:
    return Rows(["Error"], [(each.message,) for each in tile.outcome.findings]) if tile.failed else tile.outcome.result


def _about(tile: Tile, filters: dict[str, str]) -> tuple[object, ...]:
    result = tile.outcome.result
    applied = "; ".join(text for name, text in filters.items() if name not in tile.ignored)
    notes = [*tile.ignored.values(), *(finding.message for finding in tile.outcome.findings)]
    notes += [f"Only the first {len(result.rows):,} rows were read."] if result.truncated else []
    ran = tile.ran_at.isoformat(" ", "seconds")
    return tile.title, len(result.rows), applied, " ".join(dict.fromkeys(notes)), ran, tile.outcome.sql or tile.spec.sql
