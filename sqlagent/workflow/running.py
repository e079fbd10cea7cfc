"""Check a workflow as a whole, then hand it to the executor."""

import os
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from sqlagent.agents.executor import Budget, Results, execute
from sqlagent.core.cells import to_json
from sqlagent.core.errors import SetupError
from sqlagent.core.records import Event, Usage, drain
from sqlagent.expert.team import Team
from sqlagent.results.answer import Answer
from sqlagent.results.report import Report
from sqlagent.workflow.flow import Flow
from sqlagent.workflow.graph import Context, Scope, as_steps, check, parameters_used, walk
from sqlagent.workflow.operators import Ask, Link
from sqlagent.workflow.parameters import check_names, settle
from sqlagent.workflow.reading import read_workflow
from sqlagent.workflow.values import Linked


class Run:
    """A finished run. `value` is what the last step gave; `values` and `failures` hold every step, by its name."""

    def __init__(self, results: Results, last: str, usage: Usage, trace: list[Event]) -> None:
        self.status = "failed" if results.failures else "answered"
        self.value = results.values.get(last)
        self.values, self.failures = results.values, results.failures
        self.outage = str(results.outage) if results.outage else None
        self.usage, self.trace = usage, trace

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the last step's report (.html, .md) or rows (.csv, .xlsx, .parquet)."""
        if not isinstance(self.value, Answer | Report):
            why = next((f"Step '{id}' failed: {why}" for id, why in self.failures.items()), "End it with a report.")
            raise SetupError(f"The workflow gave no report and no rows to save. {why}")
        return self.value.save(path)

    def to_dict(self) -> dict[str, Any]:
        values = {id: _plain(value) for id, value in self.values.items()}
        return {"status": self.status, "values": values, "failures": self.failures, "usage": asdict(self.usage)}

    def __repr__(self) -> str:
        return f"<Run {self.status}: {self.failures or self.value!r}>"


def run_workflow(
    team: Team, flow: Flow | str | os.PathLike[str], given: Mapping[str, Any], progress: Callable[[Event], object]
) -> Run:
    if isinstance(flow, Flow):
        nodes, budget, parameters = flow.nodes(), Budget(), dict(given)
        check_names(parameters_used(nodes), parameters_used(nodes), given)
    elif isinstance(flow, str | os.PathLike):
        workflow = read_workflow(flow)
        nodes, budget, parameters = workflow.nodes, workflow.budget, settle(workflow.parameters, given)
    else:
        raise SetupError(f"A {type(flow).__name__} is not a workflow. Pass a flow, or the path of a YAML file.")
    check(nodes, Scope(parameters, team.database.catalog.dialect))
    if any(isinstance(node.operator, Ask | Link) for node in walk(nodes)):
        team.prepare()
    else:
        team.database.refresh()
    context, trace = Context(team, parameters), list[Event]()

    def tell(event: Event) -> None:
        trace.append(event)
        progress(event)

    with closing(execute(as_steps(nodes, context), budget)) as events:
        results = drain(events, tell)
    usage = replace(sum(context.spent, Usage()), calls=results.usage.calls, seconds=results.usage.seconds)
    return Run(results, nodes[-1].id, usage, trace)


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, Report):
        return {"title": value.title, "sections": [to_json(vars(section)) for section in value.sections]}
    if isinstance(value, Linked):
        return asdict(value)
    return value.to_dict() if isinstance(value, Answer) else to_json(value)
