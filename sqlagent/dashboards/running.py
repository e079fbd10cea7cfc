"""Run a dashboard's spec on today's data, under its filters. No model is involved."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from datetime import datetime
from difflib import get_close_matches
from typing import Any

from sqlagent.charts import Chart, chart_from, choose_chart
from sqlagent.core.errors import QueryError, SetupError
from sqlagent.core.records import Outcome
from sqlagent.core.words import has_chinese
from sqlagent.dashboards import filters, headline_periods
from sqlagent.dashboards.board import Board, Tile, Values
from sqlagent.dashboards.comparisons import with_comparisons
from sqlagent.dashboards.filtered_data import FilteredData
from sqlagent.dashboards.headlines import period_words
from sqlagent.dashboards.spec import PIVOT, FilterSpec, Spec, TileSpec
from sqlagent.dashboards.sql_filters.conditions import Restriction
from sqlagent.dashboards.tile_periods import needs_period, over, period_for
from sqlagent.dashboards.tile_runs import side_by_side, side_rows
from sqlagent.dashboards.tile_tables import Table, table_of
from sqlagent.expert.team import Team
from sqlagent.knowledge.records import Metric
from sqlagent.language.messages import say
from sqlagent.metrics.plan import Plan
from sqlagent.metrics.table_figures import description_beside
from sqlagent.sql.data import Data


def run_board(team: Team, spec: Spec, values: Mapping[str, Any] | None = None) -> Board:
    """`values` sets filters over their defaults. None or an empty list clears one."""
    given = {each.name: each.default for each in spec.filters}
    given |= {filter_named(spec, name).name: value for name, value in (values or {}).items()}
    fiscal = team.expert.definitions.fiscal_year if any(given.values()) else None
    run = _Run(team, spec, {each.name: filters.as_given(each, given[each.name], fiscal) for each in spec.filters})
    rolling = {each.name: filters.rolling_words(each, given[each.name], fiscal) for each in spec.filters}
    tiles = side_by_side(team, run.tile, spec.tiles)
    notes = (*spec.notes, *run.notes)
    board = Board(spec, (), run.values, run.options, notes, {name: w for name, w in rolling.items() if w})
    return board.with_tiles(tiles)


def run_tile(team: Team, board: Board, tile: TileSpec) -> Tile:
    """One tile under a board's filters."""
    return _Run(team, replace(board.spec, tiles=(tile,)), board.values).tile(tile)


def filter_named(spec: Spec, name: str) -> FilterSpec:
    """`billing_country` also finds "Billing country", as a keyword can hold no space."""
    for each in sorted(spec.filters, key=lambda each: each.name != name):
        if each.name.casefold().replace("_", " ") == name.casefold().replace("_", " "):
            return each
    names = ", ".join(each.name for each in spec.filters)
    cure = f"Use one of: {names}." if names else "Add one under 'filters:' in its YAML file."
    raise SetupError(f"This dashboard has no filter {name[:40]!r}. {cure}")


def chart_of(tile: TileSpec, outcome: Outcome) -> tuple[Chart, Outcome]:
    """The tile's display, and the outcome with the reason if it cannot be drawn so."""
    if tile.text or tile.display.kind == PIVOT:
        return Chart("table"), outcome
    wanted = {key: list(value) if key == "y" else value for key, value in asdict(tile.display).items() if value}
    if not wanted or not outcome.result.rows:
        return choose_chart(outcome), outcome
    chart, findings = chart_from(wanted, outcome)
    return chart, replace(outcome, findings=tuple(dict.fromkeys((*outcome.findings, *findings))))


def _narrowed_asides(plan: Plan, data: Data) -> dict[str, str]:
    metrics = (each for each in plan.terms if isinstance(each, Metric))
    asides = {each.description: description_beside(data, each, plan.tested) for each in metrics}
    return {said: true for said, true in asides.items() if said != true}


