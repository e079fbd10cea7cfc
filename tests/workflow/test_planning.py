import json

import pytest
from scripted import Drafts, Fails

import sqlagent
from sqlagent.agents.agent import Profile
from sqlagent.agents.tasks import Task, read_tasks
from sqlagent.assistant import assemble
from sqlagent.core.errors import ModelError
from sqlagent.core.records import drain
from sqlagent.reports.planning import pursue

BEST = "SELECT region FROM sales GROUP BY region ORDER BY SUM(amount) DESC LIMIT 1"
PLAN = "1. Which region has the highest total amount?\n2. How many sales are there in the region {1}?"
COUNT = "SELECT COUNT(*) FROM sales"


def pursued(sa):
    sa._team.prepare()
    return drain(pursue(sa._team, "How is our best region doing?"))


@pytest.mark.parametrize(("share", "written"), [("rows", "Val d''Or"), ("schema", "VALUE_1")])
def test_code_fills_in_an_earlier_result(sales, server, share, written):
    server.replies = [PLAN, BEST, f"{COUNT} WHERE region = '{written}'"]
    with sqlagent.connect(sales, share=share, **server.settings) as sa:
        first, second = pursued(sa)
    assert (second.question, second.result.rows) == ("How many sales are there in the region Val d'Or?", [(2,)])
    assert second.confidence != "low" and "VALUE" not in repr(second)
    assert (first.usage + second.usage).calls == len(server.requests) == 3
    assert ("Val d" in json.dumps(server.requests)) == (share == "rows")


def test_a_query_that_ignores_the_earlier_result_is_no_answer(sa, server):
    server.replies = [PLAN, BEST, COUNT]
    assert [outcome.status for outcome in pursued(sa)] == ["answered", "failed"]


def test_a_failure_is_planned_for_once_and_finished_steps_are_kept(sa, server):
    plans = [
        "1. Which region has the highest total amount?\n2. What is the profit?",
        "3. How many sales are there in the region {1}?\n4. What is the margin?",
    ]

    def reply(request):
        if "who plans" in request["messages"][0]["content"]:
            return plans.pop(0)
        asked = request["messages"][-1]["content"]
        return f"{COUNT} WHERE region = 'VALUE_1'" if "VALUE_1" in asked else BEST if "highest" in asked else "No."

    server.replies = [reply]
    outcomes = pursued(sa)
    assert [outcome.status for outcome in outcomes] == ["answered", "failed", "answered", "failed"]
    assert outcomes[2].result.rows == [(2,)]


def test_with_no_plan_the_goal_is_asked_as_it_is(sa, server):
    server.replies = ["I cannot plan this.", BEST]
    assert [outcome.result.rows for outcome in pursued(sa)] == [[("Val d'Or",)]]


def test_an_outage_raises_unless_a_step_finished(sa, server):
    server.replies = [PLAN, BEST, Fails(401)]
    first, second = pursued(sa)
    assert first.status == "answered" and "The model could not answer" in second.findings[0].message
    server.replies = [PLAN, Fails(401)]
    with pytest.raises(ModelError):
        pursued(sa)


def test_the_embedded_model_plans_under_a_grammar(sales):
    model = Drafts("1. How many sales are there?", COUNT)
    with assemble(sales, None, model) as sa:
        assert [outcome.result.rows for outcome in pursued(sa)] == [[(5,)]]
    assert 'line2 ::= "2. " words (("{1}") rest)? ("\\n" line3)?' in model.requests[0].grammar


def test_unsound_tasks_are_dropped_with_those_that_need_them():
    menu = [Profile("expert", "", ""), Profile("forecaster", "", "")]
    lines = ["Plan:", "1. [wizard] Guess it", "2. Sales of {1}", "3. Best region", "4. [Forecaster] Trend of {3}"]
    tasks = read_tasks([*lines, "5. Sales of {5}", "6. Best region"], menu, (), ())
    assert tasks == [Task(1, "expert", "Best region"), Task(2, "forecaster", "Trend of {1}")]


def test_a_users_own_agent_is_on_the_menu(sa, server):
    sa.register("greeter", "Greets a region.", lambda text, assistant: f"Heard: {text}")
    server.replies = ["1. Which region has the highest total amount?\n2. [greeter] Greet {1}", BEST]
    assert pursued(sa)[1].text == "Heard: Greet Val d'Or"
    assert "[greeter] Greets a region." in server.requests[0]["messages"][0]["content"]


def test_a_stand_in_can_be_a_number(sa, server):
    plan = "1. What is the average amount?\n2. How many sales have an amount above {1}?"
    server.replies = [plan, "SELECT AVG(amount) FROM sales", f"{COUNT} WHERE amount > 'VALUE_1'"]
    second = pursued(sa)[1]
    assert (second.sql, second.result.rows) == (f"{COUNT} WHERE amount > 27.0", [(2,)])
