"""Results in a notebook.

No output holds a script or leans on another cell. A chart goes out as plotly's own mime type, which JupyterLab and
VS Code draw, with a picture for viewers that cannot. Styles are inline and set no text colour, so any theme suits.
"""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from sqlagent.core.cells import printable
from sqlagent.core.records import Finding, Outcome
from sqlagent.core.words import has_chinese
from sqlagent.dashboards.board import Board, Tile
from sqlagent.dashboards.headlines import Headline, headline_of, is_single_figure
from sqlagent.dashboards.summary import scope_words, summarise
from sqlagent.language.messages import say
from sqlagent.reports.document import Document, Section
from sqlagent.reports.writing.layout import Block, Layout
from sqlagent.reports.writing.svg import as_svg

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Parts = Iterator["str | Figure"]  # HTML and charts, in order

_STRONG, _FAINT = "font-size:1.15em;font-weight:600", "font-size:0.9em;opacity:0.75"
_EDGES = {"error": "#D55E00", "warning": "#E69F00"}
_VERDICTS = {"good": " (better)", "bad": " (worse)", "": ""}  # in words, as no colour suits every theme


class Displayed:
    def _parts(self) -> Parts:
        raise NotImplementedError

    def _repr_html_(self) -> str:
        return _boxed(part if isinstance(part, str) else as_svg(part) for part in self._parts())

    def _ipython_display_(self) -> None:
        from IPython.display import display

        plain = repr(self)
        for is_html, parts in groupby(self._parts(), lambda part: isinstance(part, str)):
            if is_html:
                display({"text/html": _boxed(parts), "text/plain": plain}, raw=True)
                plain = ""
            else:
                for figure in parts:
                    display(_chart(figure), raw=True)


def answer_parts(outcome: Outcome, all_findings: Sequence[Finding]) -> Parts:
    yield from (_line(finding.message, _FAINT) for finding in all_findings if finding.code == "source")
    findings = [each for each in all_findings if each.code != "source" and each.message not in outcome.text]
    if isinstance(outcome.artifact, Displayed):
        yield from outcome.artifact._parts()
        yield _findings(findings)
        return
    answered = outcome.status == "answered"
    yield _line(outcome.text, _edge("error") if outcome.status in ("failed", "refused") else _STRONG)
    yield from (_line(f"• {choice}") for choice in outcome.choices if choice not in outcome.text)
    yield _findings(each for each in findings if each.severity != "info")
    block = _block(outcome.question, Section("", outcome=outcome))
    if block.figure is not None:
        yield block.figure
    if len(outcome.result.rows) > 1 or len(outcome.result.columns) > 1:
        yield _table(block)
    if outcome.reading:
        yield _line(say(outcome.question, "read_as", reading=outcome.reading), _FAINT)
    yield _findings(each for each in findings if each.severity == "info")
    if answered and outcome.sql:
        level = say(outcome.question, f"confidence_{outcome.confidence}")
        yield _line(say(outcome.question, "confidence_is", level=level), _FAINT)
    yield _sql([outcome.sql], unfolded=outcome.intent in ("translate", "fix", "optimize"))


def report_parts(document: Document) -> Parts:
    page = Layout(document)
    yield f"<h3>{_text(page.title)}</h3>"
    for section, block in zip(document.sections, page.blocks, strict=True):
        yield f"<h4>{_text(block.heading)}</h4>" if block.heading else ""
        yield from (_line(line) for line in section.text.splitlines() if line.strip())
        yield from _result(block, page.words["rows"])
        yield _sql(each.sql for each in (section.outcome, *(claim.outcome for claim in section.claims)) if each)
    yield from (_line(note, _FAINT) for note in page.notes)


def board_parts(board: Board) -> Parts:
    title = board.spec.title
    yield f"<h3>{_text(title)}</h3>"
    for each in board.spec.filters:
        if chosen := board.values.get(each.name):
            joint, absent = (" – ", "…") if each.kind == "date" else (", ", "NULL")
            yield _line(f"{each.name}: {joint.join(absent if value is None else str(value) for value in chosen)}")
    yield _line(summarise(board))
    yield from (_line(note, _FAINT) for note in board.notes)
    for is_headline, tiles in groupby(board.tiles, lambda tile: tile.chart.kind == "headline" and not tile.failed):
        if is_headline:
            yield f"<div>{''.join(_headline(tile, has_chinese(title)) for tile in tiles)}</div>"
            continue
        for tile in tiles:
            yield f"<h4>{_text(tile.title)}</h4>{_ignored(tile)}"
            if tile.spec.text:
                yield _line(tile.spec.text)
                continue
            yield _line(tile.no_rows or scope_words(tile, board), _FAINT)
            yield from (_line(each.message, _FAINT) for each in tile.outcome.findings if each.code == "history")
            block = _block(title, Section("", outcome=tile.outcome, chart=tile.chart))
            yield from _result(block, say(title, "notebook_rows"))
            yield _sql([tile.outcome.sql])


