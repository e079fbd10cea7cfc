"""Run a dashboard's spec on today's data, under its filters. No model is involved."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from datetime import date, datetime
from difflib import get_close_matches
from typing import Any

from sqlagent.charts import Chart, chart_from, choose_chart
from sqlagent.core.cells import is_number
from sqlagent.core.errors import QueryError, SetupError
from sqlagent.core.records import Finding, Outcome
from sqlagent.core.words import has_chinese
from sqlagent.dashboards import filters, headline_periods
from sqlagent.dashboards.board import Board, Change, Tile, Values
from sqlagent.dashboards.spec import FilterSpec, Spec, TileSpec
from sqlagent.dashboards.sql_filters import is_tested, narrow
from sqlagent.dashboards.sql_filters.conditions import Restriction
from sqlagent.dashboards.sql_filters.finer import from_finer
from sqlagent.dashboards.tile_runs import kept, run_tile_sql, side_by_side, side_rows
from sqlagent.expert.team import Team


def run_board(team: Team, spec: Spec, values: Mapping[str, Any] | None = None) -> Board:
    """`values` sets filters over their defaults. None or an empty list clears one."""
    given = {each.name: each.default for each in spec.filters}
    given |= {filter_named(spec, name).name: value for name, value in (values or {}).items()}
    run = _Run(team, spec, {each.name: filters.as_given(each, given[each.name]) for each in spec.filters})
    return Board(spec, tuple(side_by_side(team, run.tile, spec.tiles)), run.values, run.options, tuple(run.notes))


def run_tile(team: Team, board: Board, tile: TileSpec) -> Tile:
    """One tile under a board's filters."""
    return _Run(team, board.spec, board.values).tile(tile)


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
    wanted = {key: list(value) if key == "y" else value for key, value in asdict(tile.display).items() if value}
    if not wanted or not outcome.result.rows:
        return choose_chart(outcome), outcome
    chart, findings = chart_from(wanted, outcome)
    return chart, replace(outcome, findings=tuple(dict.fromkeys((*outcome.findings, *findings))))


class _Run:
    def __init__(self, team: Team, spec: Spec, values: Values) -> None:
        self._team, self._database, self._chinese = team, team.database, has_chinese(spec.title)
        self._database.refresh()
        if spec.filters:
            self._database.infer_keys()
        found = {each.name: filters.unset(each, self._database) for each in spec.filters}
        self._broken = {name: reason for name, reason in found.items() if isinstance(reason, str)}
        self._usable = {name: each for name, each in found.items() if not isinstance(each, str)}
        self.notes = [f"The filter {name} cannot be used: {reason}." for name, reason in self._broken.items()]
        choices = side_by_side(team, self._options, list(self._usable.values()))
        self.options = dict.fromkeys(self._broken, ()) | dict(zip(self._usable, choices, strict=True))
        self.values = {name: self._stored(name, chosen) for name, chosen in values.items() if chosen}

    def tile(self, spec: TileSpec) -> Tile:
        sql, ignored, notes = self._narrowed(spec.sql, self.values)
        outcome = run_tile_sql(self._team, sql, spec.question or spec.title)
        findings = [*outcome.findings, *notes]
        if spec.place:
            findings = [
                replace(f, message=f"{spec.place}: {f.message}") if f.severity == "error" else f for f in findings
            ]
        unit = {outcome.result.columns[-1]: spec.unit} if spec.unit and outcome.result.columns else {}
        chart, outcome = chart_of(spec, replace(outcome, findings=tuple(findings), units={**outcome.units, **unit}))
        said = "未按{}筛选：{}。" if self._chinese else "Not filtered by {}: {}."
        reasons = {name: said.format(name, reason) for name, reason in ignored.items()}
        change = self._change(spec, outcome, chart, ignored) if spec.compare else None
        return Tile(spec, outcome, chart, datetime.now().astimezone(), reasons, change)

    def _options(self, restriction: Restriction) -> tuple[Any, ...]:
        sql = filters.options_sql(restriction, self._database.catalog.dialect)
        try:
            return filters.options_from(restriction, side_rows(self._database, sql, exact=bool(restriction.form)))
        except QueryError as error:
            self.notes.append(f"The values of {restriction.column.name} could not be read. {error}")
            return ()

    def _stored(self, name: str, chosen: tuple[Any, ...]) -> tuple[Any, ...]:
        if name in self._broken or self._usable[name].form:
            return chosen
        choices = self.options[name]
        stored = tuple(filters.as_stored(name, self._usable[name].column, each, choices) for each in chosen)
        for value in stored if 0 < len(choices) < filters.MOST_CHOICES else ():
            if value is not None and value not in choices:
                close = get_close_matches(str(value), [str(each) for each in choices], n=1)
                self.notes.append(f"No {name} is {str(value)!r}." + (f" Did you mean {close[0]!r}?" if close else ""))
        return stored

    def _narrowed(self, sql: str, values: Values) -> tuple[str, dict[str, str], list[Finding]]:
        if not values:
            return sql, {}, []
        wanted = {name: replace(each, values=values[name]) for name, each in self._usable.items() if name in values}
        key = (
            "narrowed",
            sql,
            *((name, r.table.name, r.column.name, r.form, repr(r.values)) for name, r in wanted.items()),
        )
        try:
            text, ignored, notes = kept(self._database, key, lambda: self._finest(sql, wanted))
        except QueryError:  # running it will say why
            return sql, dict.fromkeys(values, "its SQL cannot be read"), []
        return text, ignored | {name: why for name, why in self._broken.items() if name in values}, notes

    def _finest(self, sql: str, wanted: dict[str, Restriction]) -> tuple[str, dict[str, str], list[Finding]]:
        """A metric that a filter cannot split may have a variant that it can."""
        text, ignored = narrow(sql, self._database, wanted)
        for metric in self._team.expert.known.metrics if ignored else ():
            own, *variants = metric.forms
            for variant in (each for each in variants if each.where == own.where):
                finer = from_finer(sql, self._database, (own.table, own.sql), (variant.table, variant.sql))
                if finer and set((split := narrow(finer, self._database, wanted))[1]) < set(ignored):
                    message = f"To follow the filters, {metric.name} is computed from {variant.table}."
                    return *split, [Finding("finer_metric", "info", message)]
        return text, ignored, []

    def _change(self, spec: TileSpec, outcome: Outcome, chart: Chart, ignored: Mapping[str, str]) -> Change | None:
        if chart.kind != "headline" or chart.labels or len(chart.measures) != 1:
            return None
        for name, dated in self._usable.items():
            # SQL that sets its own period has no other to be compared with.
            if not dated.form or not self.options[name] or is_tested(spec.sql, self._database, dated):
                continue
            found = headline_periods.periods(spec.compare, self.values.get(name, ()), self.options[name], date.today())
            if not found or name in ignored:
                continue
            now = outcome.result.rows[0][0] if found.is_chosen else self._figure(spec, name, found.current, ignored)
            before = self._figure(spec, name, found.previous, ignored)
            if is_number(now) and is_number(before):
                labels = headline_periods.label(found.current), headline_periods.label(found.previous)
                return Change(float(now), float(before), *labels, found.is_chosen, found.incomplete)
        return None

    def _figure(self, spec: TileSpec, name: str, span: headline_periods.Span, ignored: Mapping[str, str]) -> Any:
        sql, left_out, _ = self._narrowed(spec.sql, {**self.values, name: tuple(map(str, span))})
        try:
            rows = side_rows(self._database, sql) if set(left_out) == set(ignored) else []
        except QueryError:
            return None
        return rows[0][0] if len(rows) == 1 else None
