"""Charts as plotly figures."""

from __future__ import annotations

import html
import textwrap
from typing import TYPE_CHECKING, Any

from sqlagent.core.cells import to_text
from sqlagent.core.records import Outcome
from sqlagent.reports.charts import KINDS, Chart
from sqlagent.reports.columns import affixes, amount, cells, heading, number, unit_of
from sqlagent.reports.plots import Plot, Series, bar_plot, line_plot, peak, row_names

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

# Okabe and Ito's palette, which colour-blind readers can tell apart.
_PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000")
_GREY, _GRID, _INK = "#A9B4C0", "#E8ECF1", "#3D4A5C"
_FONT = "system-ui, -apple-system, 'Segoe UI', Roboto, 'Liberation Sans', sans-serif"
_SCALE_GAP = 10
_LABEL_WIDTH = 22

Spec = dict[str, Any]
Drawing = tuple[list[Spec], Spec, list[str]]  # traces, layout and notes


def draw(chart: Chart, outcome: Outcome) -> Figure | None:
    """The figure, or None for a table. Its subtitle says what was left out."""
    if chart.kind == "table":
        return None
    from plotly.graph_objects import Figure

    drawers = {"headline": _headline, "line": _line, "bar": _bar, "scatter": _scatter}
    drawers |= {"pie": _pie, "donut": _pie, "area": _line}
    drawers = dict.fromkeys(KINDS, _bar) | drawers
    traces, layout, notes = drawers[chart.kind](chart, outcome)
    if outcome.result.truncated:
        notes = [f"Only the first {len(outcome.result.rows):,} rows of the result were read.", *notes]
    title = " and ".join(map(heading, chart.measures)) if chart.kind != "headline" else ""
    common = {
        "template": "none",
        "font": {"family": _FONT, "size": 12, "color": _INK},
        "title": {"text": _text(title), "subtitle": {"text": _text(" ".join(notes))}, "x": 0.02},
        "showlegend": len({trace.get("name") for trace in traces}) > 1,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hoverlabel": {"bgcolor": "white", "bordercolor": _GREY, "font": {"color": _INK}},
    }
    return Figure(traces, common | layout)


def _headline(chart: Chart, outcome: Outcome) -> Drawing:
    about = row_names(outcome, chart.labels)[0]
    traces = []
    for place, name in enumerate(chart.measures):
        value = number(cells(outcome.result, name)[0]) or 0.0
        before, after = affixes(unit_of(outcome, name))
        digits = ",.0f" if value.is_integer() else ",.2f" if abs(value) >= 1 else ".4~g"
        traces.append(
            {
                "type": "indicator",
                "mode": "number",
                "value": value,
                "title": {"text": _text(" · ".join(filter(None, (about, heading(name)))))},
                "number": {"valueformat": digits, "prefix": _text(before), "suffix": _text(after)},
                "domain": {"row": 0, "column": place},
            }
        )
    return traces, {"grid": {"rows": 1, "columns": len(traces)}, "height": 260}, []


def _pie(chart: Chart, outcome: Outcome) -> Drawing:
    trace = {
        "type": "pie",
        "labels": [_text(name) for name in row_names(outcome, chart.labels)],
        "values": [number(cell) for cell in cells(outcome.result, chart.measures[0])],
        "hole": 0.5 if chart.kind == "donut" else 0,
        "textinfo": "label+percent",
        "textposition": "inside",
        "marker": {"colors": _PALETTE[:-1]},
    }
    return [trace], {"height": 440}, ["Shares are of the rows in this result."]


