"""What a reader must know of a tile's days: which ones it covers, and why a period has no rows."""

from sqlagent.core.calendar import Span, overlap
from sqlagent.core.records import Finding, Outcome
from sqlagent.dashboards.board import Covers
from sqlagent.dashboards.filtered_data import FilteredData
from sqlagent.dashboards.headline_periods import label
from sqlagent.dashboards.headlines import period_words
from sqlagent.dashboards.spec import TileSpec
from sqlagent.dashboards.tile_filters import Filtered
from sqlagent.dashboards.tile_periods import dated_plan
from sqlagent.language.messages import say
from sqlagent.metrics.grain import grain
from sqlagent.metrics.monthly_rows import has_one_date_a_month
from sqlagent.metrics.naming import spoken


def covers(data: FilteredData, tile: TileSpec, ready: Filtered, has_change: bool) -> Covers:
    """Of free SQL this is known only where a date filter gave it a change."""
    plan = ready.plan
    if plan and any(each.kind != "flow" for each in plan.aggregates):
        return "latest"
    is_known = not plan.grain if plan else has_change
    is_narrowed = data.period_of(ready) or any(name in data.values for name in data.date_filters)
    return "all_time" if is_known and not is_narrowed and not data.tests_dates(tile, ready) else ""


def history_notes(data: FilteredData, tile: TileSpec, ready: Filtered) -> list[Finding]:
    """A total or a ranking over a tile's history would pass for one of the filter's days."""
    chosen, span = data.chosen_days(data.period_filter), data.period_of(ready)
    if not tile.history or not chosen or not span or data.period_filter in ready.ignored or span.first >= chosen.first:
        return []
    held = data.days_held(tile, data.period_filter)
    shown = overlap(held, span) if span.is_open else span
    period = period_words(label(shown), data.chinese)
    return [Finding("history", "info", say(data.chinese, "tile_history", period=period))]


def days_covered(data: FilteredData, tile: TileSpec, ready: Filtered) -> Span | None:
    """The days that a typed trend's data speaks for. A budget that is dated on 1 December covers all of December."""
    held = data.days_held(tile, data.period_filter)
    dates = {each.timing.date for each in ready.plan.aggregates if each.timing} if ready.plan else set()
    if held and dates and all(has_one_date_a_month(each, held, data.team.database) for each in dates):
        return held.widened("month")
    return held


def dated_by(data: FilteredData, tile: TileSpec) -> str:
    """Six contracts "in May" may be those that began then, or those that ended."""
    database = data.team.database
    plan = tile.query and dated_plan(tile.query, database, data.definitions)
    timings = {each.timing for each in plan.aggregates} if plan else set()
    timing = timings.pop() if len(timings) == 1 else None
    if not timing or timing.kind != "flow":
        return ""
    table, column = timing.date.ref.found_in(database.catalog)
    return spoken(table, column) if grain(database, table).lifespan else ""


def why_no_rows(data: FilteredData, tile: TileSpec, ready: Filtered, outcome: Outcome) -> str:
    """Where the data ends, if the tile has a period and nothing in it. Beyond the data, a count of 0 is no figure."""
    span, values = data.period_of(ready), [value for row in outcome.result.rows for value in row]
    if not span or any(value not in (0, None) for value in values):
        return ""
    held = data.days_held(tile, data.period_filter)
    if not held:
        return ""
    days = {"first": period_words(str(held.first), data.chinese), "last": period_words(str(held.last), data.chinese)}
    if span.first > held.last:
        return say(data.chinese, "tile_data_ends", **days)
    if span.last < held.first:
        return say(data.chinese, "tile_data_starts", **days)
    return "" if 0 in values else say(data.chinese, "tile_data_runs", **days)
