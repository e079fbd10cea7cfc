import json
import os
import subprocess
import sys
from contextlib import suppress

import pytest
from scripted import Fails

import sqlagent
from sqlagent import SqlAgentError

MEMBERS, LOANS = "SELECT COUNT(*) FROM members", "SELECT COUNT(*) FROM loans"
GOLD, PREMIUM = f"{MEMBERS} m WHERE m.plan = 'gold'", "premium: `members.plan = 'gold'`"


def corrected(sa, server, question, wrong, correction, reply="NONE"):
    server.replies[:] = [wrong]
    answer = sa.ask(question)
    server.replies[:], server.requests[:] = [reply], []
    return sa.correct(answer, correction)


def lessons(sa):
    return [each.text for each in sa.memories() if each.kind == "lesson"]


@pytest.mark.parametrize("correction", [GOLD, "No, premium means plan gold."])
def test_one_correction_mends_a_reworded_question_in_a_new_process(sa, server, library, correction):
    def model(request):
        return GOLD if "members.plan = 'gold'" in json.dumps(request["messages"]) else MEMBERS

    def reworded():
        command = [sys.executable, "-m", "sqlagent", "ask", "--db", library, "--json", "Count our premium people"]
        done = subprocess.run(command, capture_output=True, env=os.environ | {"OPENAI_BASE_URL": server.base_url})
        return json.loads(done.stdout)["rows"]

    server.replies[:] = [model]
    assert sa.ask("Count our premium people").rows == [(5,)]
    answer = sa.correct(sa.ask("How many premium members are there?"), correction)
    assert answer.rows == [(2,)]
    assert any(PREMIUM in f.message for f in answer.findings if (f.code, f.severity) == ("learned", "info"))
    assert not any("(memory" in f.message for f in answer.findings)
    assert reworded() == [[2]]


@pytest.mark.parametrize(
    ("question", "wrong", "right", "learnt"),
    [
        ("How many premium members are there?", MEMBERS, GOLD, PREMIUM),
        ("How many premium members in Lyon?", MEMBERS, f"{GOLD} AND city = 'Lyon'", PREMIUM),
        ("有多少高级会员？", MEMBERS, GOLD, "高级会员: `members.plan = 'gold'`"),
        ("How many premium members?", f"{MEMBERS} WHERE plan = 'premium'", GOLD, PREMIUM),
        ("How many high fee loans?", LOANS, f"{LOANS} WHERE fee > 2", "high fee: `loans.fee > 2`"),
        ("What were the takings?", LOANS, "SELECT SUM(l.fee) AS t FROM loans l", "takings: `SUM(loans.fee)`"),
        ("How many members are premium?", MEMBERS, GOLD, PREMIUM),
        ("How many members borrowed a book?", MEMBERS, GOLD, None),
        ("How much by outlet?", LOANS, "SELECT SUM(fee) FROM loans", None),
        ("How many gold members are there?", MEMBERS, GOLD, None),
        ("How many members are there?", MEMBERS, GOLD, None),
        ("How many members are not premium?", MEMBERS, f"{MEMBERS} WHERE plan = 'basic'", None),
        ("How many non-premium members?", MEMBERS, f"{MEMBERS} WHERE plan = 'basic'", None),
        ("有多少非高级会员？", MEMBERS, f"{MEMBERS} WHERE plan = 'basic'", None),
        ("How many members live in Lyon?", MEMBERS, f"{GOLD} AND city = 'Lyon'", None),
        ("How many members are above 30?", MEMBERS, f"{MEMBERS} WHERE age > 30", None),
        ("How many fresh loans?", LOANS, f"{LOANS} WHERE lent_at > '2025-05-01'", None),
        ("What are the average takings?", LOANS, "SELECT AVG(fee) FROM loans", None),
        ("How many premium members?", MEMBERS, f"{GOLD} AND sponsor_id IS NULL", None),
    ],
)  # fmt: skip
def test_reflection_learns_only_what_is_clear(sa, server, question, wrong, right, learnt):
    answer = corrected(sa, server, question, wrong, right)
    assert (answer.sql, answer.question, lessons(sa)) == (right, question, [learnt] if learnt else [])
    assert sa._memory.verified(question).sql == right