class _Run:
    def __init__(self, team: Team, spec: Spec, values: Values) -> None:
        self._database, self._chinese = team.database, has_chinese(spec.title)
        self._database.refresh()
        if spec.filters or any(tile.query or (tile.target and tile.target.query) for tile in spec.tiles):
            self._database.infer_keys()
        catalog, hidden = self._database.catalog, self._database.hidden
        definitions = team.expert.definitions.plus_saved(spec.definitions, catalog, hidden)
        period_filter = next((each.name for each in spec.filters if each.kind == "date"), "")
        found = {each.name: filters.unset(each, self._database) for each in spec.filters}
        self._broken = {name: reason for name, reason in found.items() if isinstance(reason, str)}
        self._usable = {name: each for name, each in found.items() if not isinstance(each, str)}
        self.notes = [self._say("board_broken_filter", name=name, reason=why) for name, why in self._broken.items()]
        choices = side_by_side(team, self._options, list(self._usable.values()))
        self.options = dict.fromkeys(self._broken, ()) | dict(zip(self._usable, choices, strict=True))
        self.values = {name: self._stored(name, chosen) for name, chosen in values.items() if chosen}
        self._data = FilteredData(
            team, definitions, self._usable, self._broken, self.options, self.values, period_filter, self._chinese
        )

    def tile(self, spec: TileSpec) -> Tile:
        if spec.text:
            words = Outcome(spec.title, "answered", text=spec.text)
            return Tile(spec, words, Chart("table"), datetime.now().astimezone())
        dated, period = self._dated(spec)
        ready = self._data.prepare(dated)
        outcome = self._data.run(dated, ready)
        findings = [*outcome.findings, *ready.notes]
        if spec.place:
            findings = [
                replace(f, message=f"{spec.place}: {f.message}") if f.severity == "error" else f for f in findings
            ]
        unit = {outcome.result.columns[-1]: spec.unit} if spec.unit and outcome.result.columns else {}
        chart, outcome = chart_of(spec, replace(outcome, findings=tuple(findings), units={**outcome.units, **unit}))
        reasons = {
            name: self._say("board_not_filtered", name=name.replace("_", " "), reason=why)
            for name, why in ready.ignored.items()
        }
        terms = ready.plan.terms if ready.plan else ()
        table = table_of(outcome, spec.display, ready.plan, self._database) if chart.kind == "table" else Table()
        tile = Tile(spec, outcome, chart, datetime.now().astimezone(), reasons, None, terms, period, table=table)
        if ready.plan:
            tile = replace(tile, asides=_narrowed_asides(ready.plan, self._database))
        return tile if tile.failed else with_comparisons(self._data, tile, dated, ready)

    def _say(self, key: str, **values: object) -> str:
        return say(self._chinese, key, **values)

    def _dated(self, spec: TileSpec) -> tuple[TileSpec, str]:
        """The tile with a period if it cannot run without one, and that period in words."""
        data = self._data
        if not spec.query or not needs_period(spec.query, self._database, data.definitions):
            return spec, ""
        try:
            span = period_for(spec.query, self._database, data.definitions, data.chosen_days(data.period_filter))
        except QueryError:  # running it will say why
            return spec, ""
        return replace(spec, query=over(spec.query, span)), period_words(headline_periods.label(span))

    def _options(self, restriction: Restriction) -> tuple[Any, ...]:
        sql = filters.options_sql(restriction, self._database.catalog.dialect)
        try:
            return filters.options_from(restriction, side_rows(self._database, sql, exact=bool(restriction.clock)))
        except QueryError as error:
            self.notes.append(self._say("board_unread_values", column=restriction.column.name, error=error))
            return ()

    def _stored(self, name: str, chosen: tuple[Any, ...]) -> tuple[Any, ...]:
        if name in self._broken or self._usable[name].clock:
            return chosen
        choices = self.options[name]
        stored = tuple(filters.as_stored(name, self._usable[name].column, each, choices) for each in chosen)
        for value in stored if 0 < len(choices) < filters.MOST_CHOICES else ():
            if value is not None and value not in choices:
                close = get_close_matches(str(value), [str(each) for each in choices], n=1)
                hint = self._say("board_near_value", value=close[0]) if close else ""
                self.notes.append(self._say("board_no_such_value", name=name, value=str(value)) + hint)
        return stored
