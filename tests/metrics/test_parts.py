"""A metric over some of its rows, beside the whole."""

import gym
import pytest

import sqlagent


@pytest.fixture
def sa(make_db):
    with sqlagent.connect(make_db(gym.SCRIPT), gym.knowledge()) as assistant:
        yield assistant


def test_a_part_and_its_share_stand_beside_the_whole(sa):
    metrics = ["takings", "part({takings}, {racket sport})", "share({takings}, visits.sport = 'yoga')"]
    assert sa.query(metrics, by="members.town").rows == [
        ("Varna", 750, 250, 40),
        ("Tromsø", 450, 350, pytest.approx(200 / 9)),
    ]


def test_a_condition_on_finer_rows_counts_each_row_once(sa):
    assert sa.query("part(SUM(members.dues), visits.sport = 'squash')").rows == [(95,)]
    refused = sa.query("COUNT(members.*) FILTER (WHERE visits.sport = 'squash')")
    assert refused.status == "failed" and "part(metric, condition)" in refused.text


def test_the_condition_is_on_rows(sa):
    assert "take a condition on rows" in sa.query("part({takings}, {tips} > 1)").text
