"""A follow-up changes the query that ran."""

import json

import gym
import pytest
from scripted import Drafts

import sqlagent
from sqlagent.assistant import assemble

BY_GENRE = "SELECT genre, SUM(pages) AS pages_in_all FROM books GROUP BY genre"
BORROWERS = (
    "SELECT members.name, COUNT(*) AS loans FROM members JOIN loans ON loans.member_id = members.id "
    "GROUP BY members.id, members.name ORDER BY loans DESC"
)


@pytest.fixture
def model():
    return Drafts("SELECT COUNT(*) FROM members")


@pytest.fixture
def local(library, model):
    with assemble(library, None, model, effort="fast") as assistant:
        yield assistant


@pytest.fixture
def club(make_db, model):
    with assemble(make_db(gym.SCRIPT, "gym.db"), gym.knowledge(), model) as assistant:
        yield assistant


def warnings(answer):
    return [finding.code for finding in answer.findings if finding.severity != "info"]


@pytest.mark.parametrize(
    ("said", "rows"),
    [
        (["by visit sport", "by member town", "only yoga"], [("Varna", 300), ("Tromsø", 100)]),
        (["only yoga"], [("Varna", 300), ("Tromsø", 100)]),
        (["only yoga", "what about swimming?"], [("Varna", 200)]),
        (["without yoga and swimming"], [("Tromsø", 350), ("Varna", 250)]),
        (["in January 2024", "and March?"], [("Varna", 450)]),
        (["since March 2024", "by sport"], [("squash", 250), ("swimming", 200)]),
        (["since February 2024", "until February 2024"], [("Varna", 300), ("Tromsø", 150)]),
        (["by sport", "top 1"], [("squash", 600)]),
        (["by sport", "只看前2"], [("squash", 600), ("yoga", 400)]),
        (["not racket sports", "by month"], [("2024-01", 100), ("2024-02", 300), ("2024-03", 200)]),
    ],
)
def test_plain_words_need_no_model(club, model, said, rows):
    chat = club.chat()
    answer = [chat.ask(text) for text in ("takings by town", *said)][-1]
    assert (answer.rows, answer.confidence, model.requests) == (rows, "high", [])
    assert answer.query["metrics"] == ["takings"]
    assert answer.question == " ".join(["takings by town", *(f"({each})" for each in said)])


@pytest.mark.parametrize(
    "text",
    [
        "not only yoga",
        "yoga not",
        "yoga excluded",
        "from February 2024",
        "yoga or Varna",
        "-yoga",
        "2024 on",
    ],
)
def test_words_that_could_mean_something_else_go_to_the_model(club, model, text):
    chat = club.chat()
    chat.ask("takings by town")
    chat.ask(text)
    assert text in model.requests[0].messages[-1]["content"]


@pytest.mark.parametrize(
    "said",
    [
        ["takings for yoga and tips for squash"],
        ["takings in Varna and in Tromsø"],
        ["takings in 2024 and total takings"],
        ["top 1 sport by takings for each town"],
        ["takings per visit count"],
        ["takings per member"],
        ["top 2 takings"],
        ["takings / tips"],
        ["takings excluding yoga", "and squash"],
        ["takings for yoga", "not yoga"],
        ["top 1 sport by takings", "for each town"],
    ],
)
def test_known_words_in_an_order_that_could_mislead_go_to_the_model(club, model, said):
    chat = club.chat()
    *first, last = [chat.ask(text).usage.calls for text in said]
    assert last and not any(first)


def test_a_follow_up_counts_what_was_counted(local):
    chat = local.chat()
    chat.run("SELECT COUNT(*) FROM members")
    assert chat.ask("only RETURNED").rows == [(2,)]


def test_a_correction_is_the_same_change_when_the_question_comes_again(club):
    corrected = club.correct(club.ask("takings in Varna"), "Tromsø")
    assert corrected.rows == club.ask("takings in Varna").rows == [(450,)]


def test_the_model_is_shown_what_ran_and_not_what_it_wrote(club, model):
    chat = club.chat()
    model.drafts = ["SELECT SUM(paid) FROM visits WHERE month(came_on) = '2020-02' AND sport = 'YOGA'"]
    chat.ask("What was paid for yoga in February 2024?")
    shown = "visits.sport = 'yoga' AND visits.came_on BETWEEN '2024-02-01' AND '2024-02-29'"
    model.drafts, model.requests = [f"same subject: SELECT SUM(visits.tip) FROM visits WHERE {shown}"], []
    assert chat.ask("and how much was tipped?").rows == [(4,)]
    assert shown in model.requests[0].messages[-1]["content"]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT genre, SUM(pages) FROM books WHERE price > 10 AND title <> 'Z' GROUP BY genre",
        "WITH b AS (SELECT * FROM books WHERE price > 10 AND title <> 'Z') SELECT genre, SUM(pages) FROM b GROUP BY 1",
    ],
)
def test_sql_that_was_written_by_hand_keeps_its_conditions(local, sql):
    chat = local.chat()
    chat.run(sql)
    answer = chat.ask("only Fiction")
    assert (answer.rows, "'Z'" in answer.sql) == ([("Fiction", 210)], True)


