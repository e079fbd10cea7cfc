"""A reply in phrases becomes the right query, however a small model spells it."""

import gym
import pytest
from scripted import Drafts, for_the_model

from sqlagent.assistant import assemble


@pytest.fixture
def ask(make_db):
    path = make_db(gym.SCRIPT + "INSERT INTO members VALUES (5, 'Ada', NULL, '2024-04-01', NULL, 10);")

    def asked(request, *more):
        """`request` holds each phrase with its meaning, parted by bars. Its question is the phrases in a row."""
        lines = [line.strip() for line in request.split("|")]
        question = " ".join(line.partition(" =>")[0] for line in lines)
        with assemble(path, gym.knowledge(), Drafts("\n".join(lines), *more), effort="fast") as sa:
            return sa.ask(for_the_model(question))

    return asked


def warnings(answer):
    return [finding.message for finding in answer.findings if finding.severity != "info"]


@pytest.mark.parametrize(
    ("phrase", "takings"),
    [
        ("in February 2024 => when came_on during 2024-02", 450),
        ("in February 2024 => when came_on between 2024-02-01 and 2024-02-28", 450),
        ("in January 2024 => when came_on during 2024-Q2", 300),
        ("in February => when came_on during 2020-02", 450),
        ("since February 2024 => when visits.came_on since 2024-02", 900),
        ("after February 2024 => when day after 2024-02", 450),
        ("before March 2024 => where came_on < '2024-03'", 750),
        ("up to February 2024 => when came_on until 2024-02", 750),
        ("from January to February 2024 => when came_on from 2024-01 to 2024-02", 750),
        ("but not in February 2024 => when came_on outside 2024-02", 750),
        ("apart from yoga => where sport <> 'Yoga'", 800),
        ("in Varna or Tromsø => where visits.town = 'Varna' or 'Tromsø'", 1200),
        ("for racket sports => where sport = racket_sport", 600),
        ("in Varna => where visits.town = 'varna'", 750),
        ("from Cy => where sport = 'Cy'", 550),
        ("for racket sports => where racket_sport", 600),
        ("leaving out racket sports => where not racket_sport", 600),
        ("when late => where late = true", 400),
    ],
)
def test_a_phrase_narrows_a_figure(ask, phrase, takings):
    answer = ask(f"takings => show sum(takings) | {phrase}")
    assert (answer.rows, warnings(answer)) == ([(takings,)], [])
    assert answer.query["metrics"] == ["takings"]


@pytest.mark.parametrize(
    ("request_", "rows"),
    [
        ("share of takings => show share(takings) | from yoga => where sport = 'yoga'", [(100 / 3,)]),
        ("share of takings from yoga => show share(takings if sport = 'yoga')", [(100 / 3,)]),
        ("share of paid => show sum(paid) / sum(paid) * 100 | by town => by town", [("Varna", 62.5), ("Tromsø", 37.5)]),
        (
            "running takings => show running(takings) | by month => by month(came_on)",
            [("2024-01", 300), ("2024-02", 750), ("2024-03", 1200)],
        ),
        (
            "growth from January 2024 to February 2024 => show growth(sum(paid), 2024-01, 2024-02)",
            [(300, 450, 150, 50)],
        ),
        ("growth from January 2024 to March 2024 => show growth(sum(paid), 2024-01, 2024-03)", [(300, 450, 150, 50)]),
        ("paid => show paid | by town => by town", [("Varna", 750), ("Tromsø", 450)]),
        (
            "in each town => by town | which sport => show sport | paid most => order sum(paid) desc top 1",
            [("yoga", "Varna", 300), ("squash", "Tromsø", 350)],
        ),
        ("How many members => show count(members) | came over 2 times => where count(visits) > 2", [(1,)]),
        ("Who => show members.name | never came => where count(visits) = 0", [("Ada",)]),
        (
            "Who => show members.name | missed => where count(visits) = 0 | March 2024 => when came_on in 2024-03",
            [("Ada",), ("Ada",), ("Bo",)],
        ),
        ("Who => show members.name | pays above the mean => where dues > avg(dues)", [("Ada",), ("Cy",)]),
        ("Who => show members.name | does yoga and squash => where sport = 'yoga' and sport = 'squash'", None),
        ("mean spend => show avg(sum(paid)) | of a member => by members.id", [(300,)]),
        ("How many members => show count(members) | outside Varna => where town <> 'Varna'", [(3,)]),
        ("members => show count(members) | on 15 March 2024 => when members active 2024-03-15", [(3,)]),
        ("wins => show count(matches) | by winner town => by members.town", [("Tromsø", 2), ("Varna", 1)]),
        ("spend => show sum(paid) | of each member => by member_id | top 1 => top 1", [("Cy", 550)]),
    ],
)
def test_code_nests_joins_and_divides(ask, request_, rows):
    answer = ask(request_)
    assert warnings(answer) == []
    if rows is None:
        assert sorted(row[0] for row in answer.rows) == ["Ada", "Bo", "Cy"]
    else:
        assert sorted(answer.rows) == sorted(tuple(map(pytest.approx, row)) if len(rows) == 1 else row for row in rows)


