"""Importing Snowflake, Ossie and Wren models."""

import shutil

import pytest
from importing import BIKES, SAMPLES, broken_down, changed, file, imported, joins, names, reason, run, totals

from sqlagent.core.errors import SetupError

RODE = {("rides", "rider_id", "riders", "id")}
on_files = pytest.mark.engines("sqlite", "duckdb")


@pytest.fixture
def bikes(engine):
    engine.run(BIKES)
    return engine.url


@on_files
def test_snowflake(bikes, engine):
    knowledge, said = imported(SAMPLES / "snowflake.yaml", db=bikes)
    assert totals(knowledge, bikes) == {
        "fare euros": 17.75,
        "double net": 3150,
        "trip count": 4,
        "finished fares": 875,
        "billed minutes": 78,
        "casual trips": 2,
        "member count": 3,
        "net per trip": 393.75,
        "trips per member": 1.3333,
        "trips per annual member": 4,
    }, said
    for name in ("unclear_minutes", "running", "annual_members", "trips.net_cents"):
        assert f"'{name}':" in said
    assert "semi-additive" in reason(said, "charge") and "semi-additive" in reason(said, "charge_per_trip")
    assert "relationships" in reason(said, "trips_ridden")
    assert [engine.rows(example.sql) for example in knowledge.examples] == [[(725,)], [(2,)]]
    assert broken_down(bikes, "trip count", "rides.station_id", where=["finished", "by casual riders"]) == {2: 1}
    assert knowledge.tables["rides"].columns["status"].synonyms == ("state", "outcome")
    assert joins(knowledge) == RODE
    assert [note.text for note in knowledge.notes] == ["A season runs from April to October."]


@pytest.mark.parametrize(
    "second",
    [
        "{left_column: battery, right_column: member}",
        "{left_column: battery, right_column: member, type: asof}",  # which is itself left out
    ],
)
def test_a_term_that_could_take_either_of_two_relationships_is_left_out(second):
    link = f"  - {{name: paid, left_table: trips, right_table: members, relationship_columns: [{second}]}}\n"
    knowledge, said = imported(changed("snowflake.yaml", "verified_queries:", f"{link}verified_queries:"))
    assert "more than one way" in reason(said, "casual_trips")
    assert "more than one way" in reason(said, "by_casual_riders")
    assert "casual trips" not in names(knowledge)


def test_two_roles_of_one_table_are_not_taken_for_one_row():
    knowledge, said = imported(changed("snowflake.yaml", "table: RIDERS", "table: RIDES"))
    assert "more than one way" in reason(said, "casual_trips")
    assert "casual trips" not in names(knowledge)


@on_files
def test_ossie(bikes):
    knowledge, said = imported(SAMPLES / "ossie.yaml", db=bikes)
    assert totals(knowledge, bikes) == {
        "billed minutes": 78,
        "ridden minutes": 75,
        "trips total": 4,
        "members total": 3,
        "casual fares": 1200,
        "finished per member": 1,
        "trips per dock": 1.33,
    }, said
    assert broken_down(bikes, "finished per member", by="riders.plan") == {"annual": 2, "casual": 0.5}
    assert "AGG" in reason(said, "borrowed")
    assert "COUNT(*)" in reason(said, "whose_rows")
    assert "no relationship" in reason(said, "unrelated")
    assert joins(knowledge) == RODE


def test_before_ossie_said_what_a_bare_name_means_none_is_guessed():
    _, said = imported(changed("ossie.yaml", "0.3.0.dev0", "0.2.0.dev0"))
    assert "both a column and a field" in reason(said, "billed_minutes")


@pytest.mark.parametrize(
    "query",
    [
        "SELECT id, plan FROM riders WHERE id > 1",
        "SELECT DISTINCT plan FROM riders",
        "SELECT plan AS id FROM riders",
        "SELECT * REPLACE (id + 1 AS id) FROM riders",
        "SELECT * FROM riders AS r (plan, id)",
    ],
)
def test_a_query_that_does_more_than_pick_columns_is_no_table(query):
    _, said = imported(changed("ossie.yaml", "SELECT id, plan FROM riders", query))
    assert "a query" in reason(said, "members")


@on_files
@pytest.mark.parametrize(
    ("source", "expected", "missing"),
    [
        ("osi.yaml", {"mean net": 393.75, "fare per member": 591.6667}, ["recent_fares", "cubed"]),
        ("wren.json", {"double net": 3150, "half of it": 1575, "top fare": 900}, ["Recent", "lately"]),
    ],
)
def test_early_ossie_and_wren_mdl(source, expected, missing, bikes):
    knowledge, said = imported(SAMPLES / source, db=bikes)
    assert totals(knowledge, bikes) == expected, said
    assert all(f"'{name}':" in said for name in missing)
    assert knowledge.tables["rides"].columns["fare_cents"].description == "What was charged."
    assert joins(knowledge) == RODE


@on_files
def test_a_wren_project(bikes, engine):
    knowledge, said = imported(SAMPLES / "wren_project", db=bikes)
    expected = {"fares": 1775, "money count": 4, "mean fare": 443.75, "casual fares": 1200, "people count": 3}
    assert totals(knowledge, bikes) == expected, said
    assert knowledge.metrics[0].time == "rides.started"
    assert knowledge.tables["rides"].columns["fare_cents"].description == "What was charged."
    assert joins(knowledge) == RODE
    assert [engine.rows(example.sql) for example in knowledge.examples] == [[(900,)]]
    assert "needs 'repairs'" in reason(said, "How many repairs were there?")  # the real table has more rows
    assert all(f"'{name}':" in said for name in ("repairs", "dear_trips", "money.dear", "money.by_time"))
    assert [note.text for note in knowledge.notes] == ["A season runs from April to October."]


@pytest.mark.parametrize("source", ["team", "team/wren/wren_project.yml"])
def test_a_wren_project_is_found_and_a_broken_file_costs_only_itself(source):
    shutil.copytree(SAMPLES / "wren_project", "team/wren")
    file("team/wren/cubes/people/metadata.yml", "name: [people")
    knowledge, said = imported(source)
    assert "Read a Wren project." in said
    assert "not valid YAML" in reason(said, "cubes/people/metadata.yml")
    assert "fares" in names(knowledge)


@pytest.mark.parametrize(
    "piece", ["models/trips/metadata.yml", "cubes/money/metadata.yml", "relationships.yml", "models"]
)
def test_a_piece_of_a_wren_project_is_not_taken_for_a_dictionary(piece):
    with pytest.raises(SetupError, match=r"wren_project\.yml"):
        run(SAMPLES / "wren_project" / piece)
