"""A definition may name a path through keys."""

import pytest

import sqlagent
from sqlagent.assistant import team_of

AIRLINE = """
CREATE TABLE countries (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE airports (id INTEGER PRIMARY KEY, city TEXT, country_id INT REFERENCES countries);
CREATE TABLE flights (
    id INTEGER PRIMARY KEY, origin_id INT REFERENCES airports, destination_id INT REFERENCES airports, seats INT
);
CREATE TABLE meals (id INTEGER PRIMARY KEY, flight_id INT REFERENCES flights, name TEXT);
INSERT INTO countries VALUES (1, 'Norway'), (2, 'Italy');
INSERT INTO airports VALUES (1, 'Oslo', 1), (2, 'Rome', 2), (3, 'Bergen', 1);
INSERT INTO flights VALUES (1, 1, 2, 100), (2, 2, 1, 20), (3, 3, 1, 3);
INSERT INTO meals VALUES (1, 2, 'soup'), (2, 2, 'soup');
"""


def skipped(sa):
    return list(team_of(sa).expert.known.warnings)


@pytest.fixture
def connect(make_db, tmp_path):
    def connected(where, **settings):
        metric = f'{{name: capacity, table: flights, sql: SUM(seats), where: "{where}"}}'
        (tmp_path / "terms.yaml").write_text(f"metrics: [{metric}]")
        return sqlagent.connect(make_db(AIRLINE), tmp_path / "terms.yaml", **settings)

    return connected


@pytest.mark.parametrize(
    ("where", "seats"),
    [
        ("flights.origin_id.city = 'Oslo'", 100),
        ("DESTINATION_ID.City = 'Oslo'", 23),
        ("flights.origin_id.country_id.name = 'Norway' AND seats < 50", 3),
        ("flights.meals.flight_id.name = 'soup'", 20),
        ("meals.flight_id.origin_id.country_id.name = 'Italy'", 20),
    ],
)
def test_a_path_is_followed(connect, where, seats):
    sa = connect(where)
    assert (skipped(sa), sa.query(metrics=["capacity"]).rows) == ([], [(seats,)])


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("flights.origin_id.town = 'Oslo'", "no column 'airports.town'"),
        ("flights.seats.city = 'Oslo'", "'flights.seats' is no key"),
    ],
)
def test_a_wrong_path_is_skipped_with_its_cause(connect, where, cause):
    sa = connect(where)
    assert cause in skipped(sa)[0]
    assert sa.query(metrics=["capacity"]).status == "failed"


@pytest.mark.parametrize("hidden", ["countries", "countries.name", "airports", "airports.country_id"])
def test_a_path_through_something_hidden_is_dropped_in_silence(connect, hidden):
    sa = connect("flights.origin_id.country_id.name = 'Norway'", exclude=[hidden])
    assert (skipped(sa), sa.query(metrics=["capacity"]).status) == ([], "failed")
    assert sa.link("What is the capacity?").terms == []
