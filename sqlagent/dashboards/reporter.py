"""The reporter: picks finished results and their place. It is bound to nothing that could write or run SQL."""

from collections.abc import Sequence
from dataclasses import replace

from sqlagent.agents.agent import Agent, Profile
from sqlagent.charts import choose_chart
from sqlagent.core.cells import is_number
from sqlagent.core.records import Outcome
from sqlagent.dashboards.overview.review import HISTORY
from sqlagent.dashboards.spec import Spec, TileSpec, slug
from sqlagent.language.goal_words import as_heading
from sqlagent.metrics.query import MetricQuery


class Reporter(Agent):
    profile = Profile("reporter", "a report designer", "Lay out finished results so that they read at a glance.")

    def lay_out(
        self, spec: Spec, shown: Sequence[Outcome], proposed: Sequence[Outcome], scopes: str
    ) -> tuple[Spec, list[str]]:
        """The spec with those `proposed` results that are sound and not `shown` yet, and the questions left out.

        `scopes` names the conditions that all of them were run under.
        """
        tiles, seen = list(spec.tiles), [_figures(outcome) for outcome in shown]
        for outcome in filter(_is_sound, proposed):
            title = as_heading(outcome.question) + (f" ({scopes})" if scopes else "")
            if _figures(outcome) not in seen and all(tile.id != slug(title) for tile in tiles):
                seen.append(_figures(outcome))
                tiles.append(_tile(title, outcome, spec))
        left_out = [outcome.question for outcome in proposed if not _is_sound(outcome)]
        return replace(spec, tiles=tuple(sorted(tiles, key=_place))), left_out


def _tile(title: str, outcome: Outcome, spec: Spec) -> TileSpec:
    """Only a page's first trend is wide. A figure or a trend has the periods that the page's own have."""
    kind, query = choose_chart(outcome).kind, MetricQuery.of(outcome.query) if outcome.query else None
    sql = "" if query else outcome.sql or ""
    tile = TileSpec(slug(title), title, sql, width="half", question=outcome.question, query=query)
    trends = [each for each in spec.tiles if each.query and each.query.grain]
    if kind == "headline":
        return replace(tile, width="quarter", compare=spec.tiles[0].compare)
    if kind in ("line", "area") and not trends:
        return replace(tile, width="full")
    if query and query.grain and trends and trends[0].history:
        return replace(tile, history=HISTORY[query.grain])
    return tile


def _place(tile: TileSpec) -> int:
    """Figures, trends, breakdowns, and last the detail."""
    if tile.display.kind == "table" and tile.width == "full":
        return 4
    is_small_trend = tile.width == "half" and tile.query is not None and bool(tile.query.grain)
    return 2 if is_small_trend else {"quarter": 0, "full": 1, "half": 3}[tile.width]


def _is_sound(outcome: Outcome) -> bool:
    """Nobody asked these questions, so a doubted answer is dropped and not shown with a warning."""
    has_figures = any(is_number(value) for row in outcome.result.rows for value in row)
    return outcome.status == "answered" and outcome.confidence != "low" and has_figures and not outcome.result.truncated


def _figures(outcome: Outcome) -> object:
    """What a result shows, whatever its labels and order."""
    numbers = sorted(round(float(row[-1]), 2) for row in outcome.result.rows if is_number(row[-1]))
    is_count = "COUNT(" in (outcome.sql or "").upper()  # a small count may equal another figure by chance
    return (numbers, is_count) if numbers else outcome.sql
