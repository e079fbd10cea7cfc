"""The reporter: picks finished results and their display. It is bound to nothing that could write or run SQL."""

import re
from collections.abc import Sequence

from sqlagent.agents.agent import Agent, Profile
from sqlagent.core.cells import is_number
from sqlagent.core.records import Outcome
from sqlagent.reports.charts import choose_chart
from sqlagent.reports.tiles import Tile

# The places on a page, in order, and how many tiles the catalog fills each up to.
_PLACES = {"headline": 4, "line": 1, "bar": 4, "scatter": 0, "table": 0}


class Reporter(Agent):
    profile = Profile("reporter", "a report designer", "Lay out finished results so that they read at a glance.")

    def lay_out(self, proposed: Sequence[Outcome], from_catalog: Sequence[Outcome]) -> tuple[list[Tile], list[str]]:
        """The tiles in reading order, and notes on where they came from."""
        tiles: list[Tile] = []
        sound = [outcome for outcome in proposed if _is_sound(outcome)]
        for outcome in sound:
            _add(tiles, Tile(_title(outcome.question), outcome, choose_chart(outcome), False))
        for outcome in from_catalog:
            tile = Tile(outcome.question, outcome, choose_chart(outcome), True)
            if len(tiles) < 4 or sum(each.chart.kind == tile.chart.kind for each in tiles) < _PLACES[tile.chart.kind]:
                _add(tiles, tile)
        tiles.sort(key=lambda tile: (list(_PLACES).index(tile.chart.kind), not tile.from_catalog))
        left_out = [outcome.question for outcome in proposed if not _is_sound(outcome)]
        return tiles, _notes(tiles, bool(proposed), left_out)


def _title(question: str) -> str:
    """A question such as "What is the revenue by month?" without its opening."""
    found = re.fullmatch(r"(?:what|who) (?:is|are|was|were) the (.+)\?", question, re.I)
    return found[1][0].upper() + found[1][1:] if found else question


def _is_sound(outcome: Outcome) -> bool:
    """Nobody asked these questions, so a doubted answer is dropped and not shown with a warning."""
    has_figures = any(is_number(value) for row in outcome.result.rows for value in row)
    return outcome.status == "answered" and outcome.confidence != "low" and has_figures and not outcome.result.truncated


def _add(tiles: list[Tile], tile: Tile) -> None:
    if all(_figures(tile) != _figures(each) for each in tiles):
        tiles.append(tile)


def _figures(tile: Tile) -> object:
    """What a tile shows, whatever its labels and order."""
    rows = tile.outcome.result.rows
    return sorted(round(float(row[-1]), 2) for row in rows if is_number(row[-1])) or tile.outcome.sql


def _notes(tiles: list[Tile], any_proposed: bool, left_out: list[str]) -> list[str]:
    notes = []
    if not any_proposed:
        notes.append("The model proposed no usable questions, so these tiles were built from the database's catalog.")
    elif count := sum(tile.from_catalog for tile in tiles):
        notes.append(
            f"{count} of {len(tiles)} tiles were built from the catalog, where the model's questions left gaps."
        )
    if left_out:
        notes.append("Left out, for want of a sound answer: " + " ".join(f"“{question}”" for question in left_out))
    return notes
