"""How far an answer of the embedded model is trusted, and that a doubt always has its reason."""

import pytest

from sqlagent.assistant import assemble
from sqlagent.core.records import Usage
from sqlagent.llm.chat import Completion, Reply

QUESTION = "How many books are there apart from history?"
RIGHT, TURNED_ROUND = (f"SELECT COUNT(*) FROM books WHERE genre {sign} 'History'" for sign in ("<>", "="))
OF_PAGES = RIGHT.replace("COUNT(*)", "SUM(pages)")
IN_PHRASES = "How many books => show count(books)\napart from history => where genre <> 'History'"
BROKEN = "SELECT nonsense("


class Model:
    """Gives each reply with the log of its probability."""

    name, embedded, small, explores, context = "scripted", True, True, False, 4096

    def __init__(self, *replies):
        self.replies = list(replies)

    def load(self):
        pass

    def complete(self, request):
        text, logprob = self.replies.pop(0)
        return Completion((Reply(text, logprobs=(logprob,)),), Usage(1))


@pytest.mark.parametrize(
    ("replies", "confidence", "reason", "is_right"),
    [
        ([(RIGHT, -0.1)], "high", None, True),
        ([(RIGHT, -2), (IN_PHRASES, -5)], "high", None, True),
        ([(RIGHT, -5), (IN_PHRASES, -5)], "medium", None, True),
        ([(RIGHT, -2), (BROKEN, -2)], "medium", None, True),
        ([(RIGHT, -5), (BROKEN, -2)], "low", "unsure", True),
        ([(f"{OF_PAGES} AND pages < 0", -1), (BROKEN, -2)], "low", "unsure", False),
        ([(BROKEN, -1), (IN_PHRASES, -2)], "low", "unsure", True),
        ([(TURNED_ROUND, -5), (IN_PHRASES, -5)], "low", "readings_differ", True),
        ([(TURNED_ROUND, -2), (IN_PHRASES, -5)], "low", "readings_differ", True),
        ([(OF_PAGES, -2), (IN_PHRASES, -3)], "low", "readings_differ", False),
        ([(RIGHT, -1), (IN_PHRASES.replace("count(books)", "sum(pages)"), -5)], "low", "readings_differ", True),
    ],
)
def test_confidence_follows_the_evidence(library, replies, confidence, reason, is_right):
    with assemble(library, None, Model(*replies, ("query", -0.1))) as sa:
        answer, right = sa.ask(QUESTION), sa.run("SELECT COUNT(*) FROM books WHERE genre IS NOT 'History'")
    warnings = [finding.code for finding in answer.findings if finding.severity != "info"]
    assert (answer.confidence, warnings) == (confidence, [reason] if reason else [])
    asks_for_kind = confidence == "low" or replies[-1][0] == BROKEN
    assert (answer.rows == right.rows, answer.usage.calls) == (is_right, len(replies) + asks_for_kind)


def test_a_query_on_a_stored_value_does_not_give_way_to_a_description_of_the_tables(library):
    with assemble(library, None, Model((RIGHT, -2), (BROKEN, -2), ("schema", -0.1))) as sa:
        answer = sa.ask(QUESTION)
    assert (answer.intent, answer.rows) == ("query", [(3,)])


@pytest.mark.parametrize(
    ("reply", "owners", "is_doubted"),
    [
        ("SELECT owner.name FROM owner JOIN pet WHERE pet.species <> 'cat'", ["Ann"], True),
        ("SELECT name FROM owner WHERE id NOT IN (SELECT owner_id FROM pet WHERE species = 'cat')", ["Cy"], False),
        ("SELECT owner.name, pet.species FROM owner JOIN pet WHERE pet.species <> 'cat'", ["Ann"], False),
    ],
)
def test_having_another_kind_is_not_taken_for_having_none(make_db, reply, owners, is_doubted):
    path = make_db(
        "CREATE TABLE owner (id INTEGER PRIMARY KEY, name TEXT);"
        "CREATE TABLE pet (id INTEGER PRIMARY KEY, owner_id INT REFERENCES owner, species TEXT);"
        "INSERT INTO owner VALUES (1, 'Ann'), (2, 'Bo'), (3, 'Cy');"
        "INSERT INTO pet VALUES (1, 1, 'cat'), (2, 1, 'dog'), (3, 2, 'cat')"
    )
    answer = assemble(path, None, Model((reply, -0.1)), effort="fast").ask("Which owners have no cat?")
    assert ([row[0] for row in answer.rows], answer.confidence == "low") == (owners, is_doubted)


@pytest.mark.parametrize(("quote", "group"), [("of every genre", "genre"), ("by title and genre", "title")])
def test_a_group_gives_way_only_to_a_named_column_and_with_a_warning(library, quote, group):
    lines = f"Count the books => show count(books)\n{quote} => by books.title"
    with assemble(library, None, Model((lines, -0.1), (lines, -0.1)), effort="fast") as sa:
        answer = sa.ask(f"Count the books {quote}")
    assert (answer.columns[0], answer.confidence) == (group, "low")


def test_a_condition_that_quotes_no_words_of_the_request_is_left_out(library):
    lines = "How many books => show count(books)\nonly the good ones => where genre <> 'History'"
    with assemble(library, None, Model((lines, -0.1)), effort="fast") as sa:
        assert sa.ask("How many books 一共有几本?").rows == sa.run("SELECT COUNT(*) FROM books").rows


@pytest.mark.parametrize(
    ("kind", "status"),
    [("missing: books without history", "answered"), ("missing: weight", "refused"), ("unclear", "answered")],
)
def test_a_query_on_known_things_does_not_give_way_to_an_unlikely_gap(library, kind, status):
    with assemble(library, None, Model((RIGHT, -2), (BROKEN, -2), (kind, -1))) as sa:
        answer = sa.ask(QUESTION)
    assert (answer.status, answer.confidence == "low") == (status, kind != "unclear")


def test_a_description_of_the_tables_that_displaces_a_query_is_doubted(library):
    with assemble(library, None, Model(("SELECT title FROM books", -2), (BROKEN, -2), ("schema", -0.1))) as sa:
        answer = sa.ask("What are the books called?")
    assert (answer.intent, answer.confidence) == ("schema_question", "low")
