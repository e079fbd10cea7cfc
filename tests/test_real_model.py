"""People's own words on the embedded model. The tests share one database, whose tables the model reads only once."""

from contextlib import suppress

import gym
import pytest

import sqlagent

pytestmark = pytest.mark.real_model


@pytest.fixture
def club(make_db):
    with sqlagent.connect(make_db(gym.SCRIPT), gym.knowledge()) as assistant:
        yield assistant


def test_a_correction_in_words_leaves_out_what_it_names(club):
    answer = club.correct(club.ask("What are the takings?"), "leave out yoga")
    assert answer.rows == [(800,)]


def test_a_new_subject_keeps_no_condition_of_the_last(club):
    chat = club.chat()
    chat.ask("takings by sport in Varna")
    answer = chat.ask("How many members do we have?")
    assert (answer.rows, answer.question) == ([(4,)], "How many members do we have?")


@pytest.mark.parametrize("words", ["only show February 2024", "I don't care for that", "less clutter please"])
def test_an_edit_that_asks_for_no_removal_loses_no_tile(club, words):
    answers = [club.query(["takings"]), club.query(["takings"], by=["visits.sport"])]
    board = club.dashboard("Takings", answers=answers)
    with suppress(sqlagent.SqlAgentError):
        board.edit(words)
    assert len(board.tiles) == 2
