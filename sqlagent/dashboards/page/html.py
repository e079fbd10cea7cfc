"""A board as one HTML page that needs no network. Its filters choose among results that are computed here."""

import json
import time
from collections.abc import Callable
from importlib.resources import files
from math import prod
from typing import Any

from sqlagent.dashboards.board import Board, Values
from sqlagent.dashboards.page.filter_choices import combinations, menus
from sqlagent.dashboards.page.views import board_data, moment

MOST_COMBINATIONS = 400
MOST_SECONDS = 10
MOST_SECONDS_FOR_SINGLES = 30  # a filter that does not work even alone is of no use
MOST_BYTES = 1_500_000


def render_page(board: Board, rerun: Callable[[Values], Board]) -> str:
    from jinja2 import Environment, StrictUndefined
    from plotly.offline import get_plotlyjs

    offered, pieces, boards = menus(board), _Pieces(), {}
    started = time.monotonic()
    for picks in combinations(offered, MOST_COMBINATIONS):
        seconds = MOST_SECONDS if sum(map(bool, picks)) > 1 else MOST_SECONDS_FOR_SINGLES
        if any(picks) and (time.monotonic() - started > seconds or pieces.size > MOST_BYTES):
            break
        values = {menu.name: menu.choices[pick].values for menu, pick in zip(offered, picks, strict=True)}
        boards[",".join(map(str, picks))] = pieces.add(board_data(rerun(values) if any(picks) else board))
    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return jinja.from_string(asset("page.html.jinja")).render(
        title=board.spec.title,
        ran=moment(min(tile.ran_at for tile in board.tiles)) if board.tiles else "",
        menus=offered,
        possible=prod(len(menu.choices) + menu.unlisted for menu in offered),
        results={"pieces": pieces.stored, "boards": boards},
        plotly=get_plotlyjs(),
        asset=asset,
    )


def asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text("utf-8")


class _Pieces:
    """JSON in which equal parts are stored once: a list or an object holds the places of its members."""

    def __init__(self) -> None:
        self.stored: list[Any] = []
        self.size = 0
        self._places: dict[str, int] = {}

    def add(self, value: Any) -> int:
        if isinstance(value, dict):
            value = {name: self.add(member) for name, member in value.items()}
        elif isinstance(value, list):
            value = [self.add(member) for member in value]
        text = json.dumps(value, separators=(",", ":"))
        if text not in self._places:
            self._places[text] = len(self.stored)
            self.stored.append(value)
            self.size += len(text) + 1
        return self._places[text]
