"""A capable model may look at the data before it answers. What it then answers is checked like any other reply."""

import json
import re

import pytest
from scripted import Calls, Fails, for_the_model

import sqlagent

FERRY = """
CREATE TABLE ports (id INTEGER PRIMARY KEY, name VARCHAR(20));
CREATE TABLE crossings (
    id INTEGER PRIMARY KEY, from_id INTEGER REFERENCES ports (id), to_id INTEGER REFERENCES ports (id),
    sailed_on DATE, outcome VARCHAR(20), fare INTEGER
);
INSERT INTO ports VALUES (1, 'Quillhaven'), (2, 'Brackmouth');
INSERT INTO crossings VALUES
    (1, 1, 2, '2025-01-04', 'sailed', 7310), (2, 1, 2, '2025-02-04', 'sailed', 20), (3, 2, 1, '2025-02-09', 'late', 40),
    (4, 2, 1, '2025-03-01', 'late', 80), (5, 1, 2, '2025-03-02', 'rerouted', 5), (6, 1, 2, '2025-03-03', 'towed', 5),
    (7, 1, 2, '2025-03-04', 'chartered', 5), (8, 1, 2, '2025-03-05', 'x_storm', 0),
    (9, 1, 2, '2025-03-06', 'x_crew', 0), (10, 2, 1, '2025-06-30', NULL, 0);
"""
STORED = re.compile("Quillhaven|Brackmouth|x_storm|x_crew|rerouted|7,?310|2025-06-30")
TERMS = """
metrics:
  - {name: takings, table: crossings, sql: SUM(fare), where: outcome <> 'chartered', description: before harbour dues}
  - {name: trips, table: crossings, sql: COUNT(*), description: each way counts}
  - {name: yield, formula: "{takings} / {trips}", description: what the board watches}
"""
CALLED_OFF = "How many crossings never left?"
BLIND = "SELECT COUNT(*) FROM crossings WHERE outcome IS NULL"
UNFILTERED = "SELECT COUNT(*) AS sunk_crossings FROM crossings"
OUTCOMES = {"table": "crossings", "column": "outcome"}
BY_MONTH = "SELECT outcome, SUM(fare) AS fares FROM crossings WHERE outcome IN ('sailed', 'late') GROUP BY 1"


@pytest.fixture
def connect(make_db, server, tmp_path):
    path = make_db(FERRY)
    (tmp_path / "terms.yaml").write_text(TERMS)

    def made(*replies, **options):
        server.replies[:] = replies
        return sqlagent.connect(path, tmp_path / "terms.yaml", **server.settings, **options)

    return made


def last_said(request):
    return request["messages"][-1]["content"]


def warnings(answer):
    return [each.code for each in answer.findings if each.severity != "info"]


def looks_first(request):
    """It guesses how a crossing that never left is stored, unless it can look."""
    if "tools" not in request:
        return BLIND
    if request["messages"][-1]["role"] != "tool":
        return Calls("look_up_values", OUTCOMES)
    codes = ", ".join(re.findall(r"'x_\w+'", last_said(request)))
    return f"SELECT COUNT(*) FROM crossings WHERE outcome IN ({codes})"


def test_a_model_that_looks_first_is_right_where_its_blind_query_is_wrong(connect):
    assert connect(looks_first, effort="fast").ask(CALLED_OFF).rows == [(1,)]
    answer = connect(looks_first).ask(CALLED_OFF)
    assert answer.rows == [(2,)]
    assert "look_up_values('crossings', 'outcome')" in [step.message for step in answer.trace]


def test_a_plain_question_costs_one_call(connect, server):
    answer = connect("SELECT COUNT(*) FROM ports").ask("How many ports are there?")
    assert (answer.rows, answer.usage.calls, "tools" in server.requests[0]) == ([(2,)], 1, True)


def test_a_look_is_not_the_answer_unless_the_model_names_it(connect, server):
    look, count = Calls("run_sql", {"sql": "SELECT 41"}), Calls("run_sql", {"sql": "SELECT COUNT(*) FROM ports"})
    answer = connect(look, "There are 41 ports.").ask("How many ports are there?")
    assert (answer.status, warnings(answer), "41" in answer.text) == ("failed", ["no_answer"], False)
    assert connect(look, count, "**Answer:** r2").ask("How many ports are there?").rows == [(2,)]
    for unclear in ("Answer: r7", "Answer: r1 and r2", "Answer: r1, or r2", "Answer: r1\nSorry, no.\nAnswer: r2"):
        assert connect(look, count, unclear).ask("How many ports are there?").status == "failed"