@pytest.mark.parametrize(
    ("reply", "learnt"), [("Premium.", [PREMIUM]), ("members", []), ("premium or shelves", []), (Fails(401), [])]
)
def test_an_unclear_word_is_put_to_the_model(library, server, reply, learnt):
    with sqlagent.connect(library, share="schema", **server.settings) as sa:
        corrected(sa, server, "How many premium members are on the shelves?", MEMBERS, GOLD, reply)
        assert (lessons(sa), len(sa.memories())) == (learnt, len(learnt) + 1)
    assert server.requests and "gold" not in json.dumps(server.requests)


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("premium means plan gold", PREMIUM),
        ("By 'premium' I mean plan = 'gold'.", PREMIUM),
        ("premium means the plan is gold", PREMIUM),
        ("A classic means `pages > 300`", "classic: `books.pages > 300`"),
        ("top means stars 5", "top: `reviews.stars = 5`"),
        ("takings means SUM(fee)", "takings: `SUM(loans.fee)`"),
        ("「高级」是指 plan 为 gold", "高级: `members.plan = 'gold'`"),
        ("premium means plan platinum", "premium: plan platinum"),
        ("local means city Lyon", "local: city Lyon"),  # two tables have such a city
        ("regulars means those who come often", "regulars: those who come often"),
        ("Always leave out test accounts", "Always leave out test accounts"),
        ("Round fees, which means no cents", "Round fees, which means no cents"),
    ],
)
def test_words_become_a_lesson_or_an_instruction(sa, said, kept):
    memory = sa.remember(said)
    assert (memory.text, memory.kind) == (kept, "instruction" if kept == said else "lesson")


def test_other_words_stay_with_their_question_and_overrule_its_pair(sa, server):
    sa.remember("How many members?", MEMBERS)
    answer = corrected(sa, server, "How many members?", MEMBERS, "select only the gold ones", GOLD)
    assert (answer.rows, answer.question) == ([(2,)], "How many members?")
    assert [each.kind for each in sa.memories()] == ["note"]
    for question, told in (("how many members", True), ("How many books?", False)):
        server.requests.clear()
        sa.ask(question)
        assert ("only the gold ones" in json.dumps(server.requests)) is told


def test_a_lesson_drops_the_pairs_that_it_contradicts(sa, server):
    sa.remember("Names of premium members", "SELECT name FROM members WHERE plan = 'basic'")
    sa.remember("Ages of premium members", "SELECT age FROM members WHERE plan = 'gold'")
    sa.remember("Names of basic members", "SELECT name FROM members WHERE plan = 'basic'")
    corrected(sa, server, "How many premium members?", MEMBERS, GOLD)
    assert {each.text for each in sa.memories() if each.kind == "pair"} == {
        "Ages of premium members",
        "Names of basic members",
        "How many premium members?",
    }


@pytest.mark.parametrize("correction", ["DELETE FROM members", "SELECT nosuch FROM members", ""])
def test_a_bad_correction_changes_nothing(sa, correction):
    kept = sa.remember("How many members?", MEMBERS)
    with pytest.raises(SqlAgentError):
        sa.correct(sa.ask("How many members?"), correction)
    assert sa.memories() == [kept]


@pytest.mark.engines("duckdb", "postgres", "mysql")
def test_lessons_on_other_engines(engine, server):
    engine.run("CREATE TABLE orders (id INTEGER, status INTEGER); INSERT INTO orders VALUES (1, 9), (2, 1)")
    count = "SELECT COUNT(*) FROM orders"
    with sqlagent.connect(engine.url, **server.settings) as sa:
        corrected(sa, server, "How many orders were cancelled?", count, f"{count} o WHERE o.status = 9")
        sa.remember("fresh means status 1")
        assert lessons(sa) == ["fresh: `orders.status = 1`", "cancelled: `orders.status = 9`"]
        assert sa.ask("how many orders were cancelled").confidence == "verified"


@pytest.mark.parametrize("reply", [Fails(400), "I cannot say."])
def test_a_correction_that_gives_no_answer_changes_no_memory(sa, server, reply):
    sa.remember("How many members are there?", MEMBERS)
    answer, before = sa.ask("How many members are there?"), sa.memories()
    server.replies[:] = [reply]
    with suppress(SqlAgentError):
        assert sa.correct(answer, "count them as the board does").status == "failed"
    assert server.requests and sa.memories() == before


@pytest.mark.parametrize(
    ("correction", "later", "said"),
    [
        (GOLD, "How many premium members are there?", "the SQL that you gave as a correction"),
        (GOLD, "Count our premium people", "What you taught about “premium”"),
        ("select only the gold ones", "How many premium members are there?", "“select only the gold ones”"),
    ],
)
def test_an_answer_says_when_a_saved_correction_shaped_it(sa, server, correction, later, said):
    def told(answer):
        return [finding.message for finding in answer.findings if finding.code == "from_memory"]

    assert not told(corrected(sa, server, "How many premium members are there?", MEMBERS, correction, GOLD))
    assert [said in message for message in told(sa.ask(later))] == [True]
    assert not told(sa.ask("How many gold members are there?"))
