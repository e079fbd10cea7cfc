import json

import pytest
from scripted import Drafts

import sqlagent
from sqlagent.assistant import assemble

BY_GENRE = "SELECT genre, SUM(pages) AS pages_in_all FROM books GROUP BY genre"
BORROWERS = (
    "SELECT members.name, COUNT(*) AS loans FROM members JOIN loans ON loans.member_id = members.id "
    "GROUP BY members.id, members.name ORDER BY loans DESC, members.id"
)


@pytest.fixture
def model():
    return Drafts("SELECT COUNT(*) FROM members")


@pytest.fixture
def local(library, model):
    with assemble(library, None, model, effort="fast") as assistant:
        yield assistant


@pytest.mark.parametrize(
    ("said", "standalone"),
    [
        (["How many loans were made in 2024?", "and 2025?"], "How many loans were made in 2025?"),
        (["How many loans were made in 2024?", "and the year before?"], "How many loans were made in 2023?"),
        (["How many loans were made in 2024?", "and in March?"], "How many loans were made in March 2024?"),
        (["How many loans were made in H1 2024?", "and H2?"], "How many loans were made in H2 2024?"),
        (["How many loans were made in Q1 FY25?", "and Q2?"], "How many loans were made in Q2 FY25?"),
        (["How many loans were made in 2024?", "and Mar 2025?"], "How many loans were made in Mar 2025?"),
        (["How many loans were made in 2024?", "and yesterday?"], "How many loans were made yesterday?"),
        (["How many loans were made in 2024?", "since 2025"], "How many loans were made since 2025?"),
        (["How many loans were made in 2024?", "remove the filter"], "How many loans were made?"),
        (["How many members live in Lyon?", "what about Bergen?"], "How many members live in Bergen?"),
        (["How many members live in Lyon?", "and Bergen too"], "How many members live in Lyon or Bergen?"),
        (["How many members live in Lyon?", "same for branches"], "How many branches live in Lyon?"),
        (["How many members by plan?", "without Bergen"], "How many members by plan excluding Bergen?"),
        (["How many members?", "without Lyon and Bergen"], "How many members excluding Lyon excluding Bergen?"),
        (["How many members?", "which plan has the most?"], "How many members for each plan? (most)"),
        (["How many members by plan?", "now by city"], "How many members by city?"),
        (["How many members by plan?", "also by city"], "How many members by plan and city?"),
        (["How many members by plan?", "only Bergen", "Lyon?"], "How many members by plan in Lyon?"),
        (["How many members live in Lyon?", "Now, how many books are there?"], "Now, how many books are there?"),
        (["How many members live in Lyon?", "List members and their loans"], "List members and their loans"),
    ],
)
def test_a_follow_up_becomes_one_question(local, said, standalone):
    chat = local.chat()
    for text in said:
        chat.ask(text)
    assert chat.turns[-1].standalone == standalone


@pytest.mark.parametrize(
    ("said", "rows"),
    [
        (["top 2"], [("Science Fiction", 450), ("History", 320)]),
        (["只看前2个"], [("Science Fiction", 450), ("History", 320)]),
        (["top 2", "the bottom 1 instead"], [("Fiction", 305)]),
        (["top 2", "the lowest of those"], [("History", 320)]),
        (["top 2", "sort by name"], [("History", 320), ("Science Fiction", 450)]),
        (["top 2", "the first of those"], [("Science Fiction", 450)]),
        (["top 2", "and the total?"], [(770,)]),
        (["top 2", "and the average?"], [(385,)]),
        (["top 1", "and the second?"], [("History", 320)]),
        (["without History and Science Fiction"], [("Fiction", 305)]),
        (["how many is that?"], [(3,)]),
    ],
)
def test_code_edits_the_last_query(local, model, said, rows):
    chat = local.chat()
    chat.run(BY_GENRE)
    assert [chat.ask(text) for text in said][-1].rows == rows
    assert not model.requests


def test_a_value_is_swapped_with_no_model(sa, server):
    server.replies = ["SELECT COUNT(*) FROM books WHERE genre = 'History'"]
    chat = sa.chat()
    chat.ask("How many books are in History?")
    answer = chat.ask("what about Fiction?")
    assert (answer.rows, answer.usage.calls) == ([(2,)], 0)


def test_a_ranking_outlives_a_new_condition(local, model):
    model.drafts = [BY_GENRE]
    chat = local.chat()
    chat.ask("What is the total of pages by genre?")
    chat.ask("top 1")
    model.drafts = ["SELECT genre, SUM(pages) FROM books WHERE genre <> 'Science Fiction' GROUP BY genre"]
    assert chat.ask("without Science Fiction").rows == [("History", 320)]


def test_every_grouping_is_shown(local, model):
    model.drafts = ["SELECT plan, COUNT(*) FROM members GROUP BY plan"]
    chat = local.chat()
    chat.ask("How many members by plan?")
    model.drafts = ["SELECT plan, COUNT(*) FROM members GROUP BY plan, city"]
    assert {"plan", "city"} <= set(chat.ask("also by city").columns)


def test_a_column_is_added_to_the_same_rows(local):
    chat = local.chat()
    chat.run(f"{BORROWERS} LIMIT 1")
    assert chat.ask("add their card").rows == [("Ana Ruiz", 3, "LIB-1040")]


