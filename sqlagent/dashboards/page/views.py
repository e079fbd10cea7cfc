"""A board as plain JSON, which `assets/board.js` draws. It holds what is shown and no more."""

import html
import json
from dataclasses import replace
from typing import Any

from sqlagent.charts.figures import draw
from sqlagent.dashboards.board import Board, Tile
from sqlagent.dashboards.page.headline_view import headline_view
from sqlagent.dashboards.page.incomplete_periods import incomplete_periods, mark
from sqlagent.dashboards.page.tables import table_view
from sqlagent.dashboards.summary import scope_words, summarise
from sqlagent.language.messages import say

View = dict[str, Any]

_TITLE_ROOM = 110  # what a figure keeps for its title and margins; the page has its own
_SIZES = {"quarter": "headline", "third": "third", "half": "half", "full": "wide"}
_CLEAR = "rgba(0,0,0,0)"
# Remarks that change how a figure is read.
_NOT_FOLDED = ("filter_date", "history", "fixed_target", "no_overlay", "no_rolling", "no_target")


def board_data(board: Board) -> View:
    tiles = [_tile(tile, board) for tile in board.tiles]
    about = {"title": board.spec.title, "as_of": as_of(board), "summary": summarise(board, short=True)}
    unmet = list(board.spec.notes)  # what the goal did not get must be read before any figure
    return about | {"unmet": unmet, "notes": [note for note in board.notes if note not in unmet], "tiles": tiles}


def as_of(board: Board) -> str:
    """The page's one time stamp, which is that of its oldest figure."""
    when = min((tile.ran_at for tile in board.tiles), default=None)
    return say(board.spec.title, "page_as_of", moment=f"{when.day} {when:%b %Y, %H:%M %Z}") if when else ""


def _tile(tile: Tile, board: Board) -> View:
    outcome, title = tile.outcome, board.spec.title
    findings = list(dict.fromkeys([*outcome.findings, *tile.chart.findings]))
    warnings = [{"severity": each.severity, "message": each.message} for each in findings if each.severity != "info"]
    shown = {each["message"] for each in warnings}
    remarks = [each for each in findings if each.severity == "info"]
    marks_periods = tile.chart.kind not in ("headline", "table")  # a chart has its own note on an incomplete one
    not_folded = _NOT_FOLDED if marks_periods else (*_NOT_FOLDED, "partial_period")
    unfolded = [each.message for each in remarks if each.code in not_folded]
    said = {*unfolded, *tile.ignored.values()}
    common: View = {
        "title": tile.title,
        "size": _SIZES.get(tile.spec.width) or _size(tile),
        "subtitle": "",
        "notes": [],
        "findings": warnings + [{"severity": "warning", "message": m} for m in tile.ignored.values() if m not in shown],
        "remarks": [each.message for each in remarks if each.message not in said],
        "sql": outcome.sql or tile.spec.sql,
    }
    if tile.spec.text:
        return common | {"kind": "text", "text": tile.spec.text}
    if tile.failed:
        return common | {"kind": "empty", "message": say(title, "tile_no_result")}
    if tile.is_empty:
        return common | {"kind": "empty", "message": tile.no_rows or say(title, "tile_no_rows")}
    is_headline = tile.chart.kind == "headline"
    view = common | (headline_view(tile, board) if is_headline else _chart(tile, board) or table_view(tile))
    subtitle = " · ".join(filter(None, (view["subtitle"], scope_words(tile, board))))
    return view | {"subtitle": subtitle, "notes": [*view["notes"], *unfolded]}


def _size(tile: Tile) -> str:
    if tile.chart.kind == "headline":
        return "headline"
    return "wide" if tile.kind in ("line", "area", "text", "pivot") or len(tile.outcome.result.columns) > 4 else "half"


def _chart(tile: Tile, board: Board) -> View | None:
    partial = incomplete_periods(tile, board)  # it knows the filter too, so the query's own guess is not drawn
    findings = tuple(each for each in tile.outcome.findings if not (partial and each.code == "partial_period"))
    figure = draw(tile.chart, replace(tile.outcome, findings=findings))
    if figure is None:
        return None
    drawn = json.loads(figure.to_json())
    layout = drawn["layout"]
    note = layout.pop("title", {}).get("subtitle", {}).get("text", "")  # as page text it can wrap on a phone
    _drop_repeated_titles(layout, tile.title)
    height = layout.pop("height") - _TITLE_ROOM
    margin = {"l": 8, "r": 12} | layout.get("margin", {}) | {"t": 8, "b": 8}
    layout |= {"margin": margin, "dragmode": False, "paper_bgcolor": _CLEAR, "plot_bgcolor": _CLEAR}
    notes = [html.unescape(note.replace("<br>", " ")), " ".join(partial.values())]
    traces = [marked for trace in drawn["data"] for marked in mark(trace, partial)]
    return {"kind": "chart", "traces": traces, "layout": layout, "height": height, "notes": list(filter(None, notes))}


def _drop_repeated_titles(layout: View, title: str) -> None:
    """Under "Fees by month", a lone axis title "Fees" says nothing. Of two titled axes, each must be told."""
    titled = [
        axis for name, axis in layout.items() if name[1:].startswith("axis") and axis.get("title", {}).get("text")
    ]
    if len(titled) == 1 and titled[0]["title"]["text"].casefold() in title.casefold():
        del titled[0]["title"]