@pytest.mark.parametrize(
    ("look", "final"),
    [
        (("run_sql", {"sql": "SELECT id FROM crossings WHERE outcome = 'sunk'"}), UNFILTERED),
        (("look_up_values", OUTCOMES | {"containing": "sunk"}), UNFILTERED),
        (("search_values", {"text": "sunk"}), UNFILTERED),
        (("profile_column", OUTCOMES), "SELECT 2 AS crossings"),
        (("run_sql", {"sql": "SELECT outcome FROM crossings"}), "SELECT 2 AS crossings FROM crossings LIMIT 1"),
    ],
)
def test_what_a_look_tempts_the_model_to_is_doubted(connect, look, final):
    answer = connect(Calls(look), final, share="rows").ask("How many crossings were sunk?")
    assert answer.confidence == "low"
    assert any(re.search("looked for|typed in", each.message) for each in answer.findings)


def test_a_value_that_is_stored_in_another_way_is_not_given_up(connect):
    look = Calls("run_sql", {"sql": "SELECT id FROM crossings WHERE outcome = 'delayed'"})
    answer = connect(look, "SELECT COUNT(*) FROM crossings WHERE outcome = 'late'").ask(
        "How many crossings were delayed?"
    )
    assert (answer.rows, warnings(answer)) == ([(2,)], [])


def test_a_figure_in_words_after_a_look_is_not_passed_on(connect):
    answer = connect(Calls("profile_column", OUTCOMES), "There are 41 crossings.", share="rows").ask(CALLED_OFF)
    assert answer.status == "failed" and "41" not in answer.text


def test_an_assumption_in_a_named_look_is_shown(connect):
    look = Calls(
        "run_sql", {"sql": "-- Assumption: dear means over 50\nSELECT COUNT(*) FROM crossings WHERE fare > 50"}
    )
    answer = connect(look, "Answer: r1").ask("How many crossings were dear?")
    assert "dear means over 50" in [each.message for each in answer.findings]


def test_a_count_of_rows_does_not_give_a_stored_number_away(connect, server):
    counting = (
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < (SELECT MAX(fare) FROM crossings))"
    )
    connect(Calls("run_sql", {"sql": f"{counting} SELECT i FROM n"}), BLIND).ask(CALLED_OFF)
    assert last_said(server.requests[1]).startswith("r1: over 20 rows")


def test_the_models_words_may_not_quote_another_look(connect):
    looks = Calls(("run_sql", {"sql": BY_MONTH}), ("run_sql", {"sql": "SELECT SUM(fare) AS fares FROM crossings"}))
    sa = connect(looks, "Answer: r2\nThe fares were 7,465. The late fares were 120.", share="rows")
    assert sa.ask("What is the sum of the fares?").text == "The fares were 7,465."


def test_a_lesson_that_only_resembles_the_question_keeps_its_values_back(connect, server):
    sa = connect(BLIND, share="schema")
    sa.remember("A washout crossing means `outcome = 'x_storm'`")
    sa.ask("Was the outcome of any crossing a wash, or a storm?")
    assert "washout" in json.dumps(server.requests) and not STORED.search(json.dumps(server.requests))


def test_a_retry_remembers_what_was_looked_at(connect, server):
    connect(Calls("look_up_values", OUTCOMES), "SELECT nothing_at_all FROM crossings", BLIND).ask(CALLED_OFF)
    assert [turn["role"] for turn in server.requests[2]["messages"][-4:]] == ["assistant", "tool", "assistant", "user"]


@pytest.mark.parametrize(
    ("question", "sql"),
    [
        ("What do the fares of late crossings add up to?", "SELECT SUM(fare) FROM crossings"),
        ("What is the sum of the fares?", "SELECT SUM(fare) FROM crossings, ports"),
        ("How many crossings were late?", "SELECT COUNT(*) FROM crossings WHERE outcome = 'LATE'"),
        ("How many crossings were there?", "SELECT COUNT(*) FROM crossings"),
    ],
)
def test_an_explored_answer_is_mended_and_doubted_as_a_blind_one_is(connect, question, sql):
    blind = connect(sql).ask(question)
    explored = connect(Calls("run_sql", {"sql": sql}), "Answer: r1").ask(question)
    assert (explored.rows, explored.findings, explored.confidence) == (blind.rows, blind.findings, blind.confidence)