@pytest.mark.parametrize(
    ("last", "test", "loans"),
    [
        (f"{BORROWERS} LIMIT 1", "those", 3),  # and not those of the other Ana Ruiz
        (BORROWERS, "those(1)", 3),
        (f"{BORROWERS} LIMIT 1", "NOT those", 3),
        ("SELECT name FROM members WHERE age > 30", "those", 4),
    ],
)
def test_those_are_the_things_of_the_last_answer(local, model, last, test, loans):
    chat = local.chat()
    chat.run(last)
    model.drafts = [f"SELECT COUNT(*) FROM loans WHERE {test}"]
    assert chat.ask("How many loans do they have?").rows == [(loans,)]


def test_a_value_that_one_reading_keeps_and_the_other_leaves_out_is_left_out_and_doubted(club, model):
    chat = club.chat()
    chat.ask("takings")
    model.drafts = ["SELECT takings FROM visits WHERE sport = 'yoga'", "scrap yoga => where sport <> 'yoga'"]
    answer = chat.ask("scrap yoga")
    assert (answer.rows, warnings(answer)) == ([(800,)], ["readings_differ"])


@pytest.mark.parametrize(("reply", "rows"), [("1", [(1200,)]), ("the second", [(8,)]), ("total tip", [(8,)])])
def test_two_readings_are_offered_as_choices(club, model, reply, rows):
    chat = club.chat()
    model.drafts = ["SELECT SUM(paid) FROM visits", "what came in => show sum(tip)", "query"]
    first = chat.ask("what came in?")
    assert (first.confidence, first.choices) == ("low", ["total paid", "total tip"])
    answer = club.chat(chat.id).ask(reply)
    assert (answer.rows, answer.question, answer.confidence, answer.usage.calls) == (rows, "what came in?", "medium", 0)


def test_two_joins_are_offered_in_plain_words(club, model):
    chat = club.chat()
    model.drafts = ["matches => show count(matches)\nby town => by members.town"]
    assert sorted(chat.ask("matches by town").choices) == ["matches loser town", "matches winner town"]
    model.drafts = ["SELECT members.town, COUNT(*) FROM matches JOIN members GROUP BY 1"]
    assert sorted(chat.ask("the loser's").rows) == [("Tromsø", 2), ("Varna", 1)]


@pytest.mark.parametrize(("rest", "doubts"), [("", []), ("WHERE year(came_on) = 2024", ["unsure_follow_up"])])
def test_a_condition_that_is_dropped_beside_another_change_is_named(club, model, rest, doubts):
    chat = club.chat()
    chat.ask("takings for yoga")
    model.drafts = [f"SELECT takings FROM visits {rest}"]
    answer = chat.ask("the whole of 2024" if rest else "the whole lot")
    assert (answer.rows, warnings(answer)) == ([(1200,)], doubts)


@pytest.mark.parametrize(
    ("words", "test", "side", "takings"),
    [("bar yoga", "sport = 'yoga'", "excluded", 800), ("February 2024 onwards", "came_on = '2024-02'", "since", 900)],
)
def test_a_word_that_the_phrases_pass_over_is_asked_about_alone(club, model, words, test, side, takings):
    board_reply = [f"{words} => where {test}", side, ""]
    model.drafts = list(board_reply)
    assert club.dashboard(f"Takings {words}").tiles[0].rows == [(takings,)]
    chat = club.chat()
    chat.ask("takings")
    model.drafts = ["SELECT nonsense FROM visits", *board_reply]
    assert chat.ask(words).rows == [(takings,)]


def test_words_that_change_nothing_are_doubted_and_so_is_what_builds_on_them(local):
    chat = local.chat()
    chat.ask("How many members are there?")
    assert warnings(chat.ask("only the cheerful ones")) == ["unsure_follow_up"]
    assert warnings(chat.ask("only Bergen by plan")) == ["unsure_follow_up"]


def test_a_query_that_keeps_nothing_is_a_new_subject_whatever_the_model_calls_it(club, model):
    chat = club.chat()
    chat.ask("takings by sport in Varna")
    model.drafts = ["same subject: SELECT COUNT(*) FROM members", "SELECT COUNT(*) FROM members"]
    answer = chat.ask("How many members do we have?")
    assert (answer.rows, answer.question, warnings(answer)) == ([(4,)], "How many members do we have?", [])


