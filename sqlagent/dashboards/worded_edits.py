"""An edit of a dashboard in words: a fixed command, a choice of rows, or what the model takes it for.

A tile is removed only on the user's own word.
"""

from collections.abc import Generator
from typing import Any

from sqlagent.agents.agent import call
from sqlagent.agents.choosing import choose
from sqlagent.core.errors import SetupError
from sqlagent.core.records import Event, drain
from sqlagent.core.words import content_stems, fold, has_chinese, mentions
from sqlagent.dashboards import edits, tile_settings
from sqlagent.dashboards.board import Board, Tile
from sqlagent.dashboards.chosen_rows import choose_rows, is_filter, page_mentions
from sqlagent.dashboards.filter_edits import UnreadError, narrowed
from sqlagent.dashboards.spec import PIVOT
from sqlagent.expert.team import Team
from sqlagent.language import edit_words
from sqlagent.language.edit_words import Command, Destination, Pointer
from sqlagent.language.goal_words import cut_out
from sqlagent.language.job_words import DASHBOARD
from sqlagent.language.messages import say
from sqlagent.language.name_finder import Mention
from sqlagent.llm.chat import Message, Request
from sqlagent.question.phrases import phrases_of
from sqlagent.sql.extract import without_thinking

_LONGEST = 1_000
# With no word for a removal, a model would pick another action.
_ACTIONS = ("top", "bottom", "change", "remove", "rename")
_RENAME_ALL = "rename dashboard"
_RULES = (
    "A user wants something done to one tile of a dashboard. Reply with an action and the tile's number: "
    "top N (move it to the top), bottom N (move it to the bottom), remove N, change N (have it show other "
    "rows, another period, breakdown or figure), or rename N (give it a new title). "
    f"Reply {_RENAME_ALL} if the user gives the whole dashboard a new title. "
    "Reply none if the request is for anything else, or fits no tile."
)
_TITLE_RULES = "A user gives something a new title. Reply with that title alone, exactly as the user wrote it."
_TITLE_EXAMPLES = (
    ("call this page Harbour traffic 2019", "Harbour traffic 2019"),
    ("这个看板就叫港口周报吧", "港口周报"),
    ("Night shift would be a better name for the second chart", "Night shift"),
)


def edit(team: Team, board: Board, text: str) -> Board:
    plain = edit_words.plain_edit(text)
    failure = say(text, "board_edit_unread")
    commands = list(edit_words.commands(plain))
    for command in commands:
        if command.action == "add":
            question, as_pivot = _without_pivot(command.rest)
            added = edits.add(team, board, edits.asked(team, question))
            return tile_settings.show_pivot(team, added, len(board.tiles), is_on=True) if as_pivot else added
        if command.action == "retitle" and command.rest and _is_the_dashboard(board, command.tile):
            return edits.rename(board, command.rest)
        place = _place(board, command.tile)
        if place is None or (command.action == "remove" and _may_mean_rows(team, board.tiles[place], command.tile)):
            titles = "; ".join(tile.title for tile in board.tiles)
            failure = say(text, "board_no_tile", words=command.tile[:60], titles=titles)
        elif done := _obey(team, board, command, place):
            return done
    if len(plain) > _LONGEST:
        raise SetupError(failure)
    team.prepare()
    # A title may hold a year or a place, and those choose no rows.
    gives_a_title = any(command.action == "retitle" for command in commands)
    try:
        done = None if gives_a_title else drain(_by_filters(team, board, plain))
    except UnreadError:
        done = drain(team.surviving(lambda: _by_model(team, board, plain, only_renaming=True)))
        if not done:
            raise
    done = done or drain(team.surviving(lambda: _by_model(team, board, plain, only_renaming=gives_a_title)))
    if not done:
        raise SetupError(failure)
    return done


def _is_the_dashboard(board: Board, words: str) -> bool:
    """By that word, or by its title where no tile has the same."""
    pointer = edit_words.read_pointer(words)
    is_a_tiles = any(pointer.said in (tile.spec.id, fold(tile.title)) for tile in board.tiles)
    is_named = pointer.bare in DASHBOARD or pointer.said == fold(board.spec.title)
    return is_named and not is_a_tiles and not pointer.is_whole_tile


def _obey(team: Team, board: Board, command: Command, place: int) -> Board | None:
    match command.action:
        case "remove":
            return edits.remove(board, place)
        case "retitle":
            return edits.retitle(board, place, command.rest) if command.rest else None
        case "move":
            to = _destination(board, place, edit_words.read_destination(command.rest))
            return None if to is None else edits.move(board, place, to)
        case "redraw":
            kind = edit_words.kind_alone(command.rest)
            if kind == PIVOT:
                return tile_settings.show_pivot(team, board, place, is_on=True)
            return edits.redraw(team, board, place, kind) if kind else None
    question, as_pivot = _without_pivot(command.rest)
    asked = edits.reask(team, board, place, question)
    return tile_settings.show_pivot(team, asked, place, is_on=True) if as_pivot else asked


def _without_pivot(question: str) -> tuple[str, bool]:
    """And whether it ended in "as a pivot". A question may name a chart, but only a tile can be a pivot."""
    asked, _, display = question.rpartition(" as ")
    as_pivot = bool(asked) and edit_words.kind_alone(display) == PIVOT
    return (asked if as_pivot else question), as_pivot


