"""A board as one HTML page that needs no network. Its filters choose among results that are computed here."""

import json
import time
from collections.abc import Callable, Collection, Sequence
from functools import partial
from importlib.resources import files
from math import prod
from typing import Any

from sqlagent.core.words import has_chinese
from sqlagent.dashboards.board import Board, Values
from sqlagent.dashboards.cross_filters import CrossFiltered
from sqlagent.dashboards.page.chosen_view import exported_data
from sqlagent.dashboards.page.filter_choices import Menu, Picks, combinations, menus, single_changes
from sqlagent.dashboards.page.views import as_of
from sqlagent.language.messages import say

MOST_BYTES = 15_000_000  # of all results. With the page's own 5 MB, it can still be sent by mail
# These limit only the changes of several filters at once. A filter that does not work even alone is of no use.
MOST_COMBINATIONS = 400
MOST_SECONDS = 10
MOST_COMBINED_BYTES = 1_500_000


def render_page(shown: CrossFiltered, rerun: Callable[[Values], CrossFiltered]) -> str:
    board = shown.board
    offered = menus(board)
    results = _Results(shown, offered)
    for picks in single_changes(offered):
        if results.size > MOST_BYTES:
            break
        results.add(picks, rerun(_values(offered, picks)))

    deadline = time.monotonic() + MOST_SECONDS
    most_bytes = min(results.size + MOST_COMBINED_BYTES, MOST_BYTES)
    room = max(MOST_COMBINATIONS - len(results.boards), 0)
    for picks in combinations(offered, room):
        if time.monotonic() > deadline or results.size > most_bytes:
            break
        results.add(picks, rerun(_values(offered, picks)))
    return _page(board, offered, results, _gaps(board, offered, results.boards), is_for_pdf=False)


def render_for_pdf(shown: CrossFiltered) -> str:
    """Just the board as it is, laid out for paper."""
    offered = menus(shown.board)
    return _page(shown.board, offered, _Results(shown, offered), [], is_for_pdf=True)


def asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text("utf-8")


def _values(offered: Sequence[Menu], picks: Picks) -> Values:
    return {menu.name: menu.choices[pick].values for menu, pick in zip(offered, picks, strict=True)}


def _gaps(board: Board, offered: Sequence[Menu], held: Collection[Picks]) -> list[str]:
    """Sentences on what the page lacks."""
    said = partial(say, board.spec.title)
    lacking = [picks for picks in single_changes(offered) if picks not in held]
    cut_menus = []
    for place, menu in enumerate(offered):
        if count := sum(bool(picks[place]) for picks in lacking):
            cut_menus.append(said("page_some_values", count=count, all=len(menu.choices), name=menu.label))

    gaps = [menu.gap for menu in offered if menu.gap]
    possible = prod(len(menu.choices) for menu in offered)
    if cut_menus:
        return [said("page_lacks_values", values="; ".join(cut_menus)), *gaps]
    if len(held) < possible:
        return [said("page_lacks_combinations", held=len(held), possible=possible), *gaps]
    return gaps


def _page(board: Board, offered: Sequence[Menu], results: "_Results", gaps: list[str], is_for_pdf: bool) -> str:
    from jinja2 import Environment, StrictUndefined
    from plotly.offline import get_plotlyjs

    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    title = board.spec.title
    boards = {",".join(map(str, picks)): place for picks, place in results.boards.items()}
    return jinja.from_string(asset("page.html.jinja")).render(
        title=title,
        language="zh" if has_chinese(title) else "en",
        words={key: say(title, key) for key in ("page_theme", "page_reset", "page_needs_script")},
        ran=as_of(board),
        menus=offered,
        gaps=gaps,
        is_for_pdf=is_for_pdf,
        results={"pieces": results.pieces, "boards": boards},
        plotly=get_plotlyjs(),
        asset=asset,
    )


class _Results:
    """Boards as JSON in which equal parts are stored once: a list or an object holds the places of its members."""

    def __init__(self, own: CrossFiltered, offered: Sequence[Menu]) -> None:
        self.pieces: list[Any] = []
        self.boards: dict[Picks, int] = {}
        self.size = 0
        self._places: dict[str, int] = {}
        self.add(tuple(0 for _ in offered), own)

    def add(self, picks: Picks, shown: CrossFiltered) -> None:
        self.boards[picks] = self._stored(exported_data(shown))

    def _stored(self, value: Any) -> int:
        if isinstance(value, dict):
            value = {name: self._stored(member) for name, member in value.items()}
        elif isinstance(value, list):
            value = [self._stored(member) for member in value]
        text = json.dumps(value, separators=(",", ":"))
        if text not in self._places:
            self._places[text] = len(self.pieces)
            self.pieces.append(value)
            self.size += len(text) + 1
        return self._places[text]
