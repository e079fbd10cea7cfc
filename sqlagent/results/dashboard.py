"""A dashboard as its user holds it."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from sqlagent.charts.figures import draw
from sqlagent.core.cells import to_json
from sqlagent.core.errors import SetupError
from sqlagent.core.given_text import LONGEST_QUESTION, required
from sqlagent.core.records import Finding, Outcome
from sqlagent.core.writing import write_whole
from sqlagent.dashboards import edits, worded_edits
from sqlagent.dashboards.board import Board, Tile, Values
from sqlagent.dashboards.cross_filters import CrossFiltered
from sqlagent.dashboards.page.html import render_for_pdf, render_page
from sqlagent.dashboards.page.pdf import print_page
from sqlagent.dashboards.running import filter_named, run_board
from sqlagent.dashboards.spec import Spec
from sqlagent.dashboards.spec_file import spec_text
from sqlagent.dashboards.summary import summarise
from sqlagent.expert.team import Team
from sqlagent.language.messages import say
from sqlagent.results.answer import Answer, outcome_of
from sqlagent.results.display import Displayed, Parts, board_parts
from sqlagent.results.frame import to_frame
from sqlagent.results.workbook import board_workbook
from sqlagent.review.recording import Request
from sqlagent.review.team import logged
from sqlagent.sql.guard import MAX_LENGTH

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

MOST_UNDONE = 50


class DashboardTile:
    """One query of a dashboard, with its rows and its chart."""

    def __init__(self, tile: Tile) -> None:
        self._tile = tile
        self.id = tile.spec.id
        self.title = tile.title
        self.kind = tile.kind
        self.status = tile.outcome.status
        self.sql = tile.outcome.sql
        self.query = tile.spec.query.to_dict() if tile.spec.query else None
        self.columns = tile.outcome.result.columns
        self.rows = tile.outcome.result.rows
        self.truncated = tile.outcome.result.truncated
        self.ignored = dict(tile.ignored)
        self.findings = [Finding("ignored_filter", "warning", why) for why in tile.ignored.values()]
        self.findings += tile.outcome.findings
        self.change = tile.change
        self.ran_at = tile.ran_at

    @cached_property
    def df(self) -> pd.DataFrame:
        return to_frame(self._tile.outcome.result)

    @cached_property
    def figure(self) -> Figure | None:
        return draw(self._tile.chart, self._tile.outcome)

    def to_dict(self) -> dict[str, Any]:
        plain = ("id", "title", "kind", "status", "sql", "query", "columns", "rows", "truncated", "ignored", "ran_at")
        return {name: to_json(getattr(self, name)) for name in plain} | {
            "width": self._tile.spec.width,
            "findings": [asdict(finding) for finding in self.findings],
            "change": self.change and to_json(asdict(self.change) | {"ratio": self.change.ratio}),
        }

    def __repr__(self) -> str:
        ignored = f", not filtered by {', '.join(self.ignored)}" if self.ignored else ""
        return f"<Tile {self.title!r}: {self.status if self._tile.failed else self.kind}{ignored}>"


class Dashboard(Displayed):
    """Tiles under a title. An edit changes it whole or not at all, and gives it back. Threads may share it.

    A `tile` is an id, a title, or a position in `tiles`.
    """

    def __init__(self, team: Team, board: Board) -> None:
        self._team, self._board = team, board
        self._tiles = [DashboardTile(tile) for tile in board.tiles]
        self._editing = threading.Lock()
        self._earlier: deque[tuple[Spec, Values]] = deque(maxlen=MOST_UNDONE)
        self._remarks: tuple[str, ...] = ()  # on the last edit; they are in no saved file

    @property
    def title(self) -> str:
        return self._board.spec.title

    @property
    def tiles(self) -> list[DashboardTile]:
        return list(self._tiles)

    @property
    def notes(self) -> list[str]:
        return [*self._board.notes, *self._remarks]

    @property
    def summary(self) -> str:
        """A few sentences, from the tiles' numbers alone."""
        return summarise(self._board)

    @property
    def filters(self) -> dict[str, dict[str, Any]]:
        """By name: its kind and column, its `value`, and its `options` in the data."""
        return _filters(self._board)

    def filter(self, /, **values: Any) -> Dashboard:
        """A new dashboard with these filters set and the others as they are. None clears one."""
        board = self._board
        named = {filter_named(board.spec, name).name: value for name, value in values.items()}
        return Dashboard(self._team, self._rerun(board, {**board.settings, **named}))

    def refresh(self) -> Self:
        """Run every tile again, with no model."""
        with self._editing:
            self._show(self._rerun(self._board, self._board.settings))
        return self

    def add(self, source: Answer | str | None = None, *, sql: str | None = None, title: str = "") -> Self:
        """Add a last tile: an answer, a question, or SQL."""
        if (source is None) == (sql is None):
            raise SetupError("Give one thing to add: an answer, a question, or sql=.")
        if isinstance(source, Answer):
            outcome = outcome_of(source)
        elif source is None:
            outcome = Outcome("", "answered", _text(sql, "SQL"))
        else:
            outcome = edits.asked(self._team, _text(source, "question"))

        def add_tile() -> Outcome:
            self._changed(lambda board: edits.add(self._team, board, outcome, title and _text(title, "title")))
            return self._board.tiles[-1].outcome

        is_logged_already = isinstance(source, str) or bool(outcome.result.columns)  # a question, or an answer
        if is_logged_already:
            add_tile()
        else:
            logged(self._team, Request("tile", given=outcome.sql or ""), add_tile)
        return self

    def remove(self, tile: str | int) -> Self:
        return self._changed(lambda board: edits.remove(board, edits.place_of(board, tile)))

    def move(self, tile: str | int, to: str | int) -> Self:
        """Give a tile the position `to`, or that which the tile `to` has now."""
        return self._changed(lambda board: edits.move(board, *(edits.place_of(board, t) for t in (tile, to))))

    def retitle(self, tile: str | int, title: str) -> Self:
        title = _text(title, "title")
        return self._changed(lambda board: edits.retitle(board, edits.place_of(board, tile), title))

    def reask(self, tile: str | int, question: str | None = None) -> Self:
        """Have a tile's SQL written again, for its own question or a new one."""
        text = "" if question is None else _text(question, "question")
        return self._changed(lambda board: edits.reask(self._team, board, edits.place_of(board, tile), text))

    def edit(self, text: str) -> Self:
        """Make one change that is asked for in words, such as "move the revenue chart to the top" or "only 2025"."""
        text = _text(text, "edit")
        return self._changed(lambda board: worded_edits.edit(self._team, board, text))

    def undo(self) -> Self:
        """Take back the last edit, and run the tiles again. Call it again for the edit before that."""
        with self._editing:
            if not self._earlier:
                raise SetupError(say(self.title, "board_nothing_to_undo"))
            spec, values = self._earlier[-1]
            self._show(self._rerun(replace(self._board, spec=spec), values))
            self._earlier.pop()
        return self

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the spec as .yaml, with today's filters as its defaults; or the results as .html, .pdf or .xlsx."""
        target, board = Path(path).expanduser(), self._board
        plain = CrossFiltered.with_no_choice
        match target.suffix.lower():
            case ".yaml" | ".yml":
                chosen = {name: [v if v is None else str(v) for v in each] for name, each in board.settings.items()}
                filters = tuple(replace(each, default=tuple(chosen.get(each.name, ()))) for each in board.spec.filters)
                content = spec_text(replace(board.spec, filters=filters)).encode()
            case ".html":
                page = render_page(plain(board), lambda values: plain(self._rerun(board, values)))
                content = page.encode(errors="replace")
            case ".pdf":
                content = print_page(render_for_pdf(plain(board)))
            case ".xlsx":
                content = board_workbook(plain(board))
            case _:
                raise SetupError(f"A dashboard cannot be saved as '{target.name}'. Use .yaml, .html, .pdf or .xlsx.")
        write_whole(target, content, self._team.database.files)
        return target

    def to_dict(self) -> dict[str, Any]:
        """The dashboard as values that strict JSON can hold."""
        board = self._board
        about = {"title": board.spec.title, "summary": summarise(board), "notes": self.notes}
        return about | {"filters": to_json(_filters(board)), "tiles": [DashboardTile(t).to_dict() for t in board.tiles]}

    def __repr__(self) -> str:
        return f"<Dashboard {self.title!r}: {len(self.tiles)} tile{'' if len(self.tiles) == 1 else 's'}>"

    def _parts(self) -> Parts:
        return board_parts(replace(self._board, notes=tuple(self.notes)))

    def _rerun(self, board: Board, values: Values) -> Board:
        """With just these filters, whatever the defaults."""
        return run_board(self._team, board.spec, {each.name: values.get(each.name) for each in board.spec.filters})

    def _changed(self, change: Callable[[Board], Board]) -> Self:
        with self._editing:
            before = self._board
            self._show(change(before))
            if edits.is_same(before, self._board):
                self._remarks = (say(self.title, "board_unchanged", reason=say(self.title, "board_is_so")),)
            else:
                self._earlier.append((before.spec, before.settings))
        return self

    def _show(self, board: Board) -> None:
        known = {id(tile._tile): tile for tile in self._tiles}
        self._board, self._tiles = board, [known.get(id(tile)) or DashboardTile(tile) for tile in board.tiles]
        self._remarks = ()


def board_of(dashboard: Dashboard) -> Board:
    """The record behind a dashboard, as it is now. Not public."""
    return dashboard._board


def change_dashboard(dashboard: Dashboard, change: Callable[[Team, Board], Board]) -> None:
    """For the edits that only the web app has. Not public."""
    dashboard._changed(lambda board: change(dashboard._team, board))


def _filters(board: Board) -> dict[str, dict[str, Any]]:
    return {
        each.name: {
            "kind": each.kind,
            "column": each.column,
            "value": list(board.values.get(each.name, ())),
            "options": list(board.options.get(each.name, ())),
        }
        for each in board.spec.filters
    }


def _text(given: object, what: str) -> str:
    return required(given, what, longest=MAX_LENGTH if what == "SQL" else LONGEST_QUESTION)
