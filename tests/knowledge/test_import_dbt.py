"""Importing dbt's models and metrics. For the samples as they are, MetricFlow 0.213 gives the same figures.

import_samples/manifest.json is what `dbt parse --profiles-dir .` (dbt-core 1.11.16, dbt-duckdb) made of
import_samples/dbt_project, less its macros, docs, timestamps, run ids and root paths. manifest_current.json is what
dbt-core 1.12.8 made of that project with the schema.yml of import_samples/dbt_current.
"""

import pytest
from importing import BIKES, SAMPLES, broken_down, changed, file, imported, joins, names, reason, totals

OLDER, CURRENT = "dbt_project/models/schema.yml", "dbt_current/models/schema.yml"
SOURCES = ["manifest.json", "dbt_project", "manifest_current.json", "dbt_current"]
_FOR_TRINO = BIKES.replace("TEXT", "VARCHAR(20)").replace("'202", "TIMESTAMP '202").replace("DATE", "TIMESTAMP")
TOTALS = {
    "takings": 875,
    "trips": 4,
    "members": 3,
    "active riders": 2,
    "mean minutes": 25,
    "long trips": 1,
    "long takings": 425,
    "february trips": 2,
    "annual trips": 2,
    "repair costs": 450,
    "repairs done": 4,
    "casual repair costs": 310,
    "docked": 3,
    "riders so far": 2,
    "finish rate": 0.75,
    "takings after costs": 835,
    "trips per member": 1.3333,
    "annual trips per member": 2,
}


@pytest.fixture
def bikes(make_db):
    return make_db(BIKES)


@pytest.mark.parametrize("source", SOURCES)
def test_metrics_keep_their_figures_and_dates(source, bikes):
    knowledge, said = imported(SAMPLES / source, db=bikes)
    assert totals(knowledge, bikes) == TOTALS, said
    assert broken_down(bikes, "repair costs", period="2025") == {"2025-01": 100, "2025-02": 310}
    assert broken_down(bikes, "repairs done", period="2025") == {"2025-02": 2, "2025-03": 1}
    assert broken_down(bikes, "docked") == {"2025-01": 12, "2025-02": 3}
    assert broken_down(bikes, "riders so far", period="2025-Q1") == {"2025-01": 1, "2025-02": 2, "2025-03": 2}
    assert broken_down(bikes, "repair costs rise", period="2025-02") == {"2025-02": 270}
    assert broken_down(bikes, "trips per member", by="riders.plan") == {"annual": 2, "casual": 1}


@pytest.mark.parametrize("source", SOURCES)
def test_what_cannot_be_held_is_listed_with_its_reason(source, bikes):
    _, said = imported(SAMPLES / source, db=bikes)
    assert "last date of each station" in reason(said, "docked_by_station")
    assert "period_agg: last" in reason(said, "opening_fares")
    assert "window" in reason(said, "weekly_riders")
    assert "1 month" in reason(said, "growth")
    assert "the entity 'station' of 'dock_counts'" in said


def test_each_engine(engine):
    engine.run(_FOR_TRINO if engine.name == "trino" else BIKES)
    day = "'2025-02-01'" if engine.name == "sqlite" else "DATE '2025-02-01'"
    knowledge, said = imported(changed(CURRENT, "'2025-02-01'", day), db=engine.url)
    assert totals(knowledge, engine.url) == TOTALS, said


@pytest.mark.parametrize("source", ["manifest.json", "dbt_project"])
def test_descriptions_and_joins(source, bikes):
    knowledge, said = imported(SAMPLES / source, db=bikes)
    assert joins(knowledge) == {
        ("rides", "rider_id", "riders", "id"),
        ("rides", "station_id", "stations", "id"),
        ("repairs", "ride_id", "rides", "id"),
    }
    assert set(knowledge.tables) == {"rides", "riders", "stations", "ride_log"}
    assert knowledge.tables["riders"].columns["plan"].description == "How the rider pays. One of: annual, casual."
    assert knowledge.tables["riders"].columns["joined"].description == "The day of signing up."
    assert knowledge.tables["rides"].columns["fare_cents"].unit == "cents"
    assert next(each for each in knowledge.metrics if each.name == "takings").synonyms == ("Fare income",)
    assert "ephemeral" in reason(said, "stg_rides")


@pytest.mark.parametrize("source", SOURCES)
def test_without_a_database(source, bikes):
    knowledge, _ = imported(SAMPLES / source)
    some = knowledge.model_copy(update={"metrics": [m for m in knowledge.metrics if "february" not in m.name]})
    assert totals(some, bikes) == {name: total for name, total in TOTALS.items() if "february" not in name}


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("expr: fare_cents}", "expr: \"{{ var('fare') }}\"}", "Jinja"),
        ("expr: fare_cents}", "expr: tip_cents}", "no column 'rides.tip_cents'"),
        ("expr: fare_cents}", "expr: no_such_function(fare_cents)}", "rejected"),
        ("fares, agg: sum", "fares, agg: percentile", "percentile"),
        ("{name: started, type: time,", "{name: started, type: time, expr: started + 1,", "date is computed"),
        ("Dimension('ride__state')", "Metric('trips', group_by=['rider'])", "Jinja"),
        ("Dimension('ride__state')", "TimeDimension('metric_time', date_part_name='dow')", "Jinja"),
        ("    label: Fare income", "    config: {enabled: false}", "disabled"),
    ],
)
def test_a_metric_that_cannot_be_exact_is_left_out_with_those_built_on_it(old, new, why, bikes):
    knowledge, said = imported(changed(OLDER, old, new), db=bikes)
    assert not [name for name in names(knowledge) if name.startswith("takings")]
    assert why in reason(said, "takings")
    assert "'takings', which is left out" in reason(said, "takings_after_costs")


