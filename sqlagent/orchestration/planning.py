"""Pursue an open goal: the planner splits it, the executor runs it, and a failure gets one new plan."""

import time
from collections.abc import Generator, Mapping
from dataclasses import replace
from functools import partial

from sqlagent.agents.tasks import REFERENCE, Task
from sqlagent.core.errors import ModelError, QueryError
from sqlagent.core.records import Event, Finding, Outcome, Steps, Usage
from sqlagent.orchestration.plans import Budget, Results, Step, execute
from sqlagent.orchestration.references import Found, ask_with
from sqlagent.orchestration.team import Team

_BUDGET = Budget(calls=30, seconds=900)  # for both plans together
_MOST_VALUES = 10


def pursue(team: Team, goal: str, budget: Budget = _BUDGET) -> Generator[Event, None, list[Outcome]]:
    """An outcome for each step, the failed ones included. Their usages add up to that of the whole."""
    planner, menu = team.planner, [team.expert.profile]
    yield Event("load", f"Using {planner.model.name}")
    planner.model.load()
    split = partial(planner.split, goal, team.expert.linker.ground(goal).tables, team.expert.known.metrics, menu)
    deadline, workers = time.monotonic() + budget.seconds, 1 if team.expert.model.embedded else 4
    tasks, outcomes, planning, calls = list[Task](), dict[int, Outcome](), Usage(), 0
    failed: dict[int, str] = {}
    for _ in range(2):
        try:
            new, cost = yield from split(tasks, failed)
        except ModelError:
            if len(failed) == len(outcomes):
                raise
            break
        if not new and not tasks:
            new = [Task(1, menu[0].name, goal.translate({ord("{"): "(", ord("}"): ")"}))]
        tasks, planning, calls = [*tasks, *new], planning + cost, calls + 1
        for task in new:
            yield Event("plan", f"Step {task.number}: {task.request}")
        steps = [_step(team, task, outcomes) for task in new]
        results = yield from execute(steps, Budget(budget.calls - calls, deadline - time.monotonic()), workers)
        outcomes |= {task.number: _outcome(task, results) for task in new}
        calls += results.usage.calls
        failed = {number: _why(outcome) for number, outcome in outcomes.items() if outcome.status != "answered"}
        if results.outage and len(failed) == len(outcomes):
            raise results.outage
        if not failed or results.outage or calls + 2 > budget.calls or time.monotonic() >= deadline:
            break
    first, *others = outcomes.values()
    return [replace(first, usage=first.usage + planning), *others]


def _name(number: int) -> str:
    return f"step {number}"


def _step(team: Team, task: Task, finished: Mapping[int, Outcome]) -> Step:
    def write(texts: Mapping[str, str]) -> str:
        return REFERENCE.sub(lambda need: texts[_name(int(need[1]))], task.request)

    def run(results: Mapping[str, Outcome]) -> Steps:
        needed = {_name(number): finished.get(number) or results[_name(number)] for number in task.needs}
        return (yield from ask_with(team, write, {name: _found(name, each) for name, each in needed.items()}))

    return Step(_name(task.number), run, tuple(_name(number) for number in task.needs if number not in finished))


def _found(name: str, outcome: Outcome) -> Found:
    """What a step found is its first column."""
    result = outcome.result
    values = list(dict.fromkeys(row[0] for row in result.rows))
    if result.truncated or not 0 < len(values) <= _MOST_VALUES or None in values:
        raise QueryError(f"It needs between 1 and {_MOST_VALUES} values from {name}, and none of them empty.")
    return result.columns[0], values


def _outcome(task: Task, results: Results) -> Outcome:
    name = _name(task.number)
    if outcome := results.values.get(name) or results.unanswered.get(name):
        return outcome
    question = REFERENCE.sub(r"(step \1)", task.request)
    return Outcome(question, "failed", findings=(Finding("unfinished", "error", results.failures[name]),))


def _why(outcome: Outcome) -> str:
    """Only the code, since a message may quote the data."""
    codes = [finding.code for finding in outcome.findings if finding.severity == "error"]
    return "failed: " + (codes[0] if codes else outcome.intent).replace("_", " ")