@pytest.mark.parametrize(
    ("request_", "said"),
    [
        ("takings from yoga => show takings", "yoga"),
        ("takings in 2024 => show takings", "2024"),
        ("takings by month => show takings", "by month"),
        ("takings of racket sports => show takings", "racket sports"),
        ("takings by town => show takings", "town"),
        ("visits over 120 => show count(visits)", "120"),
        ("takings => show takings | from juniors => where age < 18", "from juniors"),
        ("takings => show takings | last summer => when came_on during 2020-06 to 2020-08", "last summer"),
        ("visits => show count(visits) | and their wait => show avg(came_on - came_on)", "and their wait"),
    ],
)
def test_what_the_query_does_not_use_is_named(ask, request_, said):
    answer = ask(request_, "")
    assert answer.confidence == "low" and any(f"“{said}”" in message for message in warnings(answer))


def test_the_model_is_asked_for_what_it_passed_over(ask):
    answer = ask("takings apart from yoga => show takings", "apart from yoga => where sport <> 'yoga'", "excluded")
    assert (answer.rows, warnings(answer), answer.usage.calls) == ([(800,)], [], 3)


def test_a_definition_that_the_model_makes_up_is_not_used(ask):
    answer = ask("takings => show takings | of racket sports => where sport = 'yoga'", "included")
    assert (answer.rows, warnings(answer)) == ([(600,)], [])


def test_two_ways_to_one_table_are_not_guessed(ask):
    assert ask("matches => show count(matches) | by town => by members.town").status == "needs_input"


@pytest.mark.parametrize(
    ("question", "reply", "rows"),
    [
        ("How many orders are there?", "SELECT COUNT(*) FROM sales", [(2,)]),
        ("What is the average order worth?", "SELECT AVG(betrag_netto) FROM sales", [(60,)]),
        ("Betrag with 20% off or more", "SELECT SUM(betrag_netto) FROM sales WHERE rabatt_pct >= 0.2", [(90,)]),
    ],
)
def test_a_sheet_of_lines_with_awkward_headings(make_db, question, reply, rows):
    path = make_db("""
        CREATE TABLE sales ("Order No" TEXT, "Sold On" DATE, Item TEXT, "Betrag (netto)" REAL, "Rabatt %" INT);
        INSERT INTO sales VALUES ('A', '2024-01-01', 'pen', 10, 0), ('A', '2024-01-01', 'ink', 20, 5),
            ('B', '2024-01-02', 'pen', 40, 20), ('B', '2024-01-02', 'pad', 50, 25);
    """)
    assert assemble(path, None, Drafts(reply), effort="fast").ask(for_the_model(question)).rows == rows


@pytest.mark.parametrize(
    ("reply", "rows"),
    [
        ("SELECT AVG(days(back, went)) FROM loans", [(3,)]),
        ("SELECT AVG(back - went) FROM loans", [(3,)]),
        ("SELECT weekday(went), COUNT(*) FROM loans GROUP BY 1", [("Monday", 1), ("Sunday", 1)]),
        ("SELECT COUNT(*) FROM loans WHERE month(went) = 3", [(1,)]),
        ("SELECT COUNT(*) FROM loans WHERE quarter(went) = 'Q2'", [(1,)]),
        ("SELECT share(SUM(fee), kind LIKE 'A%') FROM loans", [(25,)]),
        ("SELECT kind FROM loans WHERE fee > (SELECT AVG(fee) FROM loans)", [("book",)]),
    ],
)
def test_on_every_engine(engine, reply, rows):
    engine.run(
        """
        CREATE TABLE loans (kind VARCHAR(9), went DATE, back DATE, fee INT);
        INSERT INTO loans VALUES ('atlas', {0}'2024-03-31', {0}'2024-04-02', 1),
            ('book', {0}'2024-04-01', {0}'2024-04-05', 3)
    """.format("" if engine.name == "sqlite" else "DATE ")
    )
    with assemble(engine.url, None, Drafts(reply), effort="fast") as sa:
        answer = sa.ask("What do the loans show?")
    assert sorted(row[: len(rows[0])] for row in answer.rows) == rows and answer.query, answer.findings


def test_values_may_be_listed_as_the_tables_list_them(library):
    model = Drafts("How many books => show count(books)\nof history or fiction => where genre in 'History'|'Fiction'")
    assert assemble(library, None, model, effort="fast").ask("How many books of history or fiction?").rows == [(3,)]
