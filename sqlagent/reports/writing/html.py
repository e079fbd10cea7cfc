"""A document as one HTML page that needs no network."""

import html
import json
from datetime import datetime
from importlib.resources import files
from typing import Any

from sqlagent.reports.document import Document
from sqlagent.reports.writing.layout import Block, Layout

_TITLE_ROOM = 110  # what a figure keeps for its title; the page has its own


def as_html(document: Document) -> str:
    from jinja2 import Environment, StrictUndefined
    from plotly.offline import get_plotlyjs

    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = jinja.from_string(files(__package__).joinpath("report.html.jinja").read_text("utf-8"))
    page = Layout(document)
    charts = [_chart(block) for block in page.blocks]
    return template.render(
        page=page,
        blocks=zip(page.blocks, charts, strict=True),
        made=f"{datetime.now().astimezone():%Y-%m-%d %H:%M %Z}",
        plotly=get_plotlyjs() if any(charts) else "",
    )


def _chart(block: Block) -> dict[str, Any] | None:
    if block.figure is None:
        return None
    spec = json.loads(block.figure.to_json())
    layout = spec["layout"]
    note = html.unescape(layout.pop("title", {}).get("subtitle", {}).get("text", ""))
    height = layout.pop("height", 400) - _TITLE_ROOM
    layout |= {"margin": {"l": 8, "r": 12, "t": 8, "b": 8} | layout.get("margin", {}), "dragmode": False}
    return {"figure": spec, "height": height, "note": note}
