"""What every figure shares: colours, scales and safe text."""

import html
import re
import textwrap
from typing import Any

from sqlagent.charts.columns import affixes, heading, short_digits, unit_of
from sqlagent.charts.plots import Series, peak
from sqlagent.charts.record import MOST_BARS
from sqlagent.charts.timeline import first_day
from sqlagent.core.cells import to_text
from sqlagent.core.records import Outcome
from sqlagent.core.units import MONEY, is_format
from sqlagent.core.words import has_chinese
from sqlagent.language.messages import say

# Okabe and Ito's palette, which colour-blind readers can tell apart, less the two that vanish on white or on black.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
GREY, INK = "#9AA5B1", "#6B7686"
CLEAR, GRID, RULE = "rgba(0,0,0,0)", "rgba(128,140,155,0.18)", "rgba(128,140,155,0.55)"
FONT = "system-ui, -apple-system, 'Segoe UI', Roboto, 'Liberation Sans', sans-serif"
_LABEL_WIDTH = 20
_ISO_MONTH = re.compile(r"(19|20)\d\d-(0[1-9]|1[0-2])")

Spec = dict[str, Any]
Drawing = tuple[list[Spec], Spec, list[str]]  # traces, layout and notes


def colour(place: int) -> str:
    return PALETTE[place] if place < len(PALETTE) else GREY


def tint(shade: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(shade[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def scale(outcome: Outcome, panel: list[Series]) -> Spec:
    """An axis of numbers, with their unit."""
    unit = unit_of(outcome, panel[0].measure)
    names = list(dict.fromkeys(heading(series.measure, outcome) for series in panel))
    title = names[0] if len(names) == 1 else ""  # the legend names several
    if unit and not is_format(unit) and unit.lower() not in title.lower():
        title = f"{title} ({unit})" if title else unit
    before, after = affixes(unit)
    values = [value for series in panel for value in series.values]
    return plain_scale(title, values) | {"tickprefix": before, "ticksuffix": after if after == "%" else ""}


def plain_scale(title: str, values: list[float | None]) -> Spec:
    few = peak(values) <= 5 and all(float(value).is_integer() for value in values if value)
    return {
        "title": {"text": text(title), "standoff": 10, "font": {"size": 12}},
        "gridcolor": GRID,
        "zerolinecolor": RULE,
        "automargin": True,
        "separatethousands": True,
        "exponentformat": "B" if peak(values) >= 1 else "none",
        "ticklabelstandoff": 4,
        "dtick": 1 if few else None,  # there is no half an order
    }


def name_axis(labels: list[str]) -> Spec:
    """An axis of names, in the order given."""
    safe, short = [text(label) for label in labels], [shorten(label) for label in labels]
    if len(labels) <= MOST_BARS and all(map(_ISO_MONTH.fullmatch, labels)):
        short = [f"{first_day(label):%b %Y}" for label in labels]
    axis: Spec = {"type": "category", "categoryorder": "array", "categoryarray": safe, "ticklabelstandoff": 6}
    if short != safe:
        axis |= {"tickvals": safe, "ticktext": short}
    return axis | {"automargin": True, "showgrid": False, "zeroline": False, "ticks": "", "autotickangles": [0, 45, 90]}


def figures_of(values: list[float | None], unit: str) -> list[str]:
    """Numbers of one precision, and short ones among millions. A unit that is a word is left to a title."""
    before, after = affixes(unit)
    known = [abs(value) for value in values if value]
    is_large = bool(known) and min(known) >= 100 and max(known) >= 1000
    whole = is_large or (unit != MONEY and all(value.is_integer() for value in known))
    is_money = before or unit == MONEY
    places = 0 if whole else 1 if not is_money and all(round(value, 1) == value for value in known) else 2

    has_millions = max(known, default=0) >= 1e6 and after != "%"

    def show(value: float) -> str:
        digits = f"{abs(value):,.{places}f}" if whole or min(known, default=1) >= 0.1 else to_text(abs(value))
        if has_millions and abs(value) >= 1000:
            digits = short_digits(abs(value), fine=True)
        return ("-" if value < 0 else "") + before + digits + ("%" if after == "%" else "")

    return ["" if value is None else text(show(value)) for value in values]


def shorten(label: str) -> str:
    """Two lines at most. The end is kept, because that is where similar labels differ."""
    width = _LABEL_WIDTH // 2 if has_chinese(label) else _LABEL_WIDTH
    parts = textwrap.wrap(label, width) or [label]
    if len(parts) > 2:
        end = label[-width:]
        parts = [parts[0], "…" + (end.partition(" ")[2] or end)]
    return stacked(*parts)


def stacked(*lines: str) -> str:
    return "<br>".join(text(line) for line in lines if line)


def hover(*lines: str) -> str:
    return stacked(*(part for line in lines for part in textwrap.wrap(line, 44, max_lines=4, placeholder="…")))


def text(words: str) -> str:
    """plotly reads tags, and LaTeX between dollar signs, in every label."""
    safe = html.escape(words, quote=False)
    return safe.replace("$", "&#36;") if safe.count("$") > 1 else safe


def lacking(outcome: Outcome, rows: int) -> list[str]:
    note = say(outcome.question, "chart_lacking", count=rows)
    return [note] if rows else []