def _headline(tile: Tile, chinese: bool) -> str:
    outcome = tile.outcome
    block = _block(tile.title, Section("", outcome=outcome, chart=tile.chart))
    if tile.no_rows:
        shown = _line(tile.no_rows)
    else:
        shown = _figure(headline_of(tile, chinese)) if is_single_figure(tile) else _table(block)
    card = "display:inline-block;vertical-align:top;min-width:11em;max-width:26em;margin:0 8px 8px 0;padding:6px 14px"
    return (
        f'<div style="{card};border:1px solid #8893A066;border-radius:6px">{_line(tile.title, "font-weight:600")}'
        f"{shown}{_ignored(tile)}{_findings(block.findings)}{_sql([outcome.sql])}</div>"
    )


def _figure(headline: Headline) -> str:
    movements = filter(None, (headline.change, headline.target))
    lines = [f"{each.arrow}{_VERDICTS[each.verdict]} {each.against}".strip() for each in movements]
    below = "".join(_line(line, _FAINT) for line in (*lines, headline.whole))
    return _line(headline.period, _FAINT) + _line(headline.figure, "font-size:1.7em") + below


def _ignored(tile: Tile) -> str:
    return "".join(_line(reason, _edge("warning")) for reason in tile.ignored.values())


def _block(title: str, section: Section) -> Block:
    return Layout(Document(title, (section,))).blocks[0]


def _result(block: Block, rows: str) -> Parts:
    yield _findings(block.findings)
    if block.figure is None:
        yield _table(block)
    else:
        yield block.figure
        yield _folded(rows, _table(block), unfolded=not as_svg(block.figure))


def _chart(figure: Figure) -> dict[str, Any]:
    spec = json.loads(figure.to_json())
    spec["layout"] |= {"paper_bgcolor": "#fff", "plot_bgcolor": "#fff"}  # its ink is dark in every theme
    bundle = {
        "application/vnd.plotly.v1+json": spec | {"config": {"displaylogo": False}},
        "text/plain": "This chart shows in JupyterLab and VS Code.",
    }
    return bundle | ({"image/svg+xml": picture} if (picture := as_svg(figure)) else {})


def _table(block: Block) -> str:
    def row(tag: str, texts: Iterable[str]) -> str:
        sides = ("right" if column.numeric else "left" for column in block.columns)
        cells = (
            f'<{tag} style="text-align:{side};padding:3px 10px">{_text(text)}</{tag}>'
            for side, text in zip(sides, texts, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    head = row("th", (column.heading for column in block.columns))
    body = "".join(row("td", texts) for texts in zip(*(column.texts for column in block.columns), strict=True))
    table = f'<table style="margin:4px 0"><thead>{head}</thead><tbody>{body}</tbody></table>'
    return (f'<div style="max-height:26em;overflow:auto">{table}</div>' if body else "") + _line(block.note, _FAINT)


def _sql(queries: Iterable[str | None], unfolded: bool = False) -> str:
    shown = (f'<pre style="white-space:pre-wrap;margin:6px 0">{_text(sql)}</pre>' for sql in queries if sql)
    return _folded("SQL", "".join(dict.fromkeys(shown)), unfolded)


def _folded(summary: str, content: str, unfolded: bool) -> str:
    handle = f'<summary style="cursor:pointer;display:list-item;{_FAINT}">{summary}</summary>'
    return f"<details{' open' * unfolded}>{handle}{content}</details>" if content else ""


def _findings(findings: Iterable[Finding]) -> str:
    return "".join(
        _line(each.message, _FAINT) if each.severity == "info" else _line(f"⚠ {each.message}", _edge(each.severity))
        for each in findings
    )


def _edge(severity: str) -> str:
    return f"border-left:3px solid {_EDGES[severity]};padding-left:8px"


def _line(text: str, style: str = "") -> str:
    return f'<div style="margin:4px 0;white-space:pre-wrap;{style}">{_text(text)}</div>' if text else ""


def _boxed(parts: Iterable[Any]) -> str:
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _text(text: str) -> str:
    """MathJax finds no formula whose delimiter stands in an element of its own."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(printable(text), quote=False))