def test_a_look_cannot_write(connect, server):
    sa = connect(Calls("run_sql", {"sql": "DELETE FROM crossings"}), "Answer: r1")
    assert sa.ask(CALLED_OFF).status == "failed"
    assert last_said(server.requests[1]).startswith("Error")
    assert sa.run("SELECT COUNT(*) FROM crossings").rows == [(10,)]


def test_a_hidden_column_cannot_be_looked_at(connect, server):
    looks = Calls(
        ("look_up_values", OUTCOMES),
        ("profile_column", OUTCOMES),
        ("search_values", {"text": "storm"}),
        ("run_sql", {"sql": "SELECT * FROM crossings"}),
    )
    connect(looks, "SELECT COUNT(*) FROM crossings", exclude=["crossings.outcome"], share="rows").ask(CALLED_OFF)
    assert "x_storm" not in json.dumps(server.requests)


@pytest.mark.parametrize(("effort", "looks"), [("balanced", 6), ("thorough", 15)])
def test_looking_has_a_budget(connect, effort, looks):
    def restless(request):
        is_stopped = "no more tools" in last_said(request)
        return BLIND if is_stopped else Calls("run_sql", {"sql": f"SELECT {len(request['messages'])}"})

    answer = connect(restless, effort=effort).ask(CALLED_OFF)
    assert (answer.status, sum(step.kind == "tool" for step in answer.trace)) == ("answered", looks)


def test_a_model_that_goes_round_in_circles_gets_a_blind_try(connect, server):
    answer = connect(lambda sent: Calls("look_up_values", OUTCOMES) if "tools" in sent else BLIND).ask(CALLED_OFF)
    assert (answer.sql, len(server.requests[3]["messages"])) == (BLIND, 2)


def test_a_thorough_search_that_gives_no_query_also_ends_in_a_blind_try(connect):
    sa = connect(lambda sent: Calls("look_up_values", OUTCOMES) if "tools" in sent else BLIND, effort="thorough")
    assert sa.ask(CALLED_OFF).sql == BLIND


def test_no_tool_runs_where_the_query_is_only_to_be_checked(connect, server):
    connect(BLIND).ask(CALLED_OFF, execute=False)
    assert "tools" not in server.requests[0]


def test_a_server_without_function_calling_can_still_look(connect):
    look = json.dumps({"tool": "look_up_values", "arguments": OUTCOMES})
    right = "Answer: SELECT COUNT(*) FROM crossings WHERE outcome IN ('x_storm', 'x_crew')"
    assert connect(Fails(400, "This model does not support tools"), look, right).ask(CALLED_OFF).rows == [(2,)]


def test_json_in_a_query_is_no_call(connect):
    answer = connect("""SELECT COUNT(*) FROM ports WHERE name <> '{"name": "x"}'""").ask("How many ports are there?")
    assert answer.rows == [(2,)]


@pytest.mark.parametrize("is_run_first", [False, True])
def test_a_typed_query_can_be_the_answer(connect, is_run_first):
    parts = {"metrics": ["takings"], "by": ["month"], "period": "2025-02"}
    replies = [Calls("query_metrics", parts), "Answer: r1"] if is_run_first else [f"```json\n{json.dumps(parts)}\n```"]
    answer = connect(*replies).ask(for_the_model("takings by month in February 2025"))
    assert (answer.rows, answer.query, answer.usage.calls) == ([("2025-02", 60)], parts, len(replies))
    assert not warnings(answer)


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ({"metrics": ["takings"]}, "does not use “yield”"),
        ({"metrics": ["yield"]}, "does not use “February 2025”"),
        ({"metrics": ["yeild"]}, "yield"),
        ({"metrics": ["yield"], "by": ["ports.name"]}, "to_id.name"),
        ({"metrics": ["yield"], "limit": "few"}, "limit must be"),
    ],
)
def test_a_typed_query_is_held_against_the_question(connect, server, parts, said):
    answer = connect(json.dumps(parts), share="schema").ask(for_the_model("yield in February 2025"))
    assert (answer.confidence, said in last_said(server.requests[1])) == ("low", True)


