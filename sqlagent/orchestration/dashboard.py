"""A goal becomes tiles: the planner proposes, the expert answers, the reporter lays out."""

from collections.abc import Generator
from dataclasses import replace

from sqlagent.agents.expert import SQLExpert
from sqlagent.agents.planner import Planner
from sqlagent.agents.reporter import Reporter
from sqlagent.core.records import Event, Outcome, Steps
from sqlagent.orchestration.team import Team
from sqlagent.reports.overview import overview
from sqlagent.reports.tiles import Tile


def build_dashboard(
    goal: str, planner: Planner, expert: SQLExpert, reporter: Reporter
) -> Generator[Event, None, tuple[list[Tile], list[str]]]:
    yield Event("load", f"Using {planner.model.name}")
    planner.model.load()
    questions = yield from planner.propose(goal, expert.linker.ground(goal).tables, expert.known.metrics)
    proposed = []
    for number, question in enumerate(questions, 1):
        yield Event("question", f"Question {number} of {len(questions)}: {question}")
        proposed.append((yield from expert.answer(question)))
    yield Event("report", "Laying out the dashboard")
    suggestions = overview(expert.database, expert.known.metrics, goal)
    from_catalog = [_with_unit(expert.run(each.sql, each.title), each.unit) for each in suggestions]
    return reporter.lay_out(proposed, from_catalog)


def _with_unit(outcome: Outcome, unit: str) -> Outcome:
    if not unit or not outcome.result.columns:
        return outcome
    return replace(outcome, units={**outcome.units, outcome.result.columns[-1]: unit})


def dashboard(team: Team, goal: str) -> Steps:
    tiles, notes = yield from build_dashboard(goal, team.planner, team.expert, team.reporter)
    return Outcome(goal, "answered", intent="dashboard", text=" ".join(notes), artifact=(tiles, notes))