def test_a_new_subject_starts_clean(local, model):
    chat = local.chat()
    chat.run("SELECT COUNT(*) FROM books WHERE genre = 'History'")
    model.drafts = ["new subject", "SELECT MAX(pages) FROM books"]
    answer = chat.ask("How long is the longest book?")
    assert (answer.rows, answer.question, answer.usage.calls) == ([(450,)], "How long is the longest book?", 2)
    assert (chat.turns[-1].follows, "History" in model.requests[-1].messages[-1]["content"]) == (False, False)


@pytest.mark.parametrize(("text", "kind"), [("as a pie", "pie"), ("换成饼图", "pie"), ("make it a bar chart", "bar")])
def test_a_result_is_redrawn_without_a_query(local, model, make_db, text, kind):
    chat = local.chat()
    first = chat.run(BY_GENRE)
    make_db("DELETE FROM books WHERE id = 4")
    again = chat.ask(text)
    assert (again.rows, again.figure.data[0].type, model.requests) == (first.rows, kind, [])
    assert chat.ask("as a table").figure is None


def test_a_confirmed_follow_up_is_found_by_its_whole_question(sa, server):
    sa.remember("How many members by plan? (the grown-ups)", "SELECT 4")
    server.replies = ["SELECT plan, COUNT(*) FROM members GROUP BY plan"]
    chat = sa.chat()
    chat.ask("How many members by plan?")
    answer = chat.ask("the grown-ups")
    assert (answer.confidence, answer.rows) == ("verified", [(4,)])


def test_a_value_is_swapped_with_no_call_to_a_server(sa, server):
    server.replies = ["SELECT COUNT(*) FROM books WHERE genre = 'History'"]
    chat = sa.chat()
    chat.ask("How many books are in History?")
    answer = chat.ask("what about Fiction?")
    assert (answer.rows, answer.usage.calls) == ([(2,)], 0)


def test_a_server_gets_the_topic_in_its_one_call(sa, server):
    server.replies = [BY_GENRE, "SELECT genre, SUM(pages) FROM books WHERE price > 10 GROUP BY genre"]
    chat = sa.chat()
    chat.ask("What is the total of pages by genre?")
    assert chat.ask("only those that cost over 10").usage.calls == 1
    sent = [message["content"] for message in server.requests[-1]["messages"]]
    assert sent[-3:-1] == ["What is the total of pages by genre?", BY_GENRE]


@pytest.mark.parametrize("reply", ["SELECT name FROM members ORDER BY age", "-- new subject\nSELECT title FROM books"])
def test_on_a_server_a_new_question_keeps_its_own_words_and_ends_the_topic(sa, server, reply):
    server.replies[:] = [BY_GENRE, reply]
    chat = sa.chat()
    chat.ask("What is the total of pages by genre?")
    assert (chat.ask("List them all by name").question, chat.turns[-1].follows) == ("List them all by name", False)
    chat.ask("the other way round")
    assert BY_GENRE not in json.dumps(server.requests[-1])


def test_a_correction_sends_no_value_of_sql_that_was_written_by_hand(library, server):
    with sqlagent.connect(library, share="schema", **server.settings) as private:
        chat = private.chat()
        chat.run("SELECT COUNT(*) FROM loans WHERE status = 'RETURNED'")
        chat.ask("in 2024")
        chat.correct("split it somehow")
    assert server.requests and "RETURNED" not in json.dumps(server.requests)


def test_a_stored_value_goes_to_a_server_as_a_placeholder(library, server):
    server.replies = ["SELECT plan, COUNT(*) FROM members WHERE city = '<value 1>' GROUP BY plan"]
    with sqlagent.connect(library, share="schema", **server.settings) as private:
        chat = private.chat()
        chat.run("SELECT COUNT(*) FROM members WHERE city = 'Bergen'")
        assert chat.ask("split that by plan").rows == [("basic", 2)]
    assert server.requests and "Bergen" not in json.dumps(server.requests)


@pytest.mark.parametrize(("share", "sent"), [("values", False), ("rows", True)])
def test_rows_go_to_a_server_only_when_they_may(library, server, share, sent):
    with sqlagent.connect(library, share=share, **server.settings) as assistant:
        chat = assistant.chat()
        chat.run("SELECT SUM(pages) * 1000 + 7 FROM books")
        chat.ask("split that by genre")
    assert ("1075007" in json.dumps(server.requests).replace(",", "")) == sent
