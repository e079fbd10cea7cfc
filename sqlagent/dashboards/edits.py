"""Change one tile of a dashboard. The others are neither run nor touched."""

import re
from collections.abc import Iterable
from dataclasses import replace

from sqlagent.charts import named_kind
from sqlagent.core.errors import SetupError
from sqlagent.core.records import Outcome, drain
from sqlagent.dashboards.board import Board, Tile
from sqlagent.dashboards.running import chart_of, run_board, run_tile
from sqlagent.dashboards.spec import Display, Spec, TileSpec, new_id
from sqlagent.expert.team import Team
from sqlagent.memory.turns import Turn
from sqlagent.metrics.query import MetricQuery


def place_of(board: Board, tile: str | int) -> int:
    """By id, by title, or by position as in a list."""
    count = len(board.tiles)
    if isinstance(tile, int) and -count <= tile < count:
        return tile % count
    found = [place for place, each in enumerate(board.tiles) if each.spec.id == tile]
    found = found or [place for place, each in enumerate(board.tiles) if each.title.casefold() == str(tile).casefold()]
    if len(found) != 1:
        ids = ", ".join(board.tiles[place].spec.id for place in found or range(count))
        raise SetupError(f"{'Several tiles are' if found else 'No tile is'} {str(tile)[:60]!r}. Use an id: {ids}.")
    return found[0]


def tile_from(outcome: Outcome, others: Iterable[TileSpec], title: str = "") -> TileSpec:
    """An answer's query and display, without its rows."""
    if not is_tile(outcome):
        reason = next((f.message for f in outcome.findings if f.severity == "error"), outcome.text)
        raise SetupError(f"Only an answered query can be a tile. {reason or 'Ask for figures from the data.'}")
    plain = re.sub(r"^(?:what|who) (?:is|are|was|were) the (.+)\?$", r"\1", outcome.question, flags=re.I)
    plain = plain or outcome.title
    title = title or (plain[:1].upper() + plain[1:]) or outcome.reading.rstrip(".") or "Query"
    display = Display(outcome.display or named_kind(outcome.question) or "")
    query = MetricQuery.of(outcome.query) if outcome.query else None
    sql = "" if query else (outcome.sql or "").strip()
    return TileSpec(new_id(title, others), title, sql, display, question=outcome.question, query=query)


def is_tile(outcome: Outcome) -> bool:
    return outcome.status == "answered" and bool(outcome.sql) and outcome.intent in ("query", "fix", "optimize")


def assembled(team: Team, title: str, given: Iterable[Outcome | Turn]) -> Board:
    """A tile for each query among answers or turns. One that was only redrawn keeps its title and its last display."""
    tiles: dict[object, TileSpec] = {}
    notes = []
    for each in given:
        if isinstance(each, Turn):
            each = Outcome(each.standalone, each.status, each.sql, intent=each.intent, display=each.display)
        if not isinstance(each, Outcome):
            raise SetupError("answers must be a list of answers, or a chat's turns.")
        if not is_tile(each):
            notes.append(f"Left out, since it has no answered query: “{each.question or each.sql}”")
            continue
        tile = tile_from(each, tiles.values())
        asked = tile.query or tile.sql
        tiles[asked] = replace(tiles.get(asked, tile), display=tile.display)
    if not tiles:
        raise SetupError("None of the answers holds a query that ran. Ask a question about the data first.")
    board = run_board(team, Spec(title, tuple(tiles.values())))
    return replace(board, notes=(*board.notes, *notes))


def asked(team: Team, question: str) -> Outcome:
    team.prepare()
    return drain(team.surviving(lambda: team.query(question)))


def add(team: Team, board: Board, outcome: Outcome, title: str = "") -> Board:
    tile = _working(run_tile(team, board, tile_from(outcome, board.spec.tiles, title)))
    if not (title or outcome.question or outcome.title) and (reading := tile.outcome.reading.rstrip(".")):
        tile = replace(tile, spec=replace(tile.spec, id=new_id(reading, board.spec.tiles), title=reading))
    return board.with_tiles([*board.tiles, tile])


def remove(board: Board, place: int) -> Board:
    return board.with_tiles([*board.tiles[:place], *board.tiles[place + 1 :]])


def move(board: Board, place: int, to: int) -> Board:
    tiles = list(board.tiles)
    tiles.insert(to, tiles.pop(place))
    return board.with_tiles(tiles)


def rename(board: Board, title: str) -> Board:
    return replace(board, spec=replace(board.spec, title=title))


def retitle(board: Board, place: int, title: str) -> Board:
    tile = board.tiles[place]
    return _swapped(board, place, replace(tile, spec=replace(tile.spec, title=title)))


def redraw(board: Board, place: int, kind: str) -> Board:
    tile = board.tiles[place]
    spec = replace(tile.spec, display=Display(kind))
    findings = tuple(each for each in tile.outcome.findings if each not in tile.chart.findings)
    chart, outcome = chart_of(spec, replace(tile.outcome, findings=findings))
    return _swapped(board, place, replace(tile, spec=spec, chart=chart, outcome=outcome))


def reask(team: Team, board: Board, place: int, question: str = "") -> Board:
    """A new question brings its own title and display. The tile's own question, asked again, changes only the SQL."""
    old = board.tiles[place].spec
    new = tile_from(asked(team, question or old.question or old.title), ())
    spec = (
        replace(new, id=old.id, width=old.width)
        if question
        else replace(old, sql=new.sql, query=new.query, unit="", place="")
    )
    return _swapped(board, place, _working(run_tile(team, board, spec)))


def _working(tile: Tile) -> Tile:
    if tile.failed:
        raise SetupError(f"The dashboard is unchanged. {' '.join(each.message for each in tile.outcome.findings)}")
    return tile


def _swapped(board: Board, place: int, tile: Tile) -> Board:
    return board.with_tiles([*board.tiles[:place], tile, *board.tiles[place + 1 :]])
