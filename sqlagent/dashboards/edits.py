"""Change one tile of a dashboard. The others are neither run nor touched."""

from collections.abc import Generator, Iterable
from dataclasses import replace

from sqlagent.charts import named_kind
from sqlagent.core.errors import SetupError
from sqlagent.core.records import Event, Outcome, drain
from sqlagent.core.words import capitalised
from sqlagent.dashboards.board import Board, Tile
from sqlagent.dashboards.running import run_board, run_tile
from sqlagent.dashboards.spec import Display, Spec, TileSpec, new_id, slug
from sqlagent.expert.handoff import NEW_TOPIC
from sqlagent.expert.team import Team
from sqlagent.language.goal_words import as_heading
from sqlagent.language.messages import say
from sqlagent.memory.needed_names import names_in_query
from sqlagent.memory.turns import Topic, Turn
from sqlagent.metrics.query import MetricQuery
from sqlagent.sql.query import Query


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
    # The question of a follow-up is like "revenue in France (what about Germany?)".
    is_follow_up = any(finding.code == "follow_up" for finding in outcome.findings)
    own = _what_ran(outcome) if is_follow_up or not outcome.question else ""
    title = title or own or as_heading(outcome.question) or "Query"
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
        heading = ""
        if isinstance(each, Turn):
            each, heading = _of_turn(team, each)
        if not isinstance(each, Outcome):
            raise SetupError("answers must be a list of answers, or a chat's turns.")
        if not is_tile(each):
            notes.append(say(title, "board_no_query", question=each.question or each.sql))
            continue
        tile = tile_from(each, tiles.values(), heading)
        asked = tile.query or tile.sql
        tiles[asked] = replace(tiles.get(asked, tile), display=tile.display)
    if not tiles:
        raise SetupError("None of the answers holds a query that ran. Ask a question about the data first.")
    return run_board(team, Spec(title, tuple(tiles.values()), notes=tuple(notes)))


def _of_turn(team: Team, turn: Turn) -> tuple[Outcome, str]:
    """With a title, if it is a follow-up. A turn keeps no reading, so its query is run for one."""
    outcome = Outcome(turn.standalone, turn.status, turn.sql, intent=turn.intent, display=turn.display)
    outcome = replace(outcome, query=turn.query)
    if not turn.topic.edits or not is_tile(outcome):
        return outcome, ""
    ran = team.expert.run_typed(MetricQuery.of(turn.query)) if turn.query else team.expert.run(turn.sql or "")
    return outcome, _what_ran(ran)


def _what_ran(outcome: Outcome) -> str:
    return capitalised(outcome.title or outcome.reading.rstrip("."))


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
    spec = replace(tile.spec, title=title)
    if _is_planned(tile.spec) and title != tile.spec.title:  # its old title is all that says what it asks
        spec = replace(spec, question=tile.spec.title)
    return _swapped(board, place, replace(tile, spec=spec))


def redraw(team: Team, board: Board, place: int, kind: str) -> Board:
    old = query_tile(board, place)
    if board.tiles[place].kind == kind:
        return board
    return rerun(team, board, place, replace(old, display=Display(kind)))


def reask(team: Team, board: Board, place: int, question: str = "") -> Board:
    """A new question brings its own display. The tile's own question, asked again, changes only the SQL."""
    old = query_tile(board, place)
    outcome = asked(team, question or old.question or old.title)
    new = tile_from(outcome, ())
    if question in ("", old.question):
        unit = old.unit if (new.sql, new.query) == (old.sql, old.query) else ""
        return rerun(team, board, place, replace(old, sql=new.sql, query=new.query, unit=unit, place=""))
    return _in_place_of(team, board, place, replace(new, width=old.width), outcome)


def change(team: Team, board: Board, place: int, words: str) -> Generator[Event, None, Board]:
    """Alter a tile's query, as a follow-up would. Unless the user named the tile, it is titled by what it shows."""
    old = query_tile(board, place)
    before = _as_answer(team, board, old)
    after = yield from team.changed(words, before)
    if fault := _why_not(team, before, after):
        why = " ".join(finding.message for finding in after.findings if finding.severity != "info") or after.text
        raise unchanged(words, say(words, fault, title=old.title, why=why))
    question = Topic(before.question).then(words).standalone
    new = tile_from(replace(after, question=words), (), _what_ran(after))
    spec = replace(new, question=question, compare=old.compare)
    if len(after.result.columns) == len(before.result.columns) and after.result.columns[0] == before.result.columns[0]:
        spec = replace(spec, width=old.width, display=Display(new.display.kind or old.display.kind))
    return _in_place_of(team, board, place, spec, after)