def _line(chart: Chart, outcome: Outcome) -> Drawing:
    plot = line_plot(chart, outcome)
    panels = _panels(plot, outcome)
    dated = plot.grain not in ("year", "quarter") and (len(plot.labels) > 6 or plot.grain == "moment")
    time = {"type": "date" if dated else "category", "showgrid": False, "automargin": True, "ticks": "outside"}
    layout: Spec = {"xaxis": time | {"tickcolor": _GRID, "anchor": _axis("y", len(panels) - 1)}}
    traces = []
    for place, panel in enumerate(panels):
        for series in panel:
            # A point between two gaps has no line, so it needs a marker.
            marked = len(plot.labels) <= 24 or None in series.values
            trace: Spec = _trace(plot, series, outcome) | {"type": "scatter", "x": plot.labels, "y": series.values}
            trace["marker"]["size"] = 5
            trace |= {"fill": "tozeroy"} if chart.kind == "area" else {}
            traces.append(trace | {"mode": "lines+markers" if marked else "lines", "yaxis": _axis("y", place)})
        domain = _domain(len(panels) - 1 - place, len(panels))
        layout[_axis("yaxis", place)] = _scale(outcome, panel) | {"domain": domain, "rangemode": "tozero"}
    return traces, layout | {"hovermode": "x", "height": 240 + 160 * len(panels)}, plot.notes


def _bar(chart: Chart, outcome: Outcome) -> Drawing:
    plot = bar_plot(chart, outcome)
    panels = _panels(plot, outcome)
    upright = plot.stepped
    along, across = ("x", "y") if upright else ("y", "x")
    labels = [_text(label) for label in plot.labels]
    names: Spec = {"type": "category", "automargin": True, "showgrid": False}
    if upright:
        names |= {"title": {"text": _text(heading(chart.labels[0])), "font": {"size": 12}}}
    else:
        short = [_shorten(label) for label in plot.labels]
        names |= {"autorange": "reversed", "tickvals": labels, "ticktext": short, "ticklabelstandoff": 8}
    layout: Spec = {f"{along}axis": names, "barmode": "group", "bargap": 0.3 if len(labels) > 5 else 0.5}
    traces = []
    for place, panel in enumerate(panels):
        numbered = not upright or len(labels) * len(panel) <= 8
        for series in panel:
            trace: Spec = _trace(plot, series, outcome) | {"type": "bar", along: labels, across: series.values}
            trace |= {"orientation": "v" if upright else "h", f"{across}axis": _axis(across, place)}
            if numbered:
                trace |= {"text": _bar_numbers(series, outcome), "textposition": "outside", "cliponaxis": False}
                trace |= {"constraintext": "none"}
            if plot.has_other and len(panel) == 1:
                trace["marker"]["color"] = [trace["marker"]["color"]] * (len(labels) - 1) + [_GREY]
            traces.append(trace)
        scale = _scale(outcome, panel) | {"domain": _domain(place, len(panels))}
        if numbered:  # the numbers stand beside the bars, and need room there
            values = [0, *(value for series in panel for value in series.values if value is not None)]
            room = ((max(values) - min(values)) or 1) * (0.12 if upright else 0.8 if place + 1 < len(panels) else 0.02)
            span = [min(values) - room if min(values) < 0 else 0, max(values) + room]
            scale |= {"range": span, "showticklabels": False, "showgrid": False}
        layout[_axis(f"{across}axis", place)] = scale
    if not upright:  # a margin holds the longest number at any width
        layout["margin"] = {"r": 12 + 7 * max(len(text) for trace in traces for text in trace["text"])}
    bars = len(labels) * max(map(len, panels))
    layout["height"] = 240 + 160 * len(panels) if upright else 190 + max(120, 15 * (len(labels) + bars))
    return traces, layout, plot.notes


def _scatter(chart: Chart, outcome: Outcome) -> Drawing:
    x, y = (Series(name, "", [number(cell) for cell in cells(outcome.result, name)]) for name in chart.measures)
    names = row_names(outcome, chart.labels, merge=True)
    points = [(name, a, b) for name, a, b in zip(names, x.values, y.values, strict=True) if None not in (a, b)]
    x_unit, y_unit = (unit_of(outcome, name) for name in chart.measures)
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": [a for _, a, _ in points],
        "y": [b for _, _, b in points],
        "hovertext": [_lines(name, f"{amount(a, x_unit)}, {amount(b, y_unit)}") for name, a, b in points],
        "hoverinfo": "text",
        "marker": {"color": _PALETTE[0], "size": 8, "opacity": 0.7},
    }
    missing = len(names) - len(points)
    notes = [f"Rows not drawn for lack of a value: {missing:,}."] if missing else []
    return [trace], {"xaxis": _scale(outcome, [x]), "yaxis": _scale(outcome, [y]), "height": 440}, notes


