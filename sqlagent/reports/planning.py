"""Pursue an open goal: the planner splits it, the executor runs it, and a failure gets one new plan."""

import time
from collections.abc import Generator, Mapping
from contextvars import ContextVar
from dataclasses import replace
from functools import partial

from sqlagent.agents.executor import Budget, Results, Step, execute
from sqlagent.agents.tasks import REFERENCE, Task
from sqlagent.core.errors import ModelError, QueryError
from sqlagent.core.records import Event, Finding, Outcome, Steps, Usage
from sqlagent.expert.earlier_values import Found, ask_with, spelt
from sqlagent.expert.team import Team

_BUDGET = Budget(calls=30, seconds=900)  # for both plans together
_MOST_VALUES = 10
_AT_WORK = ContextVar[tuple[str, ...]]("planned", default=())  # an agent that asks for a plan is no part of it


def pursue(team: Team, goal: str, budget: Budget = _BUDGET) -> Generator[Event, None, list[Outcome]]:
    """An outcome for each step, the failed ones included. Their usages add up to that of the whole."""
    deadline, workers = time.monotonic() + budget.seconds, 1 if team.model("expert").embedded else 4
    tasks, outcomes, planning, calls = list[Task](), dict[int, Outcome](), Usage(), 0
    failed: dict[int, str] = {}
    for _ in range(2):
        try:
            new, cost = yield from team.surviving(partial(_split, team, goal, tasks, failed))
        except ModelError:
            if len(failed) == len(outcomes):
                raise
            break
        if not new and not tasks:
            new = [Task(1, team.expert.profile.name, goal.translate({ord("{"): "(", ord("}"): ")"}))]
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


def _split(
    team: Team, goal: str, earlier: list[Task], failed: Mapping[int, str]
) -> Generator[Event, None, tuple[list[Task], Usage]]:
    planner, expert = team.planner, team.expert
    menu = [expert.profile, *(profile for name, (profile, _) in team.added.items() if name not in _AT_WORK.get())]
    yield Event("load", f"Using {planner.model.name}")
    planner.model.load()
    linked = expert.linker.ground(goal).tables
    return (yield from planner.split(goal, linked, expert.known.metrics, menu, earlier, failed))


def _name(number: int) -> str:
    return f"step {number}"


def _step(team: Team, task: Task, finished: Mapping[int, Outcome]) -> Step:
    def write(texts: Mapping[str, str]) -> str:
        return REFERENCE.sub(lambda need: texts[_name(int(need[1]))], task.request)

    def run(results: Mapping[str, Outcome]) -> Steps:
        needed = {_name(number): finished.get(number) or results[_name(number)] for number in task.needs}
        found = {name: _found(name, each) for name, each in needed.items()}
        if task.agent not in team.added:
            return (yield from ask_with(team, write, found))
        yield Event("act", f"Asking the agent {task.agent}")
        _AT_WORK.set((*_AT_WORK.get(), task.agent))  # each step has a context of its own
        return team.added[task.agent][1](write(spelt(found)))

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