def test_a_name_that_two_rows_share_is_resolved_by_key(local):
    chat = local.chat()
    chat.run(BORROWERS)
    chat.ask("How many loans does the third one have?")
    assert chat.turns[-1].standalone == "How many loans does the member with id 3 have?"


def test_they_are_the_whole_set(local, model):
    chat = local.chat()
    chat.run(f"{BORROWERS} LIMIT 2")
    model.drafts = ["SELECT SUM(fee) FROM loans"]
    assert chat.ask("What is the fee of loans that they had in total?").rows == [(3.5,)]


def test_one_of_several_is_asked_about(local):
    chat = local.chat()
    chat.run("SELECT title FROM books ORDER BY title")
    assert chat.ask("How many reviews does that book have?").status == "needs_input"
    chat.ask("2")
    assert chat.turns[-1].standalone == 'How many reviews does the book "Salt Roads" have?'


def test_words_with_no_place_are_kept_and_doubted(local, model):
    chat = local.chat()
    chat.ask("How many members are there?")
    answer = chat.ask("only the cheerful ones")
    assert answer.confidence == "low"
    assert "unsure_follow_up" in [finding.code for finding in answer.findings]
    assert "cheerful" in model.requests[-1].messages[-1]["content"]


@pytest.mark.parametrize(("text", "kind"), [("as a pie", "pie"), ("换成饼图", "pie"), ("make it a bar chart", "bar")])
def test_a_result_is_redrawn_without_a_query(local, model, make_db, text, kind):
    chat = local.chat()
    first = chat.run(BY_GENRE)
    make_db("DELETE FROM books WHERE id = 4")
    again = chat.ask(text)
    assert (again.rows, again.figure.data[0].type, model.requests) == (first.rows, kind, [])
    assert chat.ask("as a table").figure is None


def test_confirmed_pairs_are_found_by_the_whole_question(sa, server):
    sa.remember("by city", "SELECT 7")
    sa.remember("How many members by city?", "SELECT city, COUNT(*) FROM members GROUP BY city")
    server.replies = ["SELECT plan, COUNT(*) FROM members GROUP BY plan"]
    chat = sa.chat()
    chat.ask("How many members by plan?")
    answer = chat.ask("by city")
    assert (answer.confidence, answer.columns[0]) == ("verified", "city")


def test_a_server_gets_the_topic_in_its_one_call(sa, server):
    server.replies = [BY_GENRE, "SELECT genre, SUM(pages) FROM books WHERE price > 10 GROUP BY genre"]
    chat = sa.chat()
    chat.ask("What is the total of pages by genre?")
    assert chat.ask("only those that cost over 10").usage.calls == 1
    sent = [message["content"] for message in server.requests[-1]["messages"]]
    assert sent[-3:-1] == ["What is the total of pages by genre?", BY_GENRE]
    server.replies = ["SELECT COUNT(*) FROM members"]
    chat.ask("How many members are there?")
    assert BY_GENRE not in json.dumps(server.requests[-1])


def test_a_stored_value_goes_to_a_server_as_a_placeholder(library, server):
    server.replies = ["SELECT plan, COUNT(*) FROM members WHERE city = '<value 1>' GROUP BY plan"]
    with sqlagent.connect(library, share="schema", **server.settings) as private:
        chat = private.chat()
        chat.run("SELECT COUNT(*) FROM members WHERE city = 'Bergen'")
        assert chat.ask("now by plan").rows == [("basic", 2)]
    assert "Bergen" not in json.dumps(server.requests)


@pytest.mark.parametrize(("share", "sent"), [("values", False), ("rows", True)])
def test_rows_go_to_a_server_only_when_they_may(library, server, share, sent):
    with sqlagent.connect(library, share=share, **server.settings) as assistant:
        chat = assistant.chat()
        chat.run("SELECT SUM(pages) * 1000 + 7 FROM books")
        chat.ask("now by genre")
    assert ("1075007" in json.dumps(server.requests).replace(",", "")) == sent


def test_the_words_that_rule_a_value_out_are_no_value(make_db, library):
    make_db("INSERT INTO books (id, title, genre) VALUES (9, 'Leave', 'History')")
    chat = assemble(library, None, Drafts("SELECT genre, COUNT(*) FROM books GROUP BY genre"), effort="fast").chat()
    chat.ask("How many books by genre?")
    assert sorted(chat.ask("leave out History").rows) == [("Fiction", 2), ("Science Fiction", 1)]


@pytest.mark.parametrize(
    ("said", "standalone"), [("now price", "Total price by genre?"), ("price by title", "Total price by title?")]
)
def test_another_amount_replaces_the_figure(local, model, said, standalone):
    model.drafts = [BY_GENRE]
    chat = local.chat()
    chat.ask("Total pages by genre")
    assert chat.ask(said).question == standalone


def test_on_a_server_a_question_about_other_tables_keeps_its_own_words(sa, server):
    server.replies[:] = ["SELECT genre, COUNT(*) FROM books GROUP BY genre", "SELECT name FROM members ORDER BY age"]
    chat = sa.chat()
    chat.ask("How many books are there by genre?")
    answer = chat.ask("Who is the youngest?")
    assert (answer.question, chat.turns[-1].follows) == ("Who is the youngest?", False)
