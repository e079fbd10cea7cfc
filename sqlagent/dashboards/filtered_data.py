"""The data as a dashboard's filters leave it: run a tile on it, as it is or over other days."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from sqlagent.core.calendar import Span, shift
from sqlagent.core.errors import QueryError
from sqlagent.core.records import Outcome
from sqlagent.dashboards.board import Values
from sqlagent.dashboards.namesakes import told_apart
from sqlagent.dashboards.other_years import other_year_warnings
from sqlagent.dashboards.spec import TileSpec
from sqlagent.dashboards.sql_filters import is_tested
from sqlagent.dashboards.sql_filters.conditions import Restriction
from sqlagent.dashboards.tile_filters import Filtered, filtered
from sqlagent.dashboards.tile_periods import dated_plan
from sqlagent.dashboards.tile_runs import run_tile_query, run_tile_sql
from sqlagent.expert.team import Team
from sqlagent.metrics.definitions import Definitions
from sqlagent.metrics.periods import days_held
from sqlagent.metrics.query import as_period


@dataclass(frozen=True)
class FilteredData:
    team: Team
    definitions: Definitions
    usable: Mapping[str, Restriction]
    broken: Mapping[str, str]  # by filter: why it cannot be used
    options: Values
    values: Values
    period_filter: str  # the first date filter, which gives a typed query its period
    chinese: bool

    @property
    def date_filters(self) -> list[str]:
        """Those whose columns hold some days."""
        return [name for name, each in self.usable.items() if each.clock and self.options[name]]

    def prepare(self, tile: TileSpec) -> Filtered:
        days = self._days_for(tile)
        values = {**self.values, self.period_filter: as_period(days)} if days and tile.history else self.values
        wanted = {name: replace(each, values=values[name]) for name, each in self.usable.items() if name in values}
        ready = filtered(tile, self.team.database, self.definitions, wanted, self.period_filter)
        broken = {name: why for name, why in self.broken.items() if name in self.values}
        warnings = other_year_warnings(ready.sql, self.team.database, days) if days else []
        return replace(ready, ignored=ready.ignored | broken, notes=[*ready.notes, *warnings])

    def _days_for(self, tile: TileSpec) -> Span | None:
        """Those of the date filter. A trend with a history may start before them."""
        days, grain = self.chosen_days(self.period_filter), tile.query and tile.query.grain
        if not tile.history or not grain or not days:
            return days
        end = days.last
        if end == date.max:
            held = self.days_held(tile, self.period_filter)
            end = held.last if held else days.first
        try:
            first = shift(Span.around(end, grain).first, 1 - tile.history, grain)
        except (ValueError, OverflowError):  # before the calendar begins
            first = date.min
        return Span(min(first, days.first), days.last)

    def prepare_over(self, tile: TileSpec, span: Span, date_filter: str) -> Filtered:
        """With these days in place of the filter's, and of a typed query's own."""
        values = {name: chosen for name, chosen in self.values.items() if name != date_filter}
        if tile.query and date_filter == self.period_filter:
            tile = replace(tile, query=replace(tile.query, period=as_period(span)))
        else:
            values[date_filter] = as_period(span)
        return replace(self, values=values).prepare(tile)

    def run(self, tile: TileSpec, ready: Filtered) -> Outcome:
        title = tile.question or tile.title
        if not ready.query:
            return run_tile_sql(self.team, ready.sql, title)
        terms = ready.plan.terms if ready.plan else ()
        outcome = run_tile_query(self.team, ready.query, ready.sql, self.definitions, terms, title)
        return told_apart(outcome, ready.plan, self.team.database) if ready.plan else outcome

    def chosen_days(self, date_filter: str) -> Span | None:
        if date_filter not in self.values or date_filter not in self.usable:
            return None
        return replace(self.usable[date_filter], values=self.values[date_filter]).span

    def period_of(self, ready: Filtered) -> Span | None:
        """The days that a tile is held to, by its own period or by the first date filter."""
        if ready.plan:
            return ready.plan.span
        return None if self.period_filter in ready.ignored else self.chosen_days(self.period_filter)

    def days_held(self, tile: TileSpec, date_filter: str) -> Span | None:
        """The days in which a tile has data. A typed one may have dates of its own."""
        database = self.team.database
        days = self.options[date_filter] if date_filter in self.date_filters else ()
        of_filter = Span(*map(date.fromisoformat, days)) if days else None
        if not tile.query:
            is_reached = of_filter and date_filter not in self.prepare_over(tile, of_filter, date_filter).ignored
            return of_filter if is_reached else None
        plan = dated_plan(tile.query, database, self.definitions) if date_filter == self.period_filter else None
        if not plan:
            return of_filter
        place = self.usable[date_filter].place if of_filter else ""
        timings = [each.timing for each in plan.aggregates if each.timing]
        if any(str(each.date.ref) != place or each.end for each in timings):
            with suppress(QueryError):
                return days_held(plan, database)
        return of_filter

    def tests_dates(self, tile: TileSpec, ready: Filtered) -> bool:
        """Whether its SQL, or a condition of its typed query, picks days by itself."""
        database = self.team.database
        dates = [self.usable[name] for name in self.date_filters]
        if not ready.plan:
            return any(is_tested(tile.sql, database, each) for each in dates)
        places = {each.place for each in dates}
        return any(str(ref) in places or ref.found_in(database.catalog)[1].kind == "date" for ref in ready.plan.tested)
