"""Tiles as one HTML page that needs no network."""

import html
import json
import math
from collections.abc import Sequence
from datetime import datetime
from importlib.resources import files
from itertools import groupby
from typing import Any

from sqlagent.core.cells import is_number, to_text
from sqlagent.core.records import Outcome
from sqlagent.reports.columns import amount, cells, heading, label_columns, meaning, unit_of
from sqlagent.reports.figures import draw
from sqlagent.reports.plots import row_names
from sqlagent.reports.tiles import Tile

_MOST_ROWS = 50
_TITLE_ROOM = 150  # what a figure keeps for its title and margins; the page has its own
_PER_ROW = {"headline": 4, "wide": 1, "half": 2}


def render_page(title: str, tiles: Sequence[Tile], notes: Sequence[str]) -> str:
    from jinja2 import Environment, StrictUndefined
    from plotly.offline import get_plotlyjs

    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = jinja.from_string(files(__package__).joinpath("page.html.jinja").read_text("utf-8"))
    made = datetime.now().astimezone()
    return template.render(
        title=title, notes=notes, rows=_rows(tiles), made=f"{made.day} {made:%B %Y, %H:%M %Z}", plotly=get_plotlyjs()
    )


def _rows(tiles: Sequence[Tile]) -> list[tuple[str, list[dict[str, Any]]]]:
    """Neighbours of one size share rows evenly, and each row is filled, so the grid has no holes."""
    rows = []
    for size, group in groupby(tiles, _size):
        views = [_view(tile) for tile in group]
        for left in range(math.ceil(len(views) / _PER_ROW[size]), 0, -1):
            count = math.ceil(len(views) / left)
            rows.append((size, views[:count]))
            views = views[count:]
    return rows


def _size(tile: Tile) -> str:
    if tile.chart.kind == "headline":
        return "headline"
    return "wide" if tile.chart.kind == "line" or len(tile.outcome.result.columns) > 4 else "half"


def _view(tile: Tile) -> dict[str, Any]:
    outcome = tile.outcome
    findings = [finding for finding in outcome.findings if finding.severity != "info"]
    view = {"tile": tile, "findings": findings, "note": ""}
    if outcome.status != "answered":
        return view | {"kind": "failed"}
    if tile.chart.kind == "headline":
        names = tile.chart.measures
        numbers = [(heading(name), amount(cells(outcome.result, name)[0], unit_of(outcome, name))) for name in names]
        return view | {"kind": "headline", "numbers": numbers, "about": row_names(outcome, tile.chart.labels)[0]}
    figure = draw(tile.chart, outcome)
    if figure is None:
        return view | _table(outcome)
    spec = json.loads(figure.to_json())
    layout = spec["layout"]
    note = html.unescape(layout.pop("title")["subtitle"]["text"])  # as page text it can wrap on a phone
    height = layout.pop("height") - _TITLE_ROOM + 40
    layout |= {"margin": {"l": 8, "r": 12, "t": 8, "b": 8} | layout.get("margin", {}), "dragmode": False}
    return view | {"kind": "chart", "figure": spec, "height": height, "note": note}


def _table(outcome: Outcome) -> dict[str, Any]:
    result = outcome.result
    labels = label_columns(result) | set(outcome.codes)
    columns = []
    for name in result.columns:
        values, unit = cells(result, name)[:_MOST_ROWS], outcome.units.get(name)
        texts = [meaning(outcome, name, v) if name in labels else to_text(v) for v in values]
        columns.append(
            {
                "heading": heading(name) + (f" ({unit})" if unit else ""),
                "numeric": name not in labels and any(map(is_number, values)),
                "texts": ["–" if value is None else text for value, text in zip(values, texts, strict=True)],
            }
        )
    shown = min(len(result.rows), _MOST_ROWS)
    total = f"{'more than ' if result.truncated else ''}{len(result.rows):,}"
    note = f"The first {shown} of {total} rows." if result.truncated or shown < len(result.rows) else ""
    return {"kind": "table", "columns": columns, "length": shown, "note": note if shown else "No rows match."}