def is_same(before: Board, after: Board) -> bool:
    return before.spec == after.spec and before.settings == after.settings


def unchanged(asked: str, reason: str) -> SetupError:
    return SetupError(say(asked, "board_unchanged", reason=reason).strip())


def query_tile(board: Board, place: int) -> TileSpec:
    tile = board.tiles[place].spec
    if tile.text:
        raise unchanged(tile.title, say(tile.title, "board_is_text", title=tile.title))
    return tile


def _in_place_of(team: Team, board: Board, place: int, new: TileSpec, outcome: Outcome) -> Board:
    """What was meant for the old figures stays only where it still fits. A note says what did not."""
    old = board.tiles[place].spec
    title = old.title if _has_given_title(team, board, old) else new.title
    spec = replace(new, id=old.id, title=title)
    if old.query and new.query and old.query.grain == new.query.grain:
        spec = replace(spec, history=old.history)
    if outcome.result.columns == board.tiles[place].outcome.result.columns:
        spec = replace(spec, overlay=old.overlay, rolling=old.rolling, compare=old.compare)
        spec = replace(spec, target=old.target) if _has_same_rows(old, new) else spec
    done = rerun(team, board, place, spec)
    lost = [key for key in ("target", "overlay", "rolling", "history") if getattr(old, key) and not getattr(spec, key)]
    notes = (say(board.spec.title, f"board_lost_{key}", title=title) for key in lost)
    return replace(done, notes=(*done.notes, *notes))


def _has_same_rows(old: TileSpec, new: TileSpec) -> bool:
    """The target of all shops is not that of one. Of free SQL, nothing is known once it has changed."""
    if old.query and new.query:
        return (set(old.query.where), old.query.period) == (set(new.query.where), new.query.period)
    return (old.query, old.sql) == (new.query, new.sql)


def _has_given_title(team: Team, board: Board, tile: TileSpec) -> bool:
    """Code titles a tile by its plan, by its question or by what ran. Any other title is the user's."""
    heading = as_heading(tile.question)
    is_proposed = tile.id == slug(tile.title) and tile.title.startswith(f"{heading} (")
    if _is_planned(tile) or is_proposed or slug(tile.title) in (slug(heading), slug(tile.question)):
        return False
    ran = run_tile(team, replace(board, values={}), replace(tile, compare="")).outcome
    return slug(tile.title) not in (slug(ran.title), slug(ran.reading))


def _is_planned(tile: TileSpec) -> bool:
    """A goal's own tiles are typed and laid out, come from no question, and have their title's slug for an id."""
    if not tile.query or not tile.width or tile.question:
        return False
    name = slug(tile.title.partition(" (")[0])
    # Of one word, a file's tile gets the same id. A goal's is then the name of its figure.
    is_a_goals = "_" in name or any(name in slug(metric).split("_") for metric in tile.query.metrics)
    return is_a_goals and tile.id.startswith(name)


def _as_answer(team: Team, board: Board, tile: TileSpec) -> Outcome:
    """With no filter set, or their values would be written into the tile."""
    outcome = _working(run_tile(team, replace(board, values={}), tile)).outcome
    # A typed query may use terms that only the dashboard defines.
    is_known = outcome.query and team.expert.run_typed(MetricQuery.of(outcome.query)).sql == outcome.sql
    return outcome if is_known else replace(outcome, query=None)


def _why_not(team: Team, before: Outcome, after: Outcome) -> str:
    """The key of a message, or nothing if `after` may take the tile's place."""
    if after.intent == NEW_TOPIC or any(finding.code == "new_topic" for finding in after.findings):
        return "board_change_is_new"
    if not is_tile(after):
        return "board_change_failed"
    if after.sql == before.sql:
        return "board_change_is_none"
    if after.confidence == "low":
        return "board_change_doubted"
    return "board_change_is_new" if _tables(team, before).isdisjoint(_tables(team, after)) else ""


def _tables(team: Team, outcome: Outcome) -> set[str]:
    return {table for table, _ in names_in_query(Query(outcome.sql or "", team.database))}


def _working(tile: Tile) -> Tile:
    if tile.failed:
        raise unchanged(tile.title, " ".join(each.message for each in tile.outcome.findings))
    return tile


def rerun(team: Team, board: Board, place: int, spec: TileSpec) -> Board:
    return _swapped(board, place, _working(run_tile(team, board, spec)))


def _swapped(board: Board, place: int, tile: Tile) -> Board:
    return board.with_tiles([*board.tiles[:place], tile, *board.tiles[place + 1 :]])