@pytest.mark.parametrize(
    ("question", "reply", "calls", "confidence"),
    [
        ("takings in 2025", BLIND, 0, "high"),
        ("What were our takings in 2025?", '{"metrics": ["takings"], "period": 2025}', 1, "high"),
        ("What were our takings in 2025?", "SELECT nothing_at_all", 3, "high"),
        ("What were our takings in 2025?", '{"intent": "unanswerable"}', 1, "high"),
        ("What were our takings in 2025?", Fails(401), 0, "high"),
        ("What were our takings in 2025?", '{"metrics": ["takings"], "period": 2025, "where": ["fare > 9"]}', 1, "low"),
    ],
)
def test_where_code_can_read_a_whole_question_the_model_is_a_check_on_it(connect, question, reply, calls, confidence):
    answer = connect(reply).ask(question)
    assert (answer.rows, answer.usage.calls, answer.confidence) == ([(7460,)], calls, confidence)


def test_calls_are_counted_where_the_model_fails_and_code_answers(connect):
    answer = connect(Calls("profile_column", OUTCOMES), Fails(401)).ask("What were our takings in 2025?")
    assert (answer.rows, answer.usage.calls) == ([(7460,)], 1)


def test_the_first_prompt_has_what_an_analyst_would_want(connect, server):
    connect('{"metrics": ["yield"]}').ask(for_the_model("the yield"))
    facts = [
        "crossings: 10 rows; one row for each id; sailed_on runs from 2025-01-04 to 2025-06-30",
        "among others; 10% NULL",
        "all values: 'Quillhaven', 'Brackmouth'",
        "what the board watches",
        "before harbour dues",
        "each way counts",
    ]
    prompt = "\n".join(turn["content"] for turn in server.requests[0]["messages"])
    assert [fact for fact in facts if fact not in prompt] == []


LOOKS = [
    ("look_up_schema", {"topic": "crossings"}),
    ("profile_column", {"table": "crossings", "column": "fare"}),
    ("profile_column", {"table": "crossings", "column": "sailed_on"}),
    ("look_up_values", OUTCOMES),
    ("search_values", {"text": "storm"}),
    ("run_sql", {"sql": "SELECT * FROM crossings, ports"}),
    ("run_sql", {"sql": "SELECT id FROM ports WHERE name = 'quillhaven'"}),
    ("run_sql", {"sql": "SELECT id FROM crossings WHERE fare > 99999"}),
    ("run_sql", {"sql": "SELECT json_extract('{}', name) FROM ports"}),
    ("query_metrics", {"metrics": ["takings"], "by": ["crossings.outcome"], "period": "2019"}),
]


def test_with_only_the_schema_shared_no_value_reaches_the_model(connect, server):
    answer = connect(Calls(*LOOKS), "Answer: r2", share="schema", effort="thorough").ask("What is the id of Quilhaven?")
    assert answer.rows == [(1,)]
    assert "r1: 20 rows" in json.dumps(server.requests)
    assert not STORED.search(json.dumps(server.requests))


def test_a_value_of_an_earlier_turn_is_not_given_away_by_a_look(connect, server):
    chat = connect("SELECT id FROM ports WHERE name = 'quillhaven'", share="schema").chat()
    chat.ask("What is the id of quillhaven?")
    faulty = "SELECT id FROM ports WHERE name = '<value 1>' AND name = 'x'"
    server.replies[:] = [Calls("run_sql", {"sql": faulty}), "Answer: r1"]
    chat.ask("and what about its crossings")
    assert "No row has both" in json.dumps(server.requests)
    assert not STORED.search(json.dumps(server.requests))


@pytest.mark.parametrize("share", ["values", "rows"])
def test_rows_are_seen_only_where_they_are_shared(connect, server, share):
    fares = {"table": "crossings", "column": "fare"}
    looks = ("run_sql", {"sql": "SELECT * FROM crossings"}), ("profile_column", fares), ("look_up_values", fares)
    connect(Calls(*looks), BLIND, share=share).ask(CALLED_OFF)
    told = [turn["content"] for turn in server.requests[1]["messages"][-3:]]
    assert [bool(re.search("7,?310", each)) for each in told] == [share == "rows"] * 3


