"""People see a metric in its format, and programs get its number."""

import re

import gym
import pytest

import sqlagent
from sqlagent.charts.columns import amount
from sqlagent.core.units import FRACTION, MONEY


@pytest.fixture
def sa(make_db):
    with sqlagent.connect(make_db(gym.SCRIPT), knowledge=gym.knowledge()) as assistant:
        yield assistant


def words(html):
    return " ".join(re.sub("<[^>]+>", " ", re.sub("</?span>", "", html)).split())


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        (0.07, FRACTION, "7%"),
        (-1.2346, FRACTION, "-123.46%"),
        (0.00004, FRACTION, "0.004%"),
        (None, FRACTION, "NULL"),
        (1200, MONEY, "1,200.00"),
        (0, MONEY, "0.00"),
        (0.0042, MONEY, "0.0042"),
        (1200, "USD", "$1,200"),
        (-0.5, "USD", "-$0.50"),
        (3, "kg", "3 kg"),
    ],
)
def test_a_number_in_its_unit(value, unit, text):
    assert amount(value, unit) == text


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ({"metrics": ["late rate"]}, "Late rate: 25%."),
        ({"metrics": ["takings", "tips"]}, "Takings: $1,200, tips: 8.00."),
        ({"metrics": ["takings"], "where": ["racket sport"]}, "Takings: $600, for racket sport."),
        (
            {"metrics": ["share(takings)"], "by": ["members.town"]},
            "Varna has the highest share of takings: 62.50%, followed by Tromsø (37.50%).",
        ),
        (
            {"metrics": ["takings"], "by": ["visits.late"]},
            "Late 0 has the highest takings: $800 of $1,200 in all, followed by late 1 ($400).",
        ),
    ],
)
def test_a_typed_answer_in_words(sa, query, text):
    assert sa.query(**query).text == text


def test_programs_get_the_number_itself(sa, tmp_path):
    answer = sa.query(["late rate"], by=["month"])
    assert answer.figure.data[0].y == (25, 50, 0)
    assert [row[1] for row in answer.rows] == list(answer.df.iloc[:, 1]) == [0.25, 0.5, 0]
    assert answer.to_dict()["rows"][0] == ["2024-01", 0.25]
    assert "2024-01,0.25" in answer.save(tmp_path / "rates.csv").read_text("utf-8")


def test_a_notebook_shows_the_formats_and_never_names_them(sa):
    shown = words(sa.query(["late rate", "tips"], by=["visits.sport"])._repr_html_())
    assert "Sport Late rate Tips yoga 33.33% 6.50 squash 25.00% 1.00 swimming 0.00% 0.50" in shown
    assert "yoga 33.33% squash 25%" in shown  # in the picture of its chart
    assert "Read as: late rate and tips by sport" in shown
    assert FRACTION not in shown and MONEY not in shown


def test_a_notebook_shows_the_choices_of_a_join(sa):
    shown = words(sa.query(["COUNT(matches.id)"], by=["members.town"])._repr_html_())
    assert "matches.loser_id.town" in shown and "matches.winner_id.town" in shown