def _panels(plot: Plot, outcome: Outcome) -> list[list[Series]]:
    """Measures share an axis only when they share a unit and a scale."""
    panels: dict[str, list[Series]] = {}
    for series in plot.series:
        panels.setdefault(series.measure, []).append(series)
    peaks = [peak(series.values) for series in plot.series]
    alike = len({unit_of(outcome, name) for name in panels}) == 1 and max(peaks) <= _SCALE_GAP * min(peaks)
    return [plot.series] if alike and not plot.series[0].group else list(panels.values())


def _trace(plot: Plot, series: Series, outcome: Outcome) -> Spec:
    key = series.group or series.measure
    keys = [one.group or one.measure for one in plot.series]
    name, unit = series.group or heading(series.measure), unit_of(outcome, series.measure)
    pairs = zip(plot.labels, series.values, strict=True)
    return {
        "name": _text(name),
        "legendgroup": _text(key),
        "showlegend": plot.series[keys.index(key)] is series,
        "marker": {"color": _PALETTE[list(dict.fromkeys(keys)).index(key) % len(_PALETTE)]},
        "hovertext": ["" if v is None else _lines(label, f"{name}: {amount(v, unit)}") for label, v in pairs],
        "hoverinfo": "text",
    }


def _bar_numbers(series: Series, outcome: Outcome) -> list[str]:
    """Numbers of one precision. A unit that is a word is left to the axis title."""
    before, after = affixes(unit_of(outcome, series.measure))
    known = [abs(value) for value in series.values if value]
    whole = all(value.is_integer() for value in known) or min(known) >= 1000

    def show(value: float) -> str:
        digits = f"{abs(value):,.{0 if whole else 2}f}" if whole or min(known) >= 0.1 else to_text(abs(value))
        return ("-" if value < 0 else "") + before + digits + ("%" if after == "%" else "")

    return ["" if value is None else _text(show(value)) for value in series.values]


def _scale(outcome: Outcome, panel: list[Series]) -> Spec:
    unit = unit_of(outcome, panel[0].measure)
    title = ", ".join(dict.fromkeys(heading(series.measure) for series in panel))
    if unit and unit.lower() not in title.lower():
        title += f" ({unit})"
    scale = {"gridcolor": _GRID, "zerolinecolor": _GREY, "automargin": True, "separatethousands": True}
    return scale | {"title": {"text": _text(title), "standoff": 10, "font": {"size": 12}}, "ticklabelstandoff": 4}


def _domain(place: int, panels: int) -> list[float]:
    gap = 0.08
    size = (1 - gap * (panels - 1)) / panels
    return [place * (size + gap), min(1, place * (size + gap) + size)]


def _axis(name: str, place: int) -> str:
    return f"{name}{place + 1}" if place else name


def _shorten(label: str) -> str:
    """Two lines at most. The end is kept, because that is where similar labels differ."""
    lines = textwrap.wrap(label, _LABEL_WIDTH) or [label]
    if len(lines) > 2:
        lines = [lines[0], f"…{label[-_LABEL_WIDTH:]}"]
    return _lines(*lines)


def _lines(*lines: str) -> str:
    return "<br>".join(_text(line) for line in lines if line)


def _text(text: str) -> str:
    """plotly reads tags, and LaTeX between dollar signs, in every label."""
    safe = html.escape(text, quote=False)
    return safe.replace("$", "&#36;") if safe.count("$") > 1 else safe