def _may_mean_rows(team: Team, tile: Tile, words: str) -> bool:
    """ "Remove Peru" must not remove the tile "Revenue in Peru"."""
    pointer = edit_words.read_pointer(words)
    if pointer.is_whole_tile or pointer.position is not None or fold(tile.title) in (pointer.said, pointer.bare):
        return False
    if pointer.said == tile.spec.id:
        return False
    question = page_mentions(team.expert, words)
    return bool(question.values or question.periods)


def _place(board: Board, words: str) -> int | None:
    pointer, titles = edit_words.read_pointer(words), [fold(tile.title) for tile in board.tiles]
    found = [place for place, tile in enumerate(board.tiles) if pointer.said in (tile.spec.id, titles[place])]
    of_sort = [place for place, tile in enumerate(board.tiles) if _is_of_sort(tile, pointer.sort)]
    if not found and pointer.position is not None:
        return of_sort[pointer.position] if -len(of_sort) <= pointer.position < len(of_sort) else None
    if not found:
        found = [place for place, tile in enumerate(board.tiles) if _is_called(tile, pointer)]
        found = [place for place in found if place in of_sort] or (found if pointer.bare else [])
        found = [place for place in found if titles[place] == pointer.bare] or found
    if len(found) > 1:
        named = "; ".join(f"{place + 1}. {board.tiles[place].title}" for place in found)
        raise SetupError(say(words, "board_several_tiles", words=words[:60], titles=named))
    return found[0] if found else None


def _is_called(tile: Tile, pointer: Pointer) -> bool:
    if has_chinese(pointer.bare):
        return pointer.bare in fold(tile.title)
    return set(content_stems(pointer.bare)) <= {*content_stems(fold(tile.title)), tile.kind}


def _is_of_sort(tile: Tile, sort: str) -> bool:
    kind = "text" if tile.spec.text else tile.chart.kind
    own = kind if kind in ("headline", "table", "text") else "chart"
    return sort in ("", own)


def _destination(board: Board, place: int, to: Destination | None) -> int | None:
    if to is None:
        return None
    last = len(board.tiles) - 1
    if not to.tile:
        places = {"top": 0, "bottom": last, "up": place - 1, "down": place + 1, "at": to.position}
        return min(max(places[to.side], 0), last)
    other = _place(board, to.tile)
    if other is None or other == place:
        return other
    without_it = other - 1 if other > place else other
    return without_it + 1 if to.side == "after" else without_it


def _by_filters(team: Team, board: Board, text: str) -> Generator[Event, None, Board | None]:
    """None unless the words choose rows, and are about the whole page."""
    question = page_mentions(team.expert, text)
    terms = [each for each in question.terms if is_filter(team.expert, question, each)]
    of_rows: list[Mention[Any]] = [*question.values, *question.periods, *terms]
    rest = cut_out(text, of_rows, question.mentions)
    names_a_tile = edit_words.speaks_of_a_tile(rest) or any(mentions(rest, tile.title) for tile in board.tiles)
    reshapes = bool(question.grains) or any(phrase.link in ("by", "top") for phrase in phrases_of(question).listed)
    if names_a_tile or reshapes or not (of_rows or question.numbers):
        return None
    rows = yield from choose_rows(team, question)
    # A number alone may be a tile's.
    return narrowed(team, board, rows) if of_rows or rows.found.conditions else None


def _by_model(team: Team, board: Board, text: str, only_renaming: bool) -> Generator[Event, None, Board | None]:
    listed = "\n".join(f"{number}. {tile.title}" for number, tile in enumerate(board.tiles, 1))
    of_tiles = (f"{action} {place + 1}" for action in _ACTIONS for place in range(len(board.tiles)))
    choices = ["none", _RENAME_ALL, *of_tiles]
    request = f"{listed}\nRequest: {text}"
    choice, _usage = yield from choose(team.model("reporter"), _RULES, request, choices, "Reading the edit")
    action, _, number = choice.partition(" ")
    if action == "rename":
        title = yield from _new_title(team, text)
        if not title:
            return None
        return edits.rename(board, title) if choice == _RENAME_ALL else edits.retitle(board, int(number) - 1, title)
    if only_renaming or action in ("", "none", "remove"):
        return None
    place = int(number) - 1
    if action == "change":
        return (yield from edits.change(team, board, place, edit_words.without_positions(text)))
    to = 0 if action == "top" else len(board.tiles) - 1
    return None if to == place else edits.move(board, place, to)


def _new_title(team: Team, text: str) -> Generator[Event, None, str]:
    """The part of the user's words that the model takes for the title. Empty if its reply is no part of them."""
    messages: list[Message] = [{"role": "system", "content": _TITLE_RULES}]
    for asked, title in _TITLE_EXAMPLES:
        messages += [{"role": "user", "content": asked}, {"role": "assistant", "content": title}]
    messages.append({"role": "user", "content": text})
    model = team.model("reporter")
    completion = yield from call(model, Request(tuple(messages), 60 if model.embedded else 2_000), "Reading the title")
    said = without_thinking(completion.replies[0].text).strip("`.\"'“” \n")
    start = text.lower().find(said.lower())
    return text[start : start + len(said)] if start >= 0 and len(said) < len(text) else ""
