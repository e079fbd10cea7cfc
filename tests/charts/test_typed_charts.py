"""The chart of a typed query rests on what the compiler knows of its columns."""

from dataclasses import replace

import gym
import market
import pytest

import sqlagent
from sqlagent.charts import chart_from
from sqlagent.charts.figures import draw
from sqlagent.results.answer import outcome_of

LOCKERS = """
CREATE TABLE lockers (id INTEGER PRIMARY KEY, member_id INTEGER REFERENCES members, place TEXT, rent REAL);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 25)
INSERT INTO lockers SELECT i, 1 + i % 4, 'place ' || i, i FROM n;
"""


@pytest.fixture
def sa(make_db):
    with sqlagent.connect(make_db(gym.SCRIPT + LOCKERS), knowledge=gym.knowledge()) as assistant:
        yield assistant


def drawn_as(kind, answer):
    chart, _ = chart_from({"kind": kind}, outcome_of(answer))
    return chart.kind, draw(chart, outcome_of(answer))


def test_a_fraction_is_drawn_as_a_percentage(sa):
    figure = sa.query(["takings", "late rate"], by=["month"]).figure
    bars, line = figure.data
    assert (bars.type, bars.y, line.y) == ("bar", (300, 450, 450), (25, 50, 0))
    assert (figure.layout.yaxis2.title.text, figure.layout.yaxis2.ticksuffix) == ("Late rate", "%")
    assert line.hovertext[0] == "2024-01<br>Late rate: 25%"
    headline = sa.query(["late rate"]).figure.data[0]
    assert (headline.value, headline.number.suffix) == (25, "%")


def test_money_has_cents_and_no_word(sa):
    figure = sa.query(["tips"], by=["visits.sport"], where=["visits.id < 3"]).figure
    assert figure.data[0].text == ("1.00", "0.00")
    assert figure.layout.xaxis.title.text == "Tips"


@pytest.mark.parametrize(
    ("query", "last_bar"),
    [
        ({"metrics": ["SUM(lockers.rent)"]}, ("Other (6)", 21)),
        ({"metrics": ["SUM(lockers.rent)", "SUM(members.dues)"]}, ("place 7", 7)),  # a member has several lockers
        ({"metrics": ["SUM(lockers.rent)"], "limit": 24}, ("place 7", 7)),
        ({"metrics": ["SUM(lockers.rent)"], "where": ["SUM(lockers.rent) > 2"]}, ("place 7", 7)),
        ({"metrics": ["SUM(lockers.rent)"], "where": ["lockers.rent > 2"]}, ("Other (4)", 18)),
        ({"metrics": ["AVG(lockers.rent)"]}, ("place 7", 7)),
    ],
)
def test_the_rest_are_added_up_only_where_they_make_the_whole(sa, query, last_bar):
    bars = sa.query(**query, by=["lockers.place"]).figure.data[0]
    assert (bars.y[-1], bars.x[-1]) == last_bar


def test_groups_that_overlap_have_no_total(sa):
    _, overlapping = drawn_as("donut", sa.query(["SUM(members.dues)"], by=["visits.sport"]))
    assert overlapping.data[0].title.text is None
    assert overlapping.layout.title.subtitle.text == "These values do not add up to a total."
    _, parts = drawn_as("donut", sa.query(["takings"], by=["visits.sport"]))
    assert parts.data[0].title.text == "$1,200"


def test_only_totals_are_stacked(sa):
    by = ["month", "members.town"]
    assert drawn_as("stacked_bar", sa.query(["takings"], by=by))[0] == "stacked_bar"
    assert drawn_as("stacked_bar", sa.query(["monthly dues"], by=by, period="2024-Q1"))[0] == "line"


def test_a_group_of_numbers_is_no_measure(sa):
    figure = sa.query(["AVG(visits.tip)"], by=["visits.paid"]).figure
    assert [trace.type for trace in figure.data] == ["bar"]
    assert figure.data[0].y == (1.25, 0.5, 0, 0.5, 0, 4)


def test_the_subtitle_says_what_no_question_does(sa):
    answer = sa.query(["takings"], by=["members.town"], where=["racket sport"], order=["-takings"], limit=2)
    title = answer.figure.layout.title
    assert (title.text, title.subtitle.text) == ("Takings by town", "For racket sport, top 2 by takings.")
    asked = replace(outcome_of(answer), question="Where is squash played most?")
    assert not draw(chart_from({}, asked)[0], asked).layout.title.subtitle.text


def test_the_best_months_are_a_ranking_on_every_engine(engine):
    engine.run(market.script(engine.name))
    takings = {"name": "takings", "table": "sales", "sql": "SUM(sales.total)", "time": "sales.sold_at"}
    with sqlagent.connect(engine.url, knowledge=market.knowledge(version=2, metrics=[takings])) as sa:
        answer = sa.query(["takings", "share(takings)"], by=["month"], order=["-takings"], limit=2)
    bars = answer.figure.data[0]
    assert (bars.type, bars.y, bars.x) == ("bar", ("2024-03", "2024-01"), (384, 96))
    leader = "March 2024 has the most takings: 384 (share of takings 75.15%)"
    assert answer.text == f"{leader}, followed by January 2024 (96)."