_ON_ITS_DATE = "filter: \"{{ TimeDimension('metric_time') }} > '2025-01-31'\""


@pytest.mark.parametrize(
    ("old", "new", "metric", "why"),
    [
        ("window_agg: max}", "window_agg: min}", "docked", "first date"),
        ("{name: counted, window_agg", "{name: checked, window_agg", "docked", "last of another"),
        ("counted, granularity: day", "counted, granularity: month", "docked", "last month"),
        ("active_riders, period_agg: last", "docked, period_agg: last", "riders_so_far", "accumulates a snapshot"),
        ("active_riders, period_agg: last", "finish_rate, period_agg: last", "riders_so_far", "not simple"),
        ("period_agg: last", "period_agg: last, grain_to_date: month", "riders_so_far", "to date"),
        ("period_agg: last", f"period_agg: last, {_ON_ITS_DATE}", "riders_so_far", "filters on its date"),
        ("offset_window: 12 months", f"offset_window: 1 year, {_ON_ITS_DATE}", "repair_costs_rise", "filters on its"),
        ("offset_window: 12 months", "offset_to_grain: year", "repair_costs_rise", "start of a period"),
        ("income - trips * 10", "income - costs", "takings_after_costs", "'costs' is not among"),
        ("income - trips * 10", "no_such_function(income)", "takings_after_costs", "rejected"),
        ("{name: takings, alias", "{name: takings_after_costs, alias", "takings_after_costs", "left out"),
        ("denominator: trips\n", "denominator: journeys\n", "finish_rate", "not defined"),
        ("{name: rider, type: primary}", "{name: rider, type: natural}", "annual_trips", "do not point at"),
        ("Dimension('rider__plan') }} = 'annual'\"}", "Dimension('repair__reported') }}\"}", "annual_trips", "point"),
    ],
)
def test_near_misses_are_left_out_and_leave_no_part_behind(old, new, metric, why, bikes):
    knowledge, said = imported(changed(CURRENT, old, new), db=bikes)
    assert why in reason(said, metric)
    name = metric.replace("_", " ")
    assert name not in names(knowledge)
    assert f"A part of {name}." not in [each.description for each in knowledge.metrics]


def test_a_filter_through_one_of_two_keys_is_left_out(make_db):
    db = make_db(BIKES.replace("battery INTEGER", "battery INTEGER REFERENCES riders (id)"))
    knowledge, said = imported(SAMPLES / "dbt_current", db=db)
    assert "more than one way" in reason(said, "annual_trips")
    assert "annual trips" not in names(knowledge)


def test_a_filter_reaches_the_parts_of_a_nested_metric(bikes):
    nested = """
  - name: casual_margin
    type: derived
    expr: round(100 * net / takings, 1)
    input_metrics: [{name: takings_after_costs, alias: net}, takings]
    filter: "{{ Dimension('rider__plan') }} = 'casual'"
"""
    knowledge, _ = imported(changed(CURRENT, "\nmetrics:\n", f"\nmetrics:{nested}"), db=bikes)
    assert totals(knowledge, bikes)["casual margin"] == 93.3  # of 300, less 10 for each of two trips


def test_a_filler_stands_for_a_year_ago_too(bikes):
    imported(changed(CURRENT, "expr: cost_cents}", "expr: cost_cents, fill_nulls_with: 0}"), db=bikes)
    assert broken_down(bikes, "repair costs rise", period=["2025-01-01", "2025-02-28"]) == {
        "2025-01": 100,
        "2025-02": 270,
    }


def test_models_that_share_a_key_are_joined_once(bikes):
    log = "  - {name: ride_log, semantic_model: true, columns: [{name: id, entity: {name: ride, type: unique}}]}\n"
    knowledge, _ = imported(changed(CURRENT, "models:\n", f"models:\n{log}"), db=bikes)
    assert [join for join in joins(knowledge) if {"ride_log", "rides"} <= set(join)] == [
        ("ride_log", "id", "rides", "id")
    ]


def test_a_formula_never_rests_on_another_definition_of_its_part(bikes):
    file("kb/ours.yaml", "metrics:\n  - {name: members, table: rides, sql: COUNT(DISTINCT rider_id)}\n")
    knowledge, said = imported(SAMPLES / "dbt_current", db=bikes)
    assert "ours.yaml defines in another way" in reason(said, "trips per member")
    assert "trips per member" not in names(knowledge)


def test_a_metric_that_is_defined_twice_takes_its_formulas_with_it(bikes):
    again = "      - {name: takings, type: simple, agg: sum, expr: bikes}\n      - {name: docked, type"
    knowledge, said = imported(changed(CURRENT, "      - {name: docked, type", again), db=bikes)
    assert "more than once" in reason(said, "takings")
    assert not [name for name in names(knowledge) if name.startswith("takings")]
