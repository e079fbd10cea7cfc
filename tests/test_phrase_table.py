"""One phrase means one thing in a question, a follow-up, a correction, a dashboard and a report."""

import re

import gym
import pytest

from sqlagent.assistant import assemble
from sqlagent.core.records import Usage
from sqlagent.llm.chat import Completion, Reply

# Each phrase, what a model takes it to mean, and the takings: in all, and in February 2024. A plain one needs no model.
PHRASES = [
    ("excluding yoga", None, 800, 150),
    ("for yoga", None, 400, 300),
    ("in Varna", None, 750, 300),
    ("not in Varna", None, 450, 150),
    ("without racket sports", None, 600, 300),
    ("不含yoga", None, 800, 150),
    ("since February 2024", None, 900, None),
    ("in Q1 2024", None, 1200, None),
    ("barring yoga", "where visits.sport <> 'yoga'", 800, 150),
    ("with yoga taken out", "where visits.sport <> 'yoga'", 800, 150),
    ("counting yoga alone", "where visits.sport = 'yoga'", 400, 300),
    ("ignoring racket sports", "where not racket_sport", 600, 300),
    ("where over 200 was paid", "where visits.paid > 200", 550, 300),
    ("up to the end of February 2024", "when visits.came_on until 2024-02", 750, None),
]
WHOLE = "What are the takings?"


class Reads:
    """Translates the one phrase, however it is asked."""

    name, embedded, small, explores, context = "reads", True, True, False, 4096

    def __init__(self, phrase, meaning):
        self.phrase, self.meaning = phrase, meaning

    def load(self):
        pass

    def complete(self, request):
        if "plans dashboards" in request.messages[0]["content"]:
            return Completion((Reply(""),), Usage(1))
        assert self.meaning, "a plain phrase went to the model"
        return Completion((Reply(f"takings => show takings\n{self.phrase} => {self.meaning}"),), Usage(1))


@pytest.fixture
def club(make_db, phrase, meaning):
    with assemble(make_db(gym.SCRIPT), gym.knowledge(), Reads(phrase, meaning)) as assistant:
        yield assistant


def doubts(answer):
    return [finding.message for finding in answer.findings if finding.severity != "info"]


@pytest.mark.parametrize(("phrase", "meaning", "takings", "in_february"), PHRASES, ids=[each[0] for each in PHRASES])
def test_a_phrase_means_the_same_everywhere(club, phrase, takings, in_february):
    chat = club.chat()
    first = chat.ask(WHOLE)
    for answer in (club.ask(f"What are the takings {phrase}?"), chat.ask(phrase), club.correct(first, phrase)):
        assert (answer.rows, doubts(answer)) == ([(takings,)], [])
    board = club.dashboard(f"Takings {phrase}")
    assert (board.tiles[0].rows, board.notes) == ([(takings,)], [])
    if in_february:
        report = club.report(f"Why did takings change in February 2024, {phrase}?")
        assert re.search(rf"(to |2月的 )\${in_february}\b", report.text)