@pytest.mark.parametrize(
    ("share", "words", "is_kept"),
    [
        ("rows", "The late ones took 120.", True),
        ("rows", "The late ones took 125.", False),
        ("rows", "Here you are.", False),
        ("values", "The late ones took 120.", False),
    ],
)
def test_the_models_words_stand_only_where_the_rows_bear_them_out(connect, share, words, is_kept):
    sa = connect(Calls("run_sql", {"sql": BY_MONTH}), f"Answer: r1\n{words}", share=share)
    answer = sa.ask("What are the fares of sailed and late crossings, by outcome?")
    assert (answer.text == words, "model_words" in [each.code for each in answer.findings]) == (is_kept, is_kept)


def test_words_on_rows_that_a_repair_changed_are_not_shown(connect):
    sql = "SELECT COUNT(*) FROM crossings WHERE outcome = 'LATE'"
    sa = connect(Calls("run_sql", {"sql": sql}), "Answer: r1\nThere were 0.", share="rows")
    answer = sa.ask("How many crossings were late?")
    assert (answer.rows, "0" in answer.text) == ([(2,)], False)


def test_a_split_vote_is_settled_by_another_look(connect, server):
    right = "SELECT COUNT(*) FROM crossings WHERE outcome LIKE 'x%'"
    other = "SELECT COUNT(*) FROM crossings WHERE fare = 0"
    replies = [BLIND, right, other, Calls("look_up_values", OUTCOMES), "From r1 and the list: 2"]
    answer = connect(*replies, effort="thorough").ask("How many crossings were called off?")
    assert (answer.rows, "x_storm" in last_said(server.requests[-1])) == ([(2,)], True)
    assert (warnings(answer), len(answer.choices)) == (["readings_differ"], 2)


def test_a_code_is_found_by_its_meaning(make_db, server, tmp_path):
    (tmp_path / "codes.yaml").write_text("tables: {crossings: {columns: {outcome: {codes: {x_crew: crew on strike}}}}}")
    server.replies[:] = [Calls("search_values", {"text": "strikes"}), BLIND]
    sqlagent.connect(make_db(FERRY), tmp_path / "codes.yaml", **server.settings).ask(CALLED_OFF)
    assert last_said(server.requests[1]) == "crossings.outcome = 'x_crew' (crew on strike)"


def test_text_is_found_in_any_letter_case(make_db, server):
    path = make_db("CREATE TABLE ports (name TEXT); INSERT INTO ports VALUES ('Ölhafen'), ('Olhafen')")
    server.replies[:] = [Calls("look_up_values", {"table": "ports", "column": "name", "containing": "öl"}), "SELECT 1"]
    sqlagent.connect(path, **server.settings).ask("Which port takes oil?")
    assert last_said(server.requests[1]) == "All values: 'Ölhafen'"


SHOWN = [
    ("profile_column", OUTCOMES, "10 rows, 1 NULL, 7 different values."),
    ("profile_column", {"table": "crossings", "column": "sailed_on"}, "It runs from 2025-01-04 to 2025-06-30."),
    ("profile_column", {"table": "crossings", "column": "fare"}, "It runs from 0 to 7310."),
    ("look_up_values", {**OUTCOMES, "containing": "X_"}, "All values: 'x_crew', 'x_storm'"),
    ("look_up_values", {**OUTCOMES, "containing": "'%\\"}, "All values: none"),
    ("look_up_values", {"table": "crossings", "column": "mood"}, "There is no column crossings.mood"),
    ("search_values", {"text": "brakmouth"}, "ports.name = 'Brackmouth'"),
    ("search_values", {"text": "storm"}, "crossings.outcome = 'x_storm'"),
]


def test_what_a_look_shows_on_each_engine(engine, server):
    keyless = re.sub(r" PRIMARY KEY| REFERENCES ports \(id\)", "", FERRY)
    engine.run(keyless.replace("'2025", "DATE '2025") if engine.name == "trino" else FERRY)
    server.replies[:] = [Calls(*[(tool, arguments) for tool, arguments, _ in SHOWN]), BLIND]
    with sqlagent.connect(engine.url, share="rows", effort="thorough", **server.settings) as sa:
        sa.ask(CALLED_OFF)
    told = [turn["content"] for turn in server.requests[1]["messages"] if turn["role"] == "tool"]
    assert [(said, text) for (_, _, said), text in zip(SHOWN, told, strict=True) if said not in text] == []
    assert "sailed_on runs from 2025-01-04 to 2025-06-30" in last_said(server.requests[0])
