import threading

import pytest

from sqlagent.agents.executor import Budget, Step, execute, single
from sqlagent.core.cancel import Cancel, Cancelled, cancellable, current
from sqlagent.core.errors import ModelError, SetupError
from sqlagent.core.records import Event, Outcome, Usage, drain

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n"


def step(id, work, *needs, kind="review"):
    def run(results):
        yield Event(kind, id)
        return work(results)

    return Step(id, run, needs)


def until_cancelled(stopped):
    def work(results):
        with current().on_cancel(stopped.set):
            stopped.wait(20)

    return work


def test_independent_steps_run_together_and_feed_the_next():
    both = threading.Barrier(2, timeout=20)
    steps = [step("sum", lambda r: r["a"] + r["b"], "a", "b"), *(step(id, lambda r: both.wait() + 1) for id in "ab")]
    results = drain(execute(steps))
    assert (results.values["sum"], list(results.values), results.failures) == (3, ["sum", "a", "b"], {})


def test_events_arrive_while_their_step_runs():
    heard = threading.Event()
    assert drain(execute([step("a", lambda r: heard.wait(20))]), lambda event: heard.set()).values == {"a": True}


def test_a_failure_skips_only_its_dependents():
    steps = [
        step("bad", lambda r: 1 / 0),
        step("child", lambda r: 1, "bad"),
        step("grandchild", lambda r: 1, "child", "good"),
        step("good", lambda r: Outcome("q", "answered", usage=Usage(1, 10)), kind="think"),
        step("unanswered", lambda r: Outcome("q", "failed", usage=Usage(1, 5), text="No costs."), kind="think"),
    ]
    results = drain(execute(steps, workers=1))
    assert list(results.values) == ["good"]
    assert "ZeroDivisionError" in results.failures["bad"] and "'child'" in results.failures["grandchild"]
    assert (results.failures["unanswered"], results.usage.calls, results.usage.prompt_tokens) == ("No costs.", 2, 15)


@pytest.mark.parametrize(
    ("plan", "message"), [("a:b b:a c:", "wait for each other"), ("c: a:x", "needs 'x'"), ("a: a:", "Two steps")]
)
def test_a_broken_plan_runs_nothing(plan, message):
    ran = []
    with pytest.raises(SetupError, match=message):
        drain(execute([step(each[0], ran.append, *each[2:]) for each in plan.split()]))
    assert ran == []


@pytest.mark.parametrize("nested", [False, True])
def test_no_call_is_made_beyond_the_budget(nested):
    made = []
    steps = [step(str(n), made.append, kind="think") for n in range(8)]
    results = drain(execute([Step("all", lambda r: execute(steps))] if nested else steps, Budget(calls=3)))
    assert len(made) <= 3 and results.usage.calls == 3
    assert set(results.failures.values()) == {"The budget of 3 model calls is spent."}


def test_time_running_out_stops_a_query_and_keeps_what_finished(sa):
    ended = threading.Event()

    def query(results):
        try:
            sa.run(ENDLESS)
        finally:
            ended.set()

    results = drain(execute([step("quick", lambda r: 1), step("slow", query, "quick")], Budget(seconds=1)))
    assert (results.values, results.failures) == ({"quick": 1}, {"slow": "The budget of 1 seconds is spent."})
    assert ended.wait(20)


def test_closing_cancels_what_runs_and_starts_no_more():
    stopped, started, later = threading.Event(), threading.Event(), []

    def work(results):
        started.set()
        until_cancelled(stopped)(results)

    events = execute([step("a", work), step("b", later.append, "a")])
    next(events)
    started.wait(20)
    events.close()
    assert stopped.wait(20) and later == []


def test_the_callers_token_cancels_the_plan():
    with cancellable(Cancel()) as token, pytest.raises(Cancelled):
        drain(execute([step("a", until_cancelled(threading.Event()))]), lambda event: token.cancel())


def test_an_outage_is_named_and_spares_the_steps_that_need_no_model():
    calls = []

    def down(results):
        calls.append(1)
        raise ModelError("Nothing is listening.")

    steps = [step("a", down, kind="think"), step("b", down, kind="think"), step("sql", lambda r: 1)]
    results = drain(execute(steps, workers=1))
    assert (str(results.outage), results.values, calls) == ("Nothing is listening.", {"sql": 1}, [1])


def test_a_single_step_runs_in_the_callers_thread_and_lets_errors_through():
    assert drain(single("a", step("a", lambda r: threading.current_thread()).run({}))) is threading.current_thread()
    with pytest.raises(ZeroDivisionError):
        drain(single("a", step("a", lambda r: 1 / 0).run({})))
